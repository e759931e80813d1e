/* The ride's thread, and the view that is put together for whoever shows the ride. */
#include "client/ride/ride.h"

#include "client/ride/cool_down.h"
#include "client/ride/recorder.h"
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    STEP_MS = 10,
    INPUT_GAP_MIN_MS = 100,
    INPUT_GAP_MAX_MS = 400,
    CADENCE_MAX_RPM = 250,
    HEART_RATE_MAX_BPM = 250,
    RECORDED_MAX_S = 7 * 24 * 3600,
    ASLEEP_AFTER_S = 5,
    WAKING_MS = 300,
};

#define TRAINER_LAG_S 1.0 /* from sending a slope until the legs feel it */

/* What the thread tells the view. */
typedef struct {
    SensorReading reading;
    double avg_power_w;
    bool saved;
    char fit_path[PATH_SIZE];
    Error fit_error;
} Report;

struct Ride {
    Link *link;
    Sensors *sensors;
    Entrant *entrant;
    uint32_t event_id;
    Body body; /* as in Training */
    char *fit_path;
    const atomic_bool *leave_when;

    pthread_t thread;
    atomic_bool stopping;
    atomic_int nudge;
    pthread_mutex_t lock;
    Report shared; /* under the lock */

    /* The thread's own */
    Report report;
    Recorder *recorder;
    bool journal_opened, saw_pen, heard_gun, recording, race_is_done;
    Effort sent;
    int64_t sent_ms, recorded_ms, woke_ms;

    /* The viewer's own */
    RideView view;
    EntrantLists lists;
    CoolDown cool_down;
};

/* ---- The thread ---- */

static void send_effort(Ride *ride, double time_scale)
{
    const SensorReading *reading = &ride->report.reading;
    Effort effort = {
        .power_w = (int)lround(clamp(reading->power_w, 0, POWER_MAX_W)),
        .cadence_rpm = (int)lround(clamp(reading->cadence_rpm, 0, CADENCE_MAX_RPM)),
        .heart_rate_bpm = (int)lround(clamp(reading->heart_rate_bpm, 0, HEART_RATE_MAX_BPM)),
        .from_trainer = reading->from_trainer,
        .estimated = reading->estimated,
        .sensor_is_silent = reading->from_trainer && (reading->bridged || !reading->has_power),
    };
    bool changed = effort.power_w != ride->sent.power_w ||
                   effort.estimated != ride->sent.estimated ||
                   effort.sensor_is_silent != ride->sent.sensor_is_silent ||
                   effort.cadence_rpm != ride->sent.cadence_rpm ||
                   effort.heart_rate_bpm != ride->sent.heart_rate_bpm || ride->nudge;
    int64_t now_ms = clock_monotonic_ms();
    double gap_ms = (double)(now_ms - ride->sent_ms) * greater(1, time_scale);
    if (gap_ms < (changed ? INPUT_GAP_MIN_MS : INPUT_GAP_MAX_MS))
        return;
    effort.nudge = atomic_exchange(&ride->nudge, 0);
    if (entrant_send_effort(ride->entrant, effort)) {
        ride->sent = effort;
        ride->sent_ms = now_ms;
    }
}

static void send_road(Ride *ride, const EntrantStatus *status, const LinkStatus *link)
{
    bool is_racing = status->stage == ENTRANT_RIDING && status->course &&
                     status->phase == PHASE_RACING && !status->has_outcome && status->wait_s == 0;
    if (is_racing && !ride->heard_gun) {
        sensors_start_race(ride->sensors);
        if (ride->event_id && ride->saw_pen) /* a warm-up's fixed power would miss the start */
            sensors_set_target(ride->sensors, 0);
    }
    ride->heard_gun |= is_racing;

    SensorRoad road = {0}; /* flat for warming up, a pause and cooling down */
    if (is_racing) {
        CoursePoint point = course_at(status->course, status->you.distance_m +
                                                          status->you.speed_mps * TRAINER_LAG_S);
        road = (SensorRoad){
            .grade = point.grade,
            .headwind_mps = status->headwind_mps,
            .draft = status->draft_pct / 100.0,
            .rolling_resistance = surface_rolling_resistance(point.surface),
        };
    }
    Body body = training_body(ride->body, link->logged_in ? link->body : BODY_DEFAULT);
    sensors_set_road(ride->sensors, road, body.mass_kg);
}

