/* Between wire messages and the plain structs of `common`. Whatever comes from the wire is
 * checked and its text cleaned on the way in. */
#pragma once

#include "common/athlete/body.h"
#include "common/base/arena.h"
#include "common/course/course.h"
#include "common/event/listing.h"
#include "proto/paceline.pb-c.h"

enum {
    PROTOCOL_VERSION = 1,
    REQUEST_MAX_BYTES = 4096,             /* until logged in */
    MESSAGE_MAX_BYTES = 16 * 1024 * 1024, /* room for the longest course */
    LINK_SILENCE_MS = 1500,
};

/* In `resume`, it stands for the cookie with which the WebSocket was opened. */
#define COOKIE_TOKEN "cookie"

/* An initialised message that lives as long as the arena: WIRE_NEW(arena, wire__rider). */
#define WIRE_NEW(arena, prefix) wire_new(arena, &prefix##__descriptor)
void *wire_new(Arena *arena, const ProtobufCMessageDescriptor *descriptor);
/* Appends any message to `out`. */
void wire_pack(const ProtobufCMessage *message, Buffer *out);
/* A message that lives as long as the arena. NULL for bad bytes, and for bytes that would swell to
 * far more memory than any real message needs. */
void *wire_unpack(Arena *arena, const ProtobufCMessageDescriptor *descriptor, const uint8_t *bytes,
                  size_t size);

/* A number from the wire, kept within limits; NaN gives `low`. */
double wire_bounded(double value, double low, double high);

Wire__Course *wire_from_course(Arena *arena, const Course *course);
Course *wire_to_course(const Wire__Course *message, Error *err);
Wire__Side *wire_from_team(Arena *arena, const Team *team); /* NULL for number 0 */
Team wire_to_team(const Wire__Side *message);               /* accepts NULL */
Wire__Category **wire_from_categories(Arena *arena, const Categories *categories);
/* With none, the usual ones. Their order is not checked. */
Categories wire_to_categories(Wire__Category *const *messages, size_t count);
Wire__Result *wire_from_result(Arena *arena, const Result *result);
Wire__TeamResult *wire_from_team_result(Arena *arena, const TeamResult *team);
Result wire_to_result(const Wire__Result *message);
ListedEvent wire_to_event(const Wire__Event *message); /* NULL gives an empty one */
/* Release these four with free(). */
TeamResult *wire_to_team_results(const Wire__Results *message, int *count);
ListedEvent *wire_to_events(const Wire__Events *message, int *count);
ListedLogin *wire_to_logins(const Wire__Logins *message, int *count);
Result *wire_to_results(const Wire__Results *message, int *count);
Wire__FormatRules *wire_from_format(Arena *arena, RaceFormat format);
Wire__Setup *wire_from_setup(Arena *arena, const Setup *setup, const char *course);
Setup wire_to_setup(const Wire__Setup *message); /* still to be checked; NULL gives the defaults */
Wire__Body *wire_from_body(Arena *arena, const Body *body);
/* Absent values come from `fallback`; `message` may be NULL. */
Body wire_to_body(const Wire__Body *message, Body fallback);
Wire__Failure *wire_from_error(Arena *arena, const Error *err);
/* A packed Reply that says why the server is hanging up; the caller's to free. */
Buffer wire_pack_farewell(const Error *why);
bool wire_to_error(const Wire__Failure *message, Error *err); /* returns false */
