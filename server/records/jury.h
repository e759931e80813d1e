/* What an organiser looks at after a race, and what they rule. */
#pragma once

#include "common/athlete/power.h"
#include "common/event/chat.h"
#include "common/event/rules.h"

enum { FLAG_TEXT_SIZE = 160, PENALTY_MAX_S = 3600 };

typedef struct {
    double mass_kg, height_cm; /* as frozen in the pen */
    uint16_t *watts;           /* one a second from the rider's start, with TRACE_* marks */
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

typedef struct {
    uint32_t id;
    RiderNumber rider;
    double penalty_s; /* 0 disqualifies */
    char reason[CHAT_SIZE];
    int64_t time_ms, undone_ms; /* undone_ms is 0 while it stands */
} Ruling;