/* Only an event can be gone back to. Its start is in the key, as a server may reuse an id. */
static void open_journal(Ride *ride, const EntrantStatus *status, const LinkStatus *link)
{
    ride->journal_opened = true;
    char url[ADDRESS_TEXT_SIZE], key[2 * ADDRESS_TEXT_SIZE];
    text_format(key, sizeof key, "%s %s %u %lld", address_format_url(url, &link->address),
                link->name, ride->event_id, (long long)status->event.start_unix_ms);
    Error err;
    if (!recorder_keep_journal(ride->recorder, key, &err))
        log_warning("a crash would lose this ride's file: %s", err.message);
}

/* A suspended computer's clock stands still, so only the race's shows the gap. A stopped process
 * sees it on its own clock, while old snapshots take a moment to drain. */
static bool was_asleep(Ride *ride, double race_time_s, double time_scale)
{
    int64_t now_ms = clock_monotonic_ms();
    if (ride->recording && now_ms - ride->recorded_ms > ASLEEP_AFTER_S * 1000)
        ride->woke_ms = now_ms;
    ride->recorded_ms = now_ms;
    return (ride->woke_ms && now_ms - ride->woke_ms < WAKING_MS) ||
           race_time_s - recorder_next_second(ride->recorder) >
               ASLEEP_AFTER_S * greater(1, time_scale);
}

static void record(Ride *ride, const EntrantStatus *status, double time_scale)
{
    ride->saw_pen = ride->saw_pen || status->phase == PHASE_PEN;
    /* Once we are out of the race, the server may be running ahead through the rest of it. */
    bool finished = status->has_outcome && status->outcome.status == RESULT_FINISHED;
    bool riding = !status->has_outcome && !(status->you.flags & (RIDER_FINISHED | RIDER_OUT));
    if (status->phase == PHASE_PEN || !(riding || (finished && ride->recording)))
        return;
    double until_s = riding ? status->server_time_s : ceil(status->outcome.finish_s);
    until_s = clamp(until_s, 0, RECORDED_MAX_S);

    Recorder *recorder = ride->recorder;
    if (!ride->recording)
        recorder_begin(recorder, status->course, clock_unix_ms() - (int64_t)(until_s * 1000));
    /* Nobody measured the seconds before we came, or those that the computer slept through. */
    if (was_asleep(ride, until_s, time_scale) || (!ride->recording && !ride->saw_pen))
        recorder_skip_to(recorder, (int)until_s);
    ride->recording = true;

    for (int second; (second = recorder_next_second(recorder)) <= until_s;)
        recorder_add_effort(recorder, sensors_read(ride->sensors, second));
    if (riding)
        recorder_add_place(recorder, status->time_s,
                           lesser(status->you.distance_m, status->event.distance_m),
                           status->you.speed_mps);
}

static void save(Ride *ride, const EntrantStatus *status)
{
    Report *report = &ride->report;
    if (status->has_outcome && status->outcome.status == RESULT_FINISHED)
        recorder_finish(ride->recorder, &status->outcome);
    const char *title = ride->event_id ? status->event.name : status->event.course;
    if (!recorder_is_empty(ride->recorder))
        recorder_save(ride->recorder, ride->fit_path, title, report->fit_path, &report->fit_error);
    report->saved = true;
    ride->race_is_done = status->has_outcome && report->fit_path[0];
}

static void step(Ride *ride, bool last)
{
    EntrantStatus status = entrant_status(ride->entrant, NULL);
    LinkStatus link = link_status(ride->link);
    Report *report = &ride->report;
    report->reading = sensors_read(ride->sensors, status.server_time_s);
    send_effort(ride, link.time_scale);
    send_road(ride, &status, &link);

    if (ride->event_id && status.event.id && !ride->journal_opened &&
        (status.has_outcome || (status.course && status.phase != PHASE_PEN)))
        open_journal(ride, &status, &link);
    if (!report->saved && status.course)
        record(ride, &status, link.time_scale);
    if (!report->saved && (status.has_outcome || status.stage >= ENTRANT_OVER || last))
        save(ride, &status);
    report->avg_power_w = recorder_average_power_w(ride->recorder);

    pthread_mutex_lock(&ride->lock);
    ride->shared = *report;
    pthread_mutex_unlock(&ride->lock);
}

static void *run(void *context)
{
    Ride *ride = context;
    while (!ride->stopping) {
        if (ride->leave_when && *ride->leave_when)
            ride_leave(ride);
        step(ride, false);
        clock_sleep_ms(STEP_MS);
    }
    step(ride, true);
    sensors_set_road(ride->sensors, (SensorRoad){0}, 0);
    return NULL;
}

