/* How much pedalling a device's counter stands for. It reads no clock and knows no protocol. All
 * zero has seen nothing.
 *
 * A power meter counts strokes. A trainer counts its updates, and a bridge may count at any pace
 * beside any cadence. So the pace is learnt from when the counts arrive. A rest can only make a
 * count late, so a faster pace is believed at once, and a slower one only within limits.
 *
 * Each count is paid one period. A slower pace takes three even counts, and may be at most a
 * tenth slower than the fastest three so far, or than the cadence. The slowest that is believed
 * is one count in three strokes, kept between 3 and 4 s; with no cadence, 2 s.
 *
 * Some rides send the same bytes as others, and are credited alike:
 *
 * - A rest between every two counts since Paceline started, with repeated watts and no true
 *   clock: credited as steady pedalling on a slow counter: up to four times its work, until a
 *   few counts come in a row.
 * - A coast of under two seconds, on a slow counter or at one packet a second: credited as
 *   pedalling.
 * - Sprints too short for two counts of a slow counter, with repeated watts: credited as one
 *   stroke a count.
 * - Sprints of two seconds from the start, with repeated watts and no clock: credited at a pace
 *   up to a quarter out either way, until a longer spell of pedalling. */
#pragma once

#include "client/protocols/turns.h"

enum { RHYTHM_STEPS = 16 };

/* What one packet says of its counter. */
typedef struct {
    int count;        /* how far it has moved */
    double stated_ms; /* for one count, by the device's clock or its cadence; 0 if it has neither */
    bool is_timed;    /* it has a clock, which has run since the packet before */
    bool has_power;   /* it gives its watts outright: */
    double power_w;
} CounterReport;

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

/* A move of the counter. It is only known to fall between two packets, so a lost packet widens its
 * bounds, and makes nothing late. */
typedef struct {
    CounterReport report;
    int64_t earliest_ms, latest_ms;
    double busy_ms;             /* of that time, spent on pages without the counter */
    double interval_ms;         /* between the two packets before it */
    bool is_held_up;            /* it came in a burst, so its bounds mean little */
    bool has_rested;            /* its watts show a rest, whatever the counter does: */
    bool has_varied, has_stuck; /* they changed between two counts, and they stood for long */
    bool is_late;
} CounterStep;

/* Sums over some steps. All zero is none. */
typedef struct {
    double count, elapsed_ms, stated_ms;
    double doubt_ms; /* by which the counts may have taken longer than their packets did */
} Span;

typedef struct {
    CounterStep steps[RHYTHM_STEPS]; /* the latest, oldest first */
    int length;
    CounterStep next;            /* as far as it is known */
    int64_t heard_ms, paused_ms; /* the last packet of any kind, and the last late step */
    int64_t changed_ms;          /* when the watts last did */
    int even_steps;              /* since then */

    Span pace;            /* the steps that were not late, with the older ones fading */
    Span fastest;         /* a counter that is slower than this has been resting */
    bool is_settled;      /* the pace rests on enough steps that none is taken back */
    bool has_timed_coast; /* so its clock is true, until a long run says otherwise */
    double stroke_ms;     /* the stated period, without the coasts that a clock counts in */
    bool has_long_stroke; /* the last one was too long to be believed */
} Rhythm;

/* For a counter with a clock. */
CounterReport rhythm_report_of_turns(Turns *turns, TurnsKind kind, TurnCount count, int64_t now_ms);
/* Takes every packet that has the counter. */
Strokes rhythm_take(Rhythm *rhythm, CounterReport report, int64_t now_ms);
/* The device has sent something else, so it is not silent. */
void rhythm_excuse(Rhythm *rhythm, int64_t now_ms);
/* The counter may have restarted. What was learnt about it stays. */
void rhythm_restart(Rhythm *rhythm);
