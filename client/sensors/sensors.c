/* The feeds and what the rider has set, behind one lock, and the thread that turns them into a
 * demand on one trainer. */
#include "client/sensors/sensors.h"

#include "client/sensors/erg.h"
#include "client/sensors/feeds.h"
#include "client/sensors/feel.h"
#include "client/sensors/scan.h"
#include "common/athlete/body.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#define KEYBOARD_OPENING_SHARE_OF_FTP 0.75
#define KEYBOARD_SPRINT_SHARE_OF_FTP 3.0

struct Sensors {
    SensorLog *log;
    Radios *radios;
    Scan *scan;
    pthread_t thread;
    bool has_thread;
    atomic_bool closing;

    pthread_mutex_t lock; /* guards all below */
    Feeds feeds;
    Feed *leavers; /* devices no longer wanted, until their transports end */
    size_t leaver_count, leaver_capacity;
    double keyboard_w;
    bool sprinting;
    SensorRoad road;
    double mass_kg, target_w, asked_w;
    int gear;
    Erg erg;
};

bool sensors_check_source(const char *text, Error *err)
{
    Source source;
    return source_parse(text, &source, err);
}

/* ---- All of these need the lock ---- */

static SensorReading read_feeds(const Sensors *sensors, double race_time_s)
{
    double sprint_w = sensors->sprinting ? sensors->feeds.ftp_w * KEYBOARD_SPRINT_SHARE_OF_FTP : 0;
    return feeds_read(&sensors->feeds, race_time_s,
                      lesser(greater(sensors->keyboard_w, sprint_w), POWER_MAX_W));
}

static void steer(Sensors *sensors)
{
    SensorReading reading = read_feeds(sensors, 0);
    sensors->asked_w = erg_step(&sensors->erg, sensors->target_w, &reading, clock_monotonic_ms());
    Demand demand = {
        .road = feel_road(sensors->road, sensors->feeds.setup.feel_pct, sensors->gear,
                          sensors->mass_kg),
        .target_w = sensors->asked_w,
        .mass_kg = sensors->mass_kg,
    };
    bool is_given = false;
    for (int i = 0; i < sensors->feeds.count; i++) {
        const Feed *feed = &sensors->feeds.items[i];
        if (!feed->device)
            continue;
        bool takes_it = !is_given && (feed->source.roles & ROLE_BIT(ROLE_RESISTANCE) &
                                      device_status(feed->device).offers);
        device_steer(feed->device, takes_it ? &demand : NULL);
        is_given |= takes_it;
    }
}

/* Lets go of the devices that `kept` has not taken over. */
static void retire(Sensors *sensors, Feeds *feeds, Feeds *kept)
{
    feeds_free_files(feeds);
    for (int i = 0; i < feeds->count; i++) {
        Feed *feed = &feeds->items[i];
        if (!feed->device || (kept && feeds_find(kept, &feed->source)))
            continue;
        device_leave(feed->device);
        sensors->leavers = memory_reserve(sensors->leavers, &sensors->leaver_capacity,
                                          sensors->leaver_count + 1, sizeof *feed);
        sensors->leavers[sensors->leaver_count++] = *feed;
    }
}

static void reap(Sensors *sensors, bool waits)
{
    for (size_t i = sensors->leaver_count; i-- > 0;) {
        Feed *leaver = &sensors->leavers[i];
        if (!waits && leaver->transport && !transport_has_ended(leaver->transport))
            continue;
        transport_join(leaver->transport);
        device_destroy(leaver->device);
        *leaver = sensors->leavers[--sensors->leaver_count];
    }
}

static bool start_devices(Sensors *sensors, Feeds *feeds, Error *err)
{
    for (int i = 0; i < feeds->count; i++) {
        Feed *feed = &feeds->items[i];
        if (!source_is_device(&feed->source))
            continue;
        const Feed *before = feeds_find(&sensors->feeds, &feed->source);
        feed->device = before ? before->device : device_create(feed->name, sensors->log);
        int log_rank = 1 + i + (feed->source.roles & ROLE_BIT(ROLE_POWER) ? 0 : FEEDS_MAX);
        device_configure(feed->device,
                         (DeviceSettings){feeds->setup.wheel_mm, feeds->setup.curve, log_rank});
        feed->transport = before ? before->transport
                                 : transport_start(feed->device, &feed->source, &feeds->setup,
                                                   sensors->radios, err);
        if (!feed->transport)
            return false;
    }
    return true;
}

