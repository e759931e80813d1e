/* When a rider sends an input: as soon as the watts change, and otherwise at a slow pace. Each
 * must give `held_ms` and `held_w`, or a stall is settled as if there were ten a second. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    /* Longer than a sensor's usual 250 ms, so that one which keeps changing needs no others. */
    INPUT_STEADY_GAP_MS = 300,
    /* The server passes on 20 a second of race time, and 600 a second of real time at most. */
    INPUT_CHANGE_GAP_MS = 50,
    INPUT_REAL_GAP_MS = 2,
};

/* `since_change_ms` is from the last input that had new watts, so that a steady one never holds up
 * a change. Both times are real. */
static inline bool input_is_due(int64_t since_sent_ms, int64_t since_change_ms, bool has_changed,
                                double time_scale)
{
    double scale = time_scale > 1 ? time_scale : 1;
    return since_sent_ms >= INPUT_REAL_GAP_MS &&
           ((double)since_sent_ms * scale >= INPUT_STEADY_GAP_MS ||
            (has_changed && (double)since_change_ms * scale >= INPUT_CHANGE_GAP_MS));
}
