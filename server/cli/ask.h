/* How a command gets its task done: by the running server, or else here, under the folder's lock.
 * Either way it is the same task. */
#pragma once

#include "proto/address.h"
#include "proto/convert.h"

/* The reply, or NULL with the failure in `err`. `data_folder` is --data, or NULL. Only adding a
 * user, a course, a series or an event creates a folder or a database. */
const Wire__Reply *ask_club(const char *data_folder, const Wire__Request *request, Arena *arena,
                            Error *err);

/* Returns `out`. */
char *ask_format_link(char out[ADDRESS_TEXT_SIZE], const Wire__Invite *invite);

/* Sets a Request's body: ASK_FOR(&request, GET_COURSE, get_course) = message. */
#define ASK_FOR(request, CASE, field)                                                              \
    ((request)->body_case = WIRE__REQUEST__BODY_##CASE, (request))->field

/* A row for an Option table. */
#define EVENT_ID_OPTION(id)                                                                        \
    {                                                                                              \
        "ID", NULL, "the event's number, from `event list`", .required = true, .integer = &(id),   \
                                                             .min = 1, .max = INT32_MAX            \
    }