static Device *find_device(Sensors *sensors, const char *text)
{
    Source source;
    const Feed *feed =
        source_parse(text, &source, NULL) ? feeds_find(&sensors->feeds, &source) : NULL;
    return feed ? feed->device : NULL;
}

/* ---- Opening and closing ---- */

static void *keep_steering(void *argument)
{
    Sensors *sensors = argument;
    while (!sensors->closing) {
        pthread_mutex_lock(&sensors->lock);
        steer(sensors);
        reap(sensors, false);
        pthread_mutex_unlock(&sensors->lock);
        clock_sleep_ms(WORKER_POLL_MS);
    }
    return NULL;
}

/* Takes over `feeds` either way. */
static bool adopt(Sensors *sensors, Feeds *feeds, Error *err)
{
    pthread_mutex_lock(&sensors->lock);
    bool started = start_devices(sensors, feeds, err);
    if (started) {
        retire(sensors, &sensors->feeds, feeds);
        if (feeds->ftp_w != sensors->feeds.ftp_w)
            sensors->keyboard_w = 10 * round(feeds->ftp_w * KEYBOARD_OPENING_SHARE_OF_FTP / 10);
        sensors->feeds = *feeds;
    } else {
        retire(sensors, feeds, &sensors->feeds);
    }
    pthread_mutex_unlock(&sensors->lock);
    return started;
}

bool sensors_use(Sensors *sensors, const SensorsOptions *options, Error *err)
{
    Feeds feeds = {0};
    if (feeds_plan(options, &feeds, err) && radios_configure(sensors->radios, &feeds.setup, err))
        return adopt(sensors, &feeds, err);
    feeds_free_files(&feeds);
    return false;
}

/* Better to hear of it now than to ride on nothing. */
static bool check_ant_key(Sensors *sensors, const Feeds *feeds, Error *err)
{
    for (int i = 0; i < feeds->count; i++)
        if (feeds->items[i].source.kind != SOURCE_ANT)
            return true;
    return feeds->count == 0 || radios_have_ant_key(sensors->radios, err);
}

Sensors *sensors_open(const SensorsOptions *options, Error *err)
{
    Sensors *sensors = memory_zeroed(1, sizeof *sensors);
    pthread_mutex_init(&sensors->lock, NULL);
    sensors->radios = radios_create();
    sensors->gear = GEAR_NEUTRAL;
    sensors->mass_kg = FEEL_USUAL_RIDER_KG;
    Feeds feeds = {0};
    bool is_sound = feeds_plan(options, &feeds, err) &&
                    radios_configure(sensors->radios, &feeds.setup, err) &&
                    check_ant_key(sensors, &feeds, err);
    /* Without the key a search finds nothing to choose from, so that advice comes first. */
    if (feeds.lacks_ant_choice && radios_configure(sensors->radios, &feeds.setup, err))
        radios_have_ant_key(sensors->radios, err);
    if (is_sound && options->log_path) {
        sensors->log = sensor_log_open(options->log_path, err);
        is_sound = sensors->log != NULL;
    }
    if (!is_sound)
        feeds_free_files(&feeds);
    sensors->has_thread = is_sound && adopt(sensors, &feeds, err) &&
                          worker_start(&sensors->thread, keep_steering, sensors, err);
    if (sensors->has_thread)
        return sensors;
    sensors_close(sensors);
    return NULL;
}

