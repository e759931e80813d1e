/* The ride's thread. */
#include "client/ride/ride_state.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    STEP_MS = 10,
    INPUT_STEP_MS = 100,
    CADENCE_MAX_RPM = 250,
    HEART_RATE_MAX_BPM = 250,
    RECORDED_MAX_S = 7 * 24 * 3600,
    ASLEEP_AFTER_S = 5,
    WAKING_MS = 300,
};

#define TRAINER_LAG_S 1.0 /* from sending a slope until the legs feel it */

/* ---- The thread ---- */

static void send_effort(Ride *ride, const EntrantStatus *status, double time_scale)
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
    coach_drive(&ride->coach, status, ride->sensors, &effort);
    /* Steady watts too, because in a stall each one stands for only its own tenth of a second. */
    effort.measured_ms = clock_monotonic_ms();
    if ((double)(effort.measured_ms - ride->sent_ms) * greater(1, time_scale) < INPUT_STEP_MS)
        return;
    effort.nudge = atomic_exchange(&ride->nudge, 0);
    entrant_send_effort(ride->entrant, effort);
    ride->sent_ms = effort.measured_ms;
}

static void send_road(Ride *ride, const EntrantStatus *status, const LinkStatus *link)
{
    bool is_racing = status->stage == ENTRANT_RIDING && status->course &&
                     status->phase == PHASE_RACING && !status->has_outcome && status->wait_s == 0;
    if (is_racing && !ride->heard_gun) {
        sensors_start_race(ride->sensors);
        /* A warm-up's fixed power would miss the start. */
        if (ride->kind == KIND_EVENT && ride->saw_pen)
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
    Body body = ride_body(ride, link);
    sensors_set_road(ride->sensors, road, body.mass_kg);
}

/* An event's start is in the key, as a server may reuse an id. Training is never gone back to. */
static void open_journal(Ride *ride, const EntrantStatus *status, const LinkStatus *link)
{
    ride->journal_opened = true;
    char url[ADDRESS_TEXT_SIZE], key[2 * ADDRESS_TEXT_SIZE];
    text_format(key, sizeof key, "%s %s %u %lld", address_format_url(url, &link->address),
                link->name, ride->event_id,
                (long long)(ride->kind == KIND_EVENT ? (uint64_t)status->event.start_unix_ms
                                                     : random_fresh_seed()));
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

static void begin_recording(Ride *ride, const EntrantStatus *status, const LinkStatus *link,
                            double time_s)
{
    const Coach *coach = &ride->coach;
    const Course *course = status->course;
    JournalContents about = {
        .start_unix_s = (clock_unix_ms() - (int64_t)(time_s * 1000)) / 1000,
        .ftp_w = ride_body(ride, link).ftp_w,
        .lap_length_m = course->loop && !coach->has_workout ? course->length_m : 0,
        .on_earth = course->on_earth,
        .from_trainer = ride->report.reading.from_trainer,
        .is_event = ride->kind == KIND_EVENT,
    };
    text_copy(about.title, sizeof about.title,
              ride->kind == KIND_EVENT ? status->event.name
              : coach->has_workout     ? coach->player.workout.name
                                       : status->event.course);
    recorder_begin(ride->recorder, course, &about);
}

static void count_pause(Ride *ride, RacePhase phase)
{
    int64_t now_ms = clock_monotonic_ms();
    if (ride->paused_ms)
        recorder_add_pause(ride->recorder, (double)(now_ms - ride->paused_ms) / 1000);
    ride->paused_ms = phase == PHASE_PAUSED ? now_ms : 0;
}

static void record(Ride *ride, const EntrantStatus *status, const LinkStatus *link)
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
        begin_recording(ride, status, link, until_s);
    count_pause(ride, status->phase);
    if (ride->kind == KIND_EVENT && status->phase == PHASE_PAUSED)
        recorder_go_back_to(recorder, (int)until_s);
    /* Nobody measured the seconds before we came, or those that the computer slept through. */
    if (was_asleep(ride, until_s, link->time_scale) || (!ride->recording && !ride->saw_pen))
        recorder_skip_to(recorder, (int)until_s);
    ride->recording = true;

    for (int second; (second = recorder_next_second(recorder)) <= until_s;) {
        SensorReading reading = sensors_read(ride->sensors, second);
        recorder_add_effort(recorder, reading, status->draft_pct,
                            coach_pass_second(&ride->coach, second, reading.power_w));
    }
    if (riding)
        recorder_add_place(recorder, status->time_s,
                           lesser(status->you.distance_m, status->event.distance_m),
                           status->you.speed_mps);
}

static void save(Ride *ride, const EntrantStatus *status)
{
    Report *report = &ride->report;
    const Result *outcome = &status->outcome;
    bool has_finished = status->has_outcome && outcome->status == RESULT_FINISHED;
    if (has_finished)
        recorder_finish(ride->recorder, outcome);
    const JournalContents *contents = recorder_contents(ride->recorder);
    if (has_finished && status->course && !status->event.minutes && !outcome->late)
        report->beaten_s = ghost_offer(
            ride->profile, ghost_key(status->course, status->event.laps, contents->from_trainer),
            contents, (int)outcome->start_s, outcome->finish_s - outcome->start_s);
    bool is_safe =
        recorder_is_empty(ride->recorder) ||
        recorder_save(ride->recorder, ride->fit_path, &ride->summary, &report->fit_error);
    report->saved = true;
    ride->race_is_done = is_safe && (status->has_outcome || ride->kind == KIND_TRAINING);
}

static void mind_pauses(Ride *ride, const EntrantStatus *status)
{
    const SensorReading *reading = &ride->report.reading;
    /* A file follows race time, so it would never start again. */
    bool can_stop = reading->from_trainer || sensors_status(ride->sensors).has_keyboard;
    int change = coach_mind_pauses(&ride->coach, status, reading, can_stop, clock_monotonic_ms());
    if (change != 0)
        entrant_pause(ride->entrant, change > 0);
}

static void step(Ride *ride, bool last)
{
    EntrantStatus status = entrant_status(ride->entrant, NULL);
    LinkStatus link = link_status(ride->link);
    Report *report = &ride->report;
    report->reading = sensors_read(ride->sensors, status.server_time_s);
    bool is_over = status.has_outcome || status.stage >= ENTRANT_OVER || last;
    if (!ride->journal_opened && ((ride->kind == KIND_EVENT && status.has_outcome) ||
                                  (status.course && status.phase != PHASE_PEN)))
        open_journal(ride, &status, &link);

    pthread_mutex_lock(&ride->lock);
    if (!report->saved && status.course)
        record(ride, &status, &link);
    coach_judge_test(&ride->coach, ride->recorder, is_over);
    send_effort(ride, &status, link.time_scale);
    if (ride->kind == KIND_TRAINING && status.course)
        mind_pauses(ride, &status);
    pthread_mutex_unlock(&ride->lock);

    send_road(ride, &status, &link);
    if (!report->saved && is_over)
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

static Entrant *enter(const RideOptions *options, Warnings *warnings, Error *err)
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
    coach_free(&ride->coach);
    player_free(&ride->shown_player);
    ghost_free(&ride->ghost);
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
    ride->profile = options->profile;
    ride->link = options->link;
    ride->sensors = options->sensors;
    ride->kind = options->training ? KIND_TRAINING : KIND_EVENT;
    ride->event_id = options->event_id;
    ride->body = options->training ? options->training->body : (Body){0};
    ride->fit_path = options->fit_path ? memory_copy_text(options->fit_path) : NULL;
    ride->leave_when = options->leave_when;
    ride->recorder = recorder_create(options->profile);
    ride->shared.reading = sensors_read(options->sensors, 0);
    LinkStatus link = link_status(options->link);
    ride->coach =
        coach_create(options->workout, ride_body(ride, &link).ftp_w, options->follows_road);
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
    pthread_mutex_lock(&ride->lock);
    ride->coach.has_paused = false;
    pthread_mutex_unlock(&ride->lock);
    if (ride->kind == KIND_TRAINING)
        entrant_pause(ride->entrant, paused);
}

void ride_change_workout(Ride *ride, WorkoutChange change)
{
    Coach *coach = &ride->coach;
    if (!coach->has_workout)
        return;
    pthread_mutex_lock(&ride->lock);
    if (change == WORKOUT_SKIP)
        player_skip(&coach->player, coach->time_s);
    else if (change == WORKOUT_REST)
        player_rest(&coach->player, coach->time_s);
    else if (change == WORKOUT_TOGGLE_ERG)
        coach->follows_road = !coach->follows_road;
    else
        player_change_intensity(&coach->player, change == WORKOUT_HARDER ? 1 : -1);
    coach_catch_up(coach);
    pthread_mutex_unlock(&ride->lock);
}

void ride_leave(Ride *ride)
{
    entrant_leave(ride->entrant);
}
