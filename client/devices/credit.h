/* Honest watts: what one power source is credited with at each moment. It reads no clock and knows
 * no protocol. All zero has seen nothing.
 *
 * A value has to be held until the next arrives, and a stop is noticed only late. Whatever was
 * held for longer than it was ridden becomes a debt, taken off the next watts.
 *
 * The packet after a gap settles it. The gap is free if the counter kept its pace, and is taken
 * off the next watts if the device's clock shows that the cranks stopped. Otherwise it comes out
 * of an allowance of 10 s a race, and then off the next watts. Without a counter, as on FTMS, a
 * gap is a silence of over 1.25 s, or one that overruns the usual interval by 0.6 s and is not
 * followed by a burst of the missing packets. */
#pragma once

#include "client/protocols/rhythm.h"

enum {
    CREDIT_SILENCE_MS = 2900,    /* after the last packet, the watts are 0 by now at the latest */
    CREDIT_GAP_MAX_MS = 2000,    /* the longest gap that is bridged */
    CREDIT_ALLOWANCE_MS = 10000, /* of bridging in one race */
};

typedef struct {
    bool seen, has_stopped, doubts_spike;
    double reported_w, measured_w; /* the latter is 0 while the cranks are still */
    double credited_w, mean_w;
    int64_t packet_ms, run_began_ms; /* a run lasts until a stop or a long gap */
    int intervals_ms[3];             /* between the last packets */
    double spacing_ms;               /* their mean, which bursts do not upset */
    int spacing_count;               /* of the packets in that mean */
    double unexplained_ms; /* of a short silence, until held-up packets have had their say */
    double debt_j;
    int gaps, bridged_ms;

    struct {
        bool ever_turned, turning;
        int64_t last_ms, trusted_until_ms;
        double due_ms;      /* after last_ms, as in Strokes */
        double held_w;      /* the last that were credited */
        double unearned_ms; /* time credited, less time ridden */
    } cranks;
} Credit;

void credit_put(Credit *credit, double power_w, Strokes strokes, int64_t now_ms);
/* Fills in the power, has_power and bridged. */
SensorReading credit_read(const Credit *credit, int64_t now_ms);
/* A new race: a full allowance, and no debt. */
void credit_renew(Credit *credit);
