/* How much pedalling a device's counter stands for. It reads no clock and knows no protocol. All
 * zero has seen nothing.
 *
 * A power meter counts strokes. A trainer counts its updates, and a bridge may count at any pace
 * beside any cadence. So a counter is believed for as long as it keeps to its own rhythm, which is
 * learnt from when its counts arrive. A coast breaks that rhythm, and a slow counter does not. */
#pragma once

#include "client/sensors/steps.h"
#include "client/sensors/turns.h"

enum { RHYTHM_RUN_MAX = 16 };

/* What a packet says of the cranks. All zero if the device counts nothing. */
typedef struct {
    bool counted;
    bool is_timed; /* by a clock that is believed */
    /* The rest is zero unless the counter has moved. */
    int count;
    double ridden_ms; /* of pedalling, since it last moved */
    bool has_paused;  /* that falls short of the time that has passed */
    bool is_even;     /* or else: it has kept to its rhythm for a good while */
    double due_ms;    /* if it does not move again within this, the cranks are still */
} Strokes;

/* A period, and the one that the device stated at the time. All zero is unknown. */
typedef struct {
    double period_ms, stated_ms;
} Pace;

typedef struct {
    Step run[RHYTHM_RUN_MAX]; /* the latest steps that came evenly, oldest first */
    int length;
    int64_t packet_ms, heard_ms; /* the last with the counter, and the last of any kind */
    double interval_ms, busy_ms; /* for the next step */

    bool is_known;      /* until then, a counter gets the benefit of the doubt: */
    double doubted_ms;  /* so much so far */
    bool is_firm;       /* its pace comes from a run too long to be chance */
    bool is_true;       /* what it states has been borne out, by an even run or by timing a coast */
    Pace own;           /* unknown while the counter agrees with what it states */
    Pace proven;        /* over a full run. A counter that is slower than this has been resting */
    double patience_ms; /* for which the counter may stand still, however short its period */
    double stroke_ms;   /* the stated period, without the coasts that a clock counts in */
    bool has_long_stroke; /* the last one was too long to be believed */
} Rhythm;

/* For a counter with a clock. */
Tally tally_of_turns(Turns *turns, TurnsKind kind, TurnCount count, int64_t now_ms);
/* Takes every packet that has the counter. */
Strokes rhythm_take(Rhythm *rhythm, Tally tally, int64_t now_ms);
/* The device has sent something else, so it is not silent. */
void rhythm_excuse(Rhythm *rhythm, int64_t now_ms);
/* The counter may have restarted. What was learnt about it stays. */
void rhythm_restart(Rhythm *rhythm);
