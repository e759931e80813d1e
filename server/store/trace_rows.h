/* Each person's watts in a race, and the flags on them. Lists are released with free(). */
#pragma once

#include "server/store/event_rows.h"

enum { FLAG_TEXT_SIZE = 160 };

typedef struct {
    double mass_kg, height_cm; /* as frozen in the pen */
    uint16_t *watts;           /* one a second from the rider's start, or a TRACE_* mark */
    int count;
} Trace;

/* These values are stored and on the wire. */
typedef enum { FLAG_POWER, FLAG_GAP, FLAG_BODY } FlagKind;

typedef struct {
    RiderNumber rider;
    FlagKind kind;
    int from_s, length_s; /* in the trace */
    char text[FLAG_TEXT_SIZE];
} Flag;

typedef struct {
    int64_t time_ms;
    double old_mass_kg, old_height_cm, mass_kg, height_cm;
} BodyEdit;

bool store_add_trace(Store *store, EventId event, RiderNumber rider, const Trace *trace,
                     Error *err);
/* Leaves the watts NULL when there is none; otherwise free() them. */
bool store_get_trace(Store *store, EventId event, RiderNumber rider, Trace *trace, Error *err);
bool store_add_flag(Store *store, EventId event, RiderNumber rider, const Flag *flag, Error *err);
Flag *store_list_flags(Store *store, EventId event, int *count, Error *err);
/* Oldest first. */
BodyEdit *store_list_body_edits(Store *store, AccountId account, int64_t since_ms, int *count,
                                Error *err);
