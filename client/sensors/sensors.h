/* All that a ride needs from its sources: one merged reading in, the road out to the trainer.
 * Devices are served on a thread of their own, which connects and reconnects unasked. Between
 * opening and closing, no call waits for a device, and any thread may make any call. */
#pragma once

#include "client/sensors/setup.h"

enum { SENSORS_SENTENCE_SIZE = 400, SENSORS_GEAR_COUNT = 24, SENSORS_GEAR_NEUTRAL = 12 };

/* The source that stands for the devices of the set-up, each in its roles. */
#define SENSORS_PAIRED "paired"
/* A trainer takes this long to change its resistance, so send the road that far ahead. */
#define SENSORS_ROAD_LEAD_S 1.0

typedef struct Sensors Sensors;

typedef struct {
    /* `paired`, `ble:ADDRESS`, `ant:DEVICE`, `dircon:HOST[:PORT]`, `keyboard`, `watts:N` or
     * `file:RIDE.fit`; at least one. Power comes from the first source that has it at that moment,
     * and so do cadence and pulse. Copied. */
    const char *const *sources;
    int source_count;
    const char *log_path; /* every measurement packet is appended here; NULL for no log */
    double ftp_w;         /* scales the keyboard's opening watts and its sprint; 0 selects 200 */
    double mass_kg;       /* the rider's, for the trainer's resistance; 0 selects 75 */
    const SensorSetup *setup; /* copied; NULL selects SENSOR_SETUP_DEFAULT */
} SensorsOptions;

typedef struct {
    double power_w;        /* 0 to POWER_MAX_W; 0 when no source has any */
    double cadence_rpm;    /* 0 when unknown */
    double heart_rate_bpm; /* 0 when unknown */
    bool has_power, has_cadence, has_heart_rate;
    bool from_trainer; /* every source is a real device; the same for the whole ride */
    bool estimated;    /* the power is a classic trainer's curve at the wheel's speed */
    bool bridged;      /* the power fills a gap in the sensor's packets */
    bool has_speed;
    double speed_kmh; /* of the wheel or flywheel; never the speed in a race */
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
    bool controllable;    /* a trainer is connected and takes slopes and targets */
    int gear;             /* 1 (easiest) to SENSORS_GEAR_COUNT; 0 when gears would do nothing */
    int feel_pct;
    double target_w;   /* the fixed power that the trainer is being asked for; 0 on a slope */
    bool target_eased; /* that is less than was set, until the cadence is back */
    int gaps;          /* in the power, since the start... */
    double bridged_s;  /* ...and how much of them was filled */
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

/* Fixed power (ERG), which overrides the road until it is set to 0. Call as often as you like. */
void sensors_set_target(Sensors *sensors, double power_w);
/* Virtual gears: positive is harder. They change the resistance, never the speed in a race. */
void sensors_shift(Sensors *sensors, int steps);
/* 0 to 100, for as long as the sensors are open. */
void sensors_set_feel(Sensors *sensors, int feel_pct);
void sensors_set_mass(Sensors *sensors, double mass_kg);
/* Call at the gun: renews the allowance from which gaps are bridged. */
void sensors_start_race(Sensors *sensors);

/* Both do nothing unless `keyboard` is a source. A sprint lasts until it is switched off. */
void sensors_keyboard_adjust(Sensors *sensors, double change_w);
void sensors_keyboard_sprint(Sensors *sensors, bool sprinting);
