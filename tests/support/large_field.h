/* One event of a club in memory, whose members ask through the real API. There are no sockets, and
 * the race is stepped here, on simulated time. */
#pragma once

#include "proto/convert.h"
#include "server/api/api.h"
#include "server/club/parts.h"

typedef struct {
    Caller *caller;
    Account account;
    Delivery answer, news; /* the last of each */
} FieldMember;

typedef struct {
    uv_loop_t loop;
    DataFolder folder;
    Vitals vitals;
    Store *store;
    Club *club;
    Api *api;
    Queue *reports;
    Event event;
    RebuiltRace opened;
    int outcomes_reported;
    bool end_reported;
    FieldMember *members; /* logged in; "Rider 0" and so on, with FTPs from 200 to 399 W */
    int count;
    uint64_t bytes_sent;
} LargeField;

LargeField *large_field_create(Course *course, Setup setup, int count);
void large_field_destroy(LargeField *field);
/* What a delivery's receiver would read. */
const Wire__Reply *large_field_read(Arena *arena, const Delivery *delivery);
/* Only stores the entry. */
void large_field_add_entry(LargeField *field, int member);
/* Into the pen, pedalling at their FTP. Returns their rider number, or 0 if they are refused. */
RiderNumber large_field_enter(LargeField *field, int member);
/* The race's news reaches the club, which does what it does once a second. */
void large_field_run_club(LargeField *field);
void large_field_fire_gun(LargeField *field);
bool large_field_is_stored(LargeField *field);
