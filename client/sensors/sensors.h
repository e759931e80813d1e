/* All that a ride needs from its sources: one merged reading in, the road out to the trainer.
 * Devices are served on a thread of their own, which connects and reconnects unasked. Between
 * opening and closing, no call waits for a device, and any thread may make any call. */
#pragma once

#include "common/base/error.h"

#include <stdbool.h>

enum { SENSORS_MAX_SOURCES = 8, SENSORS_SENTENCE_SIZE = 400 };

typedef struct Sensors Sensors;

typedef struct {
    /* `keyboard`, `watts:N`, `file:RIDE.fit` or `dircon:HOST[:PORT]`; at least one. Power comes
     * from the first source that has it at that moment, and so do cadence and pulse. Copied. */
    const char *const *sources;
    int source_count;
    const char *log_path; /* every measurement packet is appended here; NULL for no log */
    double ftp_w;         /* scales the keyboard's opening watts and its sprint; 0 selects 200 */
} SensorsOptions;

typedef struct {
    double power_w;        /* 0 to POWER_MAX_W; 0 when no source has any */
    double cadence_rpm;    /* 0 when unknown */
    double heart_rate_bpm; /* 0 when unknown */
    bool has_power, has_cadence, has_heart_rate;
    bool from_trainer; /* every source is a real device; the same for the whole ride */
} SensorReading;

typedef struct {
    double grade;              /* rise over run: 0.05 is 5% */
    double headwind_mps;       /* negative from behind */
    double draft;              /* the share of air resistance saved: 0 in clean air, up to 1 */
    double rolling_resistance; /* the coefficient; 0 selects asphalt */
} SensorRoad;

/* From best to worst. */
typedef enum {
    SENSORS_LIVE,
    SENSORS_CONNECTING, /* on its way, and nothing has gone wrong yet */
    SENSORS_SILENT,     /* connected, but sends no power */
    SENSORS_LOST,       /* unreachable or dropped; being tried again */
} SensorsState;

typedef struct {
    SensorsState state;                   /* of the source that is worst off */
    char sentence[SENSORS_SENTENCE_SIZE]; /* lower case, no full stop, like an Error's */
    bool needs_attention; /* worth a banner: not live, or live but refusing the slope */
    bool has_keyboard;    /* the keyboard is a source, so its keys are worth showing */
    double keyboard_w;    /* what it is set to, sprint aside */
} SensorsStatus;

/* Checks the spelling and range of a SOURCE. Touches neither disk nor network. */
bool sensors_check_source(const char *text, Error *err);

/* NULL for a bad SOURCE, a ride file that cannot be used or a log that cannot be written. A
 * trainer that is out of reach is no failure: the status tells of it. */
Sensors *sensors_open(const SensorsOptions *options, Error *err);
/* Leaves trainers flat, giving them up to three seconds to answer. Accepts NULL. */
void sensors_close(Sensors *sensors);

/* `file:` follows race time, repeats, and holds its first sample before the gun (negative times).
 * A device's values expire in real time, within 3 s of its last packet. */
SensorReading sensors_read(Sensors *sensors, double race_time_s);
SensorsStatus sensors_status(Sensors *sensors);

/* Call as often as you like: a trainer is sent only the newest road, at a pace it can take. */
void sensors_set_road(Sensors *sensors, SensorRoad road);

/* Both do nothing unless `keyboard` is a source. A sprint lasts until it is switched off. */
void sensors_keyboard_adjust(Sensors *sensors, double change_w);
void sensors_keyboard_sprint(Sensors *sensors, bool sprinting);