/* ---- Starting and stopping ---- */

/* Better to hear of a bad path before the ride than after it. */
static bool check_writable(const char *path, Error *err)
{
    char folder[PATH_SIZE];
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        return error_set(err, ERR_IO, "cannot write the ride to %s: it is not an ordinary file",
                         path);
    errno = ENOENT;
    if (!*path || access(dirname(text_copy(folder, sizeof folder, path)), W_OK | X_OK) != 0)
        return file_error(err, "write the ride to", path);
    return true;
}

/* A folder called "lake" does not hide the course of that name. */
static bool names_a_file(const char *course)
{
    struct stat info;
    if (stat(course, &info) == 0 && !S_ISDIR(info.st_mode))
        return true;
    const char *ending = strrchr(course, '.');
    return course[0] == '/' || text_starts_with(course, "./") || text_starts_with(course, "../") ||
           (ending && (strcasecmp(ending, ".gpx") == 0 || strcasecmp(ending, ".tcx") == 0 ||
                       strcasecmp(ending, ".fit") == 0));
}

static Entrant *enter(const RideOptions *options, RouteWarnings *warnings, Error *err)
{
    const Training *training = options->training;
    SensorReading reading = sensors_read(options->sensors, 0);
    if (!training)
        return entrant_enter(options->link,
                             (Application){options->event_id, options->look, options->category,
                                           !reading.from_trainer || reading.estimated});
    if (!names_a_file(training->course))
        return entrant_train(options->link, training, NULL, options->look);
    Course *course = route_load(training->course, warnings, err);
    Entrant *entrant =
        course ? entrant_train(options->link, training, course, options->look) : NULL;
    course_destroy(course);
    return entrant;
}

static void release(Ride *ride)
{
    recorder_destroy(ride->recorder, !ride->race_is_done);
    entrant_lists_free(&ride->lists);
    entrant_destroy(ride->entrant);
    pthread_mutex_destroy(&ride->lock);
    free(ride->fit_path);
    free(ride);
}

Ride *ride_start(const RideOptions *options, Error *err)
{
    if (options->fit_path && !check_writable(options->fit_path, err))
        return NULL;
    Ride *ride = memory_zeroed(1, sizeof *ride);
    pthread_mutex_init(&ride->lock, NULL);
    ride->link = options->link;
    ride->sensors = options->sensors;
    ride->event_id = options->training ? 0 : options->event_id;
    ride->body = options->training ? options->training->body : (Body){0};
    ride->fit_path = options->fit_path ? memory_copy_text(options->fit_path) : NULL;
    ride->leave_when = options->leave_when;
    ride->recorder = recorder_create();
    ride->entrant = enter(options, &ride->view.warnings, err);
    if (ride->entrant && pthread_create(&ride->thread, NULL, run, ride) == 0)
        return ride;
    if (ride->entrant)
        error_set(err, ERR_IO, "cannot start a thread for the ride");
    release(ride);
    return NULL;
}

void ride_stop(Ride *ride)
{
    if (!atomic_exchange(&ride->stopping, true))
        pthread_join(ride->thread, NULL);
}

void ride_destroy(Ride *ride)
{
    if (!ride)
        return;
    ride_stop(ride);
    release(ride);
}

void ride_say(Ride *ride, const char *text)
{
    entrant_say(ride->entrant, text);
}

void ride_nudge(Ride *ride, int direction)
{
    ride->nudge = clamp_int(direction, -1, 1);
}

void ride_pause(Ride *ride, bool paused)
{
    if (!ride->event_id)
        entrant_pause(ride->entrant, paused);
}

void ride_leave(Ride *ride)
{
    entrant_leave(ride->entrant);
}

/* ---- The view ---- */

static RidePhase phase_of(const EntrantStatus *status, bool saved)
{
    /* The end is held back for the moment that the file takes, so that it comes with its path. */
    if (status->stage >= ENTRANT_OVER && saved)
        return status->stage == ENTRANT_OVER ? RIDE_OVER : RIDE_FAILED;
    if (status->has_outcome && saved && (status->course || status->stage == ENTRANT_FOLLOWING))
        return RIDE_FINISHED;
    if (!status->course)
        return status->pen_opens_ms ? RIDE_WAITING : RIDE_JOINING;
    if (status->phase == PHASE_PEN)
        return RIDE_PEN;
    return status->phase == PHASE_PAUSED ? RIDE_PAUSED : RIDE_RACING;
}