void sensors_close(Sensors *sensors)
{
    if (!sensors)
        return;
    sensors->closing = true;
    if (sensors->has_thread)
        pthread_join(sensors->thread, NULL);
    retire(sensors, &sensors->feeds, NULL);
    scan_stop(sensors->scan);
    reap(sensors, true);
    radios_destroy(sensors->radios);
    sensor_log_close(sensors->log);
    pthread_mutex_destroy(&sensors->lock);
    free(sensors->leavers);
    free(sensors);
}

/* ---- Riding ---- */

SensorReading sensors_read(Sensors *sensors, double race_time_s)
{
    pthread_mutex_lock(&sensors->lock);
    SensorReading reading = read_feeds(sensors, race_time_s);
    pthread_mutex_unlock(&sensors->lock);
    return reading;
}

SensorsStatus sensors_status(Sensors *sensors)
{
    pthread_mutex_lock(&sensors->lock);
    SensorsStatus status = feeds_status(&sensors->feeds);
    status.keyboard_w = status.has_keyboard ? sensors->keyboard_w : 0;
    status.gear = sensors->gear;
    status.target_w = sensors->target_w;
    status.is_eased = sensors->target_w > 0 && sensors->erg.ramp < 1;
    pthread_mutex_unlock(&sensors->lock);
    return status;
}

void sensors_start_race(Sensors *sensors)
{
    pthread_mutex_lock(&sensors->lock);
    for (int i = 0; i < sensors->feeds.count; i++)
        if (sensors->feeds.items[i].device)
            device_start_race(sensors->feeds.items[i].device);
    pthread_mutex_unlock(&sensors->lock);
}

void sensors_set_road(Sensors *sensors, SensorRoad road, double mass_kg)
{
    pthread_mutex_lock(&sensors->lock);
    sensors->road = road;
    sensors->mass_kg = mass_kg > 0 ? mass_kg : FEEL_USUAL_RIDER_KG;
    pthread_mutex_unlock(&sensors->lock);
}

void sensors_set_target(Sensors *sensors, double target_w)
{
    pthread_mutex_lock(&sensors->lock);
    sensors->target_w = target_w > 0 ? clamp(target_w, TARGET_MIN_W, TARGET_MAX_W) : 0;
    pthread_mutex_unlock(&sensors->lock);
}

void sensors_shift(Sensors *sensors, int gears_harder)
{
    pthread_mutex_lock(&sensors->lock);
    sensors->gear = clamp_int(sensors->gear + gears_harder, 1, GEAR_COUNT);
    pthread_mutex_unlock(&sensors->lock);
}

void sensors_keyboard_adjust(Sensors *sensors, double change_w)
{
    pthread_mutex_lock(&sensors->lock);
    sensors->keyboard_w = clamp(sensors->keyboard_w + change_w, 0, POWER_MAX_W);
    pthread_mutex_unlock(&sensors->lock);
}

void sensors_keyboard_sprint(Sensors *sensors, bool sprinting)
{
    pthread_mutex_lock(&sensors->lock);
    sensors->sprinting = sprinting;
    pthread_mutex_unlock(&sensors->lock);
}

/* ---- Pairing ---- */

bool sensors_device(Sensors *sensors, const char *source, DeviceStatus *out)
{
    pthread_mutex_lock(&sensors->lock);
    Device *device = find_device(sensors, source);
    if (device)
        *out = device_status(device);
    pthread_mutex_unlock(&sensors->lock);
    return device != NULL;
}

void sensors_calibrate(Sensors *sensors, const char *source, bool begin)
{
    pthread_mutex_lock(&sensors->lock);
    Device *device = find_device(sensors, source);
    steer(sensors); /* a trainer that has only just connected must be ours first */
    if (device)
        (begin ? device_calibrate : device_end_calibration)(device);
    pthread_mutex_unlock(&sensors->lock);
}

void sensors_search(Sensors *sensors, bool on)
{
    if (on && !sensors->scan)
        sensors->scan = scan_start(sensors->radios);
    if (!on) {
        scan_stop(sensors->scan);
        sensors->scan = NULL;
    }
}

void sensors_found(Sensors *sensors, FindList *out)
{
    if (sensors->scan)
        scan_list(sensors->scan, out);
    else
        *out = (FindList){0};
}
