/* A trainer's spin-down or a power meter's zero offset, followed from its packets and told as
 * instructions. It reads no clock and does no I/O. All zero has not been run. */
#pragma once

#include "client/protocols/channel.h"
#include "client/protocols/reading.h"
#include "client/protocols/zero_offset.h"

enum { CALIBRATION_SENTENCE_SIZE = 160 };

typedef enum {
    CALIBRATION_IDLE,
    CALIBRATION_ZEROING,
    CALIBRATION_SPEEDING_UP,
    CALIBRATION_COASTING,
    CALIBRATION_DONE,
    CALIBRATION_FAILED,
    CALIBRATION_UNSUPPORTED,
} CalibrationStage;

typedef struct {
    CalibrationStage stage;
    Channel channel;   /* that the request went to */
    double target_kmh; /* 0 until the trainer names one */
    int64_t deadline_ms;
    ZeroOffset offset; /* of a meter that answers with samples, and not with a verdict */
} Calibration;

/* Returns the request to write to `channel`: a trainer's control, or a power meter's. */
TrainerCommand calibration_begin(Calibration *calibration, Channel channel, int64_t now_ms);
void calibration_take(Calibration *calibration, Channel channel, const uint8_t *bytes, size_t size);
/* Fails it once its time is up. True while it is under way. */
bool calibration_runs(Calibration *calibration, int64_t now_ms);
/* Empty when idle. Returns `out`. */
char *calibration_describe(char out[CALIBRATION_SENTENCE_SIZE], const Calibration *calibration);
