/* Watts and strokes from the ANT+ pages of a power meter or a trainer, which mean something only
 * beside the pages before them. It reads no clock. All zero has seen nothing. */
#pragma once

#include "client/protocols/ant_pages.h"
#include "client/protocols/rhythm.h"
#include "client/protocols/zero_offset.h"

typedef struct {
    struct {
        AntPower last;
        Rhythm rhythm;
        int64_t counted_ms;
        bool has_false_total;
    } plain; /* ANT_PAGE_POWER */
    struct {
        AntPower last;
        Rhythm rhythm;
        Turns turns;
        double power_w;
        int64_t given_ms; /* when its watts were last given out */
    } torque;
    ZeroOffset offset;
    bool lacks_offset; /* the cranks turn, but their watts cannot be worked out without it */
} AntPowerMeter;

typedef struct {
    bool has_power;
    double power_w;
    double cadence_rpm; /* -1 if unknown */
    Strokes strokes;
} AntEffort;

/* Takes every page that the device sends: all zero stands for one without power. */
AntEffort ant_power_take(AntPowerMeter *meter, AntPower page, int64_t now_ms);
/* A sample of the zero offset, which comes in place of a torque page while the cranks are still. */
AntEffort ant_power_take_offset(AntPowerMeter *meter, int offset_hz, int64_t now_ms);
/* After a new connection. The zero offset stays. */
void ant_power_forget_counts(AntPowerMeter *meter);
