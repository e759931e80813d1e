/* Opens each SOURCE and answers for them all. The list never changes once it is open, and the
 * keyboard's state is atomic, so only the devices need locks. */
#include "client/sensors/sensors.h"

#include "client/sensors/dircon_link.h"
#include "client/sensors/merge.h"
#include "client/sensors/stand_in.h"
#include "common/athlete/body.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define KEYBOARD_OPENING_SHARE_OF_FTP 0.75
#define KEYBOARD_SPRINT_SHARE_OF_FTP 3.0

typedef struct {
    SourceKind kind;
    double power_w;     /* watts: */
    Activity *activity; /* file: */
    Device *device;     /* real devices */
    Transport *transport;
} Feed;

struct Sensors {
    Feed feeds[SENSORS_MAX_SOURCES];
    int count;
    SensorLog *log;
    double ftp_w;
    _Atomic double keyboard_w;
    atomic_bool sprinting;
};

bool sensors_check_source(const char *text, Error *err)
{
    Source source;
    return source_parse(text, &source, err);
}

static bool parse_sources(const SensorsOptions *options, Source *out, Error *err)
{
    if (options->source_count < 1 || options->source_count > SENSORS_MAX_SOURCES)
        return error_set(err, ERR_RANGE, "a ride takes from 1 to %d sources, not %d",
                         SENSORS_MAX_SOURCES, options->source_count);
    for (int i = 0; i < options->source_count; i++) {
        if (!source_parse(options->sources[i], &out[i], err))
            return false;
        /* Two links to one trainer would fight over it. */
        for (int earlier = 0; out[i].kind == SOURCE_DIRCON && earlier < i; earlier++)
            if (out[earlier].port == out[i].port && strcmp(out[earlier].host, out[i].host) == 0)
                return error_set(err, ERR_CONFLICT, "source \"%s\" is given twice",
                                 options->sources[i]);
    }
    return true;
}

/* Everything that bad input can make fail, so that it does before any trainer is touched. */
static bool open_files(Sensors *sensors, const Source *sources, const char *log_path, Error *err)
{
    for (int i = 0; i < sensors->count; i++) {
        Feed *feed = &sensors->feeds[i];
        *feed = (Feed){.kind = sources[i].kind, .power_w = sources[i].power_w};
        if (feed->kind != SOURCE_FILE)
            continue;
        feed->activity = activity_load(sources[i].path, err);
        if (!feed->activity)
            return false;
    }
    if (log_path)
        sensors->log = sensor_log_open(log_path, err);
    return !log_path || sensors->log;
}

static bool start_devices(Sensors *sensors, const Source *sources, Error *err)
{
    for (int i = 0; i < sensors->count; i++) {
        Feed *feed = &sensors->feeds[i];
        if (feed->kind != SOURCE_DIRCON)
            continue;
        char name[SOURCE_HOST_SIZE];
        text_format(name, sizeof name, "the trainer at %s", sources[i].host);
        feed->device = device_create(name, sensors->log);
        feed->transport = transport_start(dircon_link_run, feed->device, &sources[i], err);
        if (!feed->transport)
            return false;
    }
    return true;
}

Sensors *sensors_open(const SensorsOptions *options, Error *err)
{
    Source sources[SENSORS_MAX_SOURCES] = {0};
    if (!parse_sources(options, sources, err))
        return NULL;
    Sensors *sensors = memory_zeroed(1, sizeof *sensors);
    sensors->count = options->source_count;
    sensors->ftp_w = options->ftp_w > 0 ? options->ftp_w : BODY_DEFAULT.ftp_w;
    sensors->keyboard_w = 10 * round(sensors->ftp_w * KEYBOARD_OPENING_SHARE_OF_FTP / 10);
    if (open_files(sensors, sources, options->log_path, err) &&
        start_devices(sensors, sources, err))
        return sensors;
    sensors_close(sensors);
    return NULL;
}

void sensors_close(Sensors *sensors)
{
    if (!sensors)
        return;
    for (int i = 0; i < sensors->count; i++)
        if (sensors->feeds[i].device)
            device_leave(sensors->feeds[i].device);
    for (int i = 0; i < sensors->count; i++) {
        transport_join(sensors->feeds[i].transport);
        device_destroy(sensors->feeds[i].device);
        activity_destroy(sensors->feeds[i].activity);
    }
    sensor_log_close(sensors->log);
    free(sensors);
}

static double keyboard_power_w(Sensors *sensors)
{
    double sprint_w = sensors->sprinting ? sensors->ftp_w * KEYBOARD_SPRINT_SHARE_OF_FTP : 0;
    return lesser(greater(sensors->keyboard_w, sprint_w), POWER_MAX_W);
}

static SensorReading read_feed(Sensors *sensors, const Feed *feed, double race_time_s)
{
    if (feed->device)
        return device_read(feed->device);
    if (feed->activity)
        return stand_in_replay(feed->activity, race_time_s);
    double power_w = feed->kind == SOURCE_KEYBOARD ? keyboard_power_w(sensors) : feed->power_w;
    return stand_in_steady(power_w, sensors->ftp_w, race_time_s);
}

SensorReading sensors_read(Sensors *sensors, double race_time_s)
{
    SensorReading merged = {.from_trainer = true};
    for (int i = 0; i < sensors->count; i++) {
        SensorReading reading = read_feed(sensors, &sensors->feeds[i], race_time_s);
        merge_fill(&merged, &reading);
        if (!sensors->feeds[i].device)
            merged.from_trainer = false;
    }
    return merged;
}

static SensorsStatus feed_status(const Feed *feed)
{
    if (feed->device)
        return device_status(feed->device);
    SensorsStatus status = {.state = SENSORS_LIVE};
    if (feed->kind == SOURCE_WATTS)
        text_format(status.sentence, sizeof status.sentence, "riding at a steady %.0f W",
                    feed->power_w);
    else
        text_copy(status.sentence, sizeof status.sentence,
                  feed->activity ? "replaying a recorded ride" : "the keyboard sets the watts");
    return status;
}

SensorsStatus sensors_status(Sensors *sensors)
{
    SensorsStatus worst = {0};
    bool has_keyboard = false;
    for (int i = 0; i < sensors->count; i++) {
        SensorsStatus status = feed_status(&sensors->feeds[i]);
        if (i == 0 || status.state > worst.state ||
            (status.needs_attention && !worst.needs_attention))
            worst = status;
        has_keyboard |= sensors->feeds[i].kind == SOURCE_KEYBOARD;
    }
    worst.has_keyboard = has_keyboard;
    worst.keyboard_w = has_keyboard ? sensors->keyboard_w : 0;
    return worst;
}

void sensors_set_road(Sensors *sensors, SensorRoad road)
{
    for (int i = 0; i < sensors->count; i++)
        if (sensors->feeds[i].device)
            device_set_road(sensors->feeds[i].device, road);
}

void sensors_keyboard_adjust(Sensors *sensors, double change_w)
{
    double before_w = sensors->keyboard_w;
    while (!atomic_compare_exchange_weak(&sensors->keyboard_w, &before_w,
                                         clamp(before_w + change_w, 0, POWER_MAX_W)))
        continue;
}

void sensors_keyboard_sprint(Sensors *sensors, bool sprinting)
{
    sensors->sprinting = sprinting;
}