RideNumbers ride_numbers_of(const FieldRider *rider, const Course *course, const ListedEvent *event,
                            double race_time_s)
{
    double distance_m = clamp(rider->distance_m, 0, event->distance_m);
    return (RideNumbers){
        .speed_mps = rider->speed_mps,
        .distance_m = distance_m,
        .remaining_m = event->distance_m - distance_m,
        .remaining_s = greater(event->minutes * 60 - race_time_s, 0),
        .grade = course_at(course, rider->distance_m).grade,
        .lap = (int)lesser(distance_m / course->length_m + 1, event->laps),
    };
}

static RideNumbers numbers_of(const EntrantStatus *status, const Report *report)
{
    RideNumbers numbers = {0};
    if (status->course) {
        numbers = ride_numbers_of(&status->you, status->course, &status->event, status->time_s);
        numbers.braking = status->has_outcome ? BRAKING_NONE : status->braking;
        numbers.position = status->phase == PHASE_PEN ? 0 : status->position;
        numbers.draft_pct = status->has_outcome ? 0 : status->draft_pct;
        numbers.spare_w = status->has_outcome ? 0 : status->spare_w;
        numbers.reserve_pct = status->reserve_pct;
        numbers.headwind_mps = status->headwind_mps;
    }
    numbers.power_w = report->reading.power_w;
    numbers.power_is_estimated = report->reading.estimated;
    numbers.cadence_rpm = report->reading.cadence_rpm;
    numbers.heart_rate_bpm = report->reading.heart_rate_bpm;
    numbers.avg_power_w = report->avg_power_w;
    return numbers;
}

static void ride_on(Ride *ride, EntrantStatus *status, const SensorReading *reading, int64_t now_ms)
{
    if (!status->course || !status->has_outcome || status->outcome.status != RESULT_FINISHED)
        return;
    cool_down_ride(&ride->cool_down, status->course, &ride->view.body, reading->power_w, now_ms,
                   &status->you);
    status->you.cadence_rpm = reading->cadence_rpm;
    status->you.effort_wkg = reading->power_w / ride->view.body.mass_kg;
    for (int i = 0; i < ride->lists.rider_count; i++)
        if (ride->lists.riders[i].number == status->you.number)
            ride->lists.riders[i] = status->you;
}

static void show_lists(RideView *view, const EntrantLists *lists, const EntrantStatus *status)
{
    view->riders = lists->riders;
    view->rider_count = lists->rider_count;
    view->thoughts = &lists->thoughts;
    view->chat = &lists->chat;
    view->you = NULL;
    for (int i = 0; i < view->rider_count; i++)
        if (view->riders[i].number == status->you.number)
            view->you = &view->riders[i];

    view->results = lists->results;
    view->result_count = lists->result_count;
    view->results_final = status->results_final;
    view->your_result = NULL;
    for (int i = 0; status->has_outcome && i < view->result_count; i++)
        if (view->results[i].rider == status->outcome.rider &&
            strcmp(view->results[i].name, status->outcome.name) == 0)
            view->your_result = &view->results[i];
}

const RideView *ride_view(Ride *ride)
{
    pthread_mutex_lock(&ride->lock);
    Report report = ride->shared;
    pthread_mutex_unlock(&ride->lock);
    EntrantStatus status = entrant_status(ride->entrant, &ride->lists);
    LinkStatus link = link_status(ride->link);
    int64_t now_ms = clock_monotonic_ms();

    RideView *view = &ride->view;
    view->phase = phase_of(&status, report.saved);
    view->error = status.error;
    view->link_state = link.state;
    view->can_pause = !ride->event_id && (view->phase == RIDE_RACING || view->phase == RIDE_PAUSED);
    view->body = training_body(ride->body, link.logged_in ? link.body : BODY_DEFAULT);
    view->event = status.event;
    view->pen_opens_in_s = greater(0, (double)(status.pen_opens_ms - now_ms) / 1000);
    view->countdown_s =
        view->phase <= RIDE_PEN ? greater(0, (double)(status.gun_ms - now_ms) / 1000) : 0;
    view->wait_s = status.wait_s;
    view->course = status.course;
    view->race_time_s = status.time_s;
    ride_on(ride, &status, &report.reading, now_ms);
    view->numbers = numbers_of(&status, &report);
    show_lists(view, &ride->lists, &status);
    text_copy(view->fit_path, sizeof view->fit_path, report.fit_path);
    view->fit_error = report.fit_error;
    return view;
}
