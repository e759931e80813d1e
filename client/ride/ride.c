#include "client/ride/ride.h"

#include "client/platform/loop.h"
#include "client/platform/storage.h"
#include "client/ride/bookmark.h"
#include "client/ride/coach.h"
#include "client/ride/cool_down.h"
#include "client/ride/journal_key.h"
#include "client/store/ghosts.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/event/input_pace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define HELD_UP_AFTER_S 1.0 /* real seconds of a still picture */

enum {
    CADENCE_MAX_RPM = 250,
    HEART_RATE_MAX_BPM = 250,
    RECORDED_MAX_S = 7 * 24 * 3600,
    ASLEEP_AFTER_S = 5,
    WAKING_MS = 300,
    COOL_DOWN_MIN_S = 10, /* anything less is a rider rolling to a stop */
    COOL_DOWN_REST_S = 5,
};

#define TRAINER_LAG_S 1.0 /* from sending a slope until the legs feel it */

struct Ride {
    Profile profile;
    Link *link;
    Sensors *sensors;
    RaceClient *client;
    RideKind kind;
    uint32_t event_id;
    Look look;
    Body body; /* as in Training */
    Pulses pulses;
    char *fit_path;
    Bookmark bookmark; /* as last saved; only for comparing, as it does not own its workout */

    int64_t now_ms; /* of the last step */
    bool is_stopped, keeps_bookmark;
    SensorReading reading;
    int nudge;
    Intent intent;
    Coach coach;
    Recorder *recorder;
    bool journal_opened, saw_pen, heard_gun, recording, saved, race_is_done, records_cool_down;
    Effort sent;
    int64_t changed_ms, recorded_ms, woke_ms, paused_ms;
    RideSummary summary;
    Error fit_error;
    double beaten_s;
    int saves, race_records;
    CoolDown cool_down;
    int64_t cooled_ms;       /* the end of its last second */
    int cooling_s, rested_s; /* pedalled since the file was written, and since the last of those */

    /* Only ride_view changes these, so that a frame can be drawn while steps go on. */
    RideView view;
    RaceLists lists;
    Player shown_player;
    Ghost ghost;
    bool looked_for_ghost;
};

static Body ride_body(const Ride *ride, const LinkStatus *link)
{
    return training_body(ride->body, link->logged_in ? link->body : BODY_DEFAULT);
}

/* ---- The step ---- */

static void send_effort(Ride *ride, const RaceClientStatus *status, double time_scale)
{
    const SensorReading *reading = &ride->reading;
    Effort effort = {
        .power_w = (int)lround(clamp(reading->power_w, 0, POWER_MAX_W)),
        .cadence_rpm = (int)lround(clamp(reading->cadence_rpm, 0, CADENCE_MAX_RPM)),
        .heart_rate_bpm = (int)lround(clamp(reading->heart_rate_bpm, 0, HEART_RATE_MAX_BPM)),
        .from_trainer = reading->from_trainer,
        .estimated = reading->estimated,
        .sensor_is_silent = reading->from_trainer && (reading->bridged || !reading->has_power),
    };
    coach_drive(&ride->coach, status, ride->sensors, &effort);
    const Effort *sent = &ride->sent;
    int64_t now_ms = effort.measured_ms = ride->now_ms;
    bool has_changed = effort.power_w != sent->power_w || effort.target_w != sent->target_w ||
                       ride->nudge || ride->intent;
    if (!input_is_due(now_ms - sent->measured_ms, now_ms - ride->changed_ms, has_changed,
                      time_scale))
        return;
    effort.held_ms = sent->measured_ms ? (int)(now_ms - sent->measured_ms) : 0;
    effort.held_w = sent->power_w;
    effort.nudge = ride->nudge;
    effort.intent = ride->intent;
    race_client_send_effort(ride->client, effort);
    ride->sent = effort;
    ride->nudge = 0;
    ride->intent = INTENT_NONE;
    ride->changed_ms = has_changed ? now_ms : ride->changed_ms;
}

static void send_road(Ride *ride, const RaceClientStatus *status, const LinkStatus *link)
{
    bool is_racing = status->stage == CLIENT_RIDING && status->course &&
                     status->phase == PHASE_RACING && !status->has_outcome && status->wait_s == 0;
    if (is_racing && !ride->heard_gun) {
        sensors_start_race(ride->sensors);
        /* A warm-up's fixed power would miss the start. */
        if (ride->kind == KIND_EVENT && ride->saw_pen)
            sensors_set_target(ride->sensors, ride->coach.asked_w);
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
        coach_lay_road(&ride->coach, &road);
    }
    Body body = ride_body(ride, link);
    sensors_set_road(ride->sensors, road, body.mass_kg);
}

static void open_journal(Ride *ride, const RaceClientStatus *status, const LinkStatus *link)
{
    ride->journal_opened = true;
    char key[JOURNAL_KEY_SIZE];
    if (ride->kind == KIND_EVENT)
        journal_key_of_event(key, link, &status->event);
    else
        journal_key_of_training(key, link, status->event.start_unix_ms);
    Error err;
    if (!recorder_keep_journal(ride->recorder, key, &err))
        log_warning("a crash would lose this ride's file: %s", err.message);
    coach_skip_to(&ride->coach, recorder_next_second(ride->recorder) - 1);
}

static void keep_bookmark(Ride *ride, const RaceClientStatus *status)
{
    Bookmark now = {status->event.start_unix_ms, ride->body, ride->coach};
    Error err;
    if (bookmark_is_behind(&ride->bookmark, &now) && !bookmark_save(ride->profile, &now, &err))
        log_warning("a crash would end this ride: %s", err.message);
    ride->bookmark = now;
}

/* A suspended computer's clock stands still, so only the race's shows the gap. A stopped process
 * sees it on its own clock, while old snapshots take a moment to drain. */
static bool was_asleep(Ride *ride, double race_time_s, double time_scale)
{
    int64_t now_ms = ride->now_ms;
    if (ride->recording && now_ms - ride->recorded_ms > ASLEEP_AFTER_S * 1000)
        ride->woke_ms = now_ms;
    ride->recorded_ms = now_ms;
    return (ride->woke_ms && now_ms - ride->woke_ms < WAKING_MS) ||
           race_time_s - recorder_next_second(ride->recorder) >
               ASLEEP_AFTER_S * greater(1, time_scale);
}

static void begin_recording(Ride *ride, const RaceClientStatus *status, const LinkStatus *link,
                            double time_s)
{
    const Coach *coach = &ride->coach;
    const Course *course = status->course;
    char again[2 * EVENT_NAME_SIZE];
    JournalContents about = {
        .start_unix_s = (loop_unix_ms() - (int64_t)(time_s * 1000)) / 1000,
        .ftp_w = ride_body(ride, link).ftp_w,
        .lap_length_m = course->loop && !coach->has_workout ? course->length_m : 0,
        .on_earth = course->on_earth,
        .from_trainer = ride->reading.from_trainer,
        .is_event = ride->kind == KIND_EVENT,
    };
    text_copy(about.title, sizeof about.title,
              ride->kind == KIND_EVENT ? status->event.name
              : status->event.from_s
                  ? text_format(again, sizeof again, "%s, again", status->event.name)
              : coach->has_workout ? coach->player.workout.name
                                   : status->event.course);
    recorder_begin(ride->recorder, course, &about);
}

enum { CLOCK_WOBBLE_S = 2 };

static void count_pause(Ride *ride, RacePhase phase)
{
    int64_t now_ms = ride->now_ms;
    if (ride->paused_ms)
        recorder_add_pause(ride->recorder, (double)(now_ms - ride->paused_ms) / 1000);
    ride->paused_ms = phase == PHASE_PAUSED ? now_ms : 0;
}

static void record(Ride *ride, const RaceClientStatus *status, const LinkStatus *link)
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
    /* Race time has stood still while the server was down. Training goes on with no pause. */
    if (ride->kind == KIND_EVENT ? status->phase == PHASE_PAUSED
                                 : until_s < recorder_next_second(recorder) - CLOCK_WOBBLE_S)
        recorder_go_back_to(recorder, (int)until_s);
    /* Nobody measured the seconds before we came, or those that the computer slept through. */
    if (was_asleep(ride, until_s, link->time_scale) ||
        (!ride->recording && (!ride->saw_pen || status->event.from_s)))
        recorder_skip_to(recorder, (int)until_s);
    ride->recording = true;

    for (int second; (second = recorder_next_second(recorder)) <= until_s;) {
        SensorReading reading = sensors_read(ride->sensors, second);
        recorder_add_effort(
            recorder, reading, status->draft_pct,
            coach_pass_second(&ride->coach, second, &reading, status->you.distance_m));
    }
    if (riding)
        recorder_add_place(recorder, status->time_s,
                           lesser(status->you.distance_m, status->event.distance_m),
                           status->you.speed_mps);
}

static void save(Ride *ride, const RaceClientStatus *status)
{
    const Result *outcome = &status->outcome;
    bool has_finished = status->has_outcome && outcome->status == RESULT_FINISHED;
    if (has_finished)
        recorder_finish(ride->recorder, outcome);
    const JournalContents *contents = recorder_contents(ride->recorder);
    if (has_finished && status->course && !status->event.minutes && !outcome->late &&
        !status->event.from_s && !outcome->eliminated && format_is_scored(status->event.format))
        ride->beaten_s = ghost_offer(
            ride->profile, ghost_key(status->course, status->event.laps, contents->from_trainer),
            contents, (int)outcome->start_s, outcome->finish_s - outcome->start_s);
    const char *path = status->moved_to_event ? NULL : ride->fit_path; /* that is for the next */
    bool is_safe = recorder_is_empty(ride->recorder) ||
                   recorder_save(ride->recorder, path, &ride->summary, &ride->fit_error);
    ride->saved = true;
    ride->saves++;
    ride->race_records = contents->record_count;
    ride->race_is_done =
        is_safe && (status->has_outcome || status->moved_to_event || ride->kind == KIND_TRAINING);
}

static void record_cool_down(Ride *ride)
{
    for (; ride->now_ms - ride->cooled_ms >= 1000; ride->cooled_ms += 1000) {
        bool pedals = ride->records_cool_down && ride->reading.power_w > 0 &&
                      ride->now_ms - ride->cooled_ms < ASLEEP_AFTER_S * 1000;
        ride->cooling_s += pedals;
        ride->rested_s = pedals ? 0 : ride->rested_s + 1;
        if (pedals)
            recorder_add_cool_down(ride->recorder, ride->reading, ride->cool_down.speed_mps);
        else
            recorder_add_pause(ride->recorder, 1);
    }
    if (ride->cooling_s < COOL_DOWN_MIN_S ||
        !(ride->rested_s >= COOL_DOWN_REST_S || ride->is_stopped))
        return;
    ride->race_is_done =
        recorder_save(ride->recorder, ride->fit_path, &ride->summary, &ride->fit_error);
    ride->cooling_s = 0;
    ride->saves++;
}

static void cool_down(Ride *ride, const RaceClientStatus *status, const LinkStatus *link)
{
    Body body = ride_body(ride, link);
    if (!ride->cool_down.has_begun)
        ride->cooled_ms = ride->now_ms;
    cool_down_step(&ride->cool_down, status->course, &body, ride->reading.power_w, ride->now_ms,
                   &status->you);
    if (ride->summary.duration_s > 0)
        record_cool_down(ride);
}

static void mind_pauses(Ride *ride, const RaceClientStatus *status)
{
    const SensorReading *reading = &ride->reading;
    /* A file follows race time, so it would never start again. */
    bool can_stop = reading->from_trainer || sensors_status(ride->sensors).has_keyboard;
    int change = coach_mind_pauses(&ride->coach, status, reading, can_stop, ride->now_ms);
    if (change != 0)
        race_client_pause(ride->client, change > 0);
}

/* Whoever comes late, or comes back, begins at the step that the group is in. */
static void join_workout(Ride *ride, const RaceClientStatus *status, const LinkStatus *link)
{
    if (!ride->coach.has_workout)
        ride->coach =
            coach_create_shared(status->workout, ride_body(ride, link).ftp_w, ride->pulses);
    if (!ride->recording && status->course)
        coach_skip_to(&ride->coach, floor(status->server_time_s));
}

static void step(void *context, int64_t now_ms)
{
    Ride *ride = context;
    RaceClientStatus status = race_client_status(ride->client, ride->now_ms = now_ms, NULL);
    LinkStatus link = link_status(ride->link);
    ride->reading = sensors_read(ride->sensors, status.server_time_s);
    if (status.workout)
        join_workout(ride, &status, &link);
    send_effort(ride, &status, link.time_scale); /* first, as the rest may touch the disk */
    send_road(ride, &status, &link);

    bool is_over = status.has_outcome || status.stage >= CLIENT_OVER || ride->is_stopped;
    if (!ride->journal_opened &&
        (status.has_outcome || (status.course && status.phase != PHASE_PEN)))
        open_journal(ride, &status, &link);
    if (!ride->saved && status.course)
        record(ride, &status, &link);
    if (ride->journal_opened)
        coach_judge_test(&ride->coach, ride->recorder, is_over);
    if (ride->kind == KIND_TRAINING && status.course)
        mind_pauses(ride, &status);
    if (ride->keeps_bookmark && status.course && !is_over)
        keep_bookmark(ride, &status);
    if (!ride->saved && is_over)
        save(ride, &status);
    if (status.course && status.has_outcome && status.outcome.status == RESULT_FINISHED)
        cool_down(ride, &status, &link);
}

/* ---- Starting and stopping ---- */

/* A folder called "lake" does not hide the course of that name. */
static bool names_a_file(const char *course)
{
    if (storage_kind(course) == STORED_FILE)
        return true;
    return course[0] == '/' || text_starts_with(course, "./") || text_starts_with(course, "../") ||
           route_is_named(course);
}

static RaceClient *enter(const RideOptions *options, Warnings *warnings, Error *err)
{
    const Training *training = options->training;
    SensorReading reading = sensors_read(options->sensors, 0);
    if (options->again)
        return race_client_ride_again(options->link, options->again, options->look);
    if (!training)
        return race_client_enter(options->link,
                                 (Application){options->event_id, options->look, options->category,
                                               !reading.from_trainer || reading.estimated});
    if (!names_a_file(training->course))
        return race_client_train(options->link, training, NULL, options->look);
    Course *course = route_load(training->course, warnings, err);
    RaceClient *client =
        course ? race_client_train(options->link, training, course, options->look) : NULL;
    course_destroy(course);
    return client;
}

/* A ride that another program is still recording is left to it. */
static RaceClient *resume_training(Ride *ride, const LinkStatus *link, Error *err)
{
    Bookmark bookmark;
    char key[JOURNAL_KEY_SIZE];
    if (!bookmark_load(ride->profile, &bookmark, err))
        return NULL;
    coach_free(&ride->coach);
    ride->coach = bookmark.coach;
    ride->body = bookmark.body;
    if (!journal_is_in_use(ride->profile,
                           journal_key_of_training(key, link, bookmark.start_unix_ms)))
        return race_client_resume_training(ride->link, bookmark.start_unix_ms);
    error_set(err, ERR_CONFLICT, "your training ride goes on in another window");
    return NULL;
}

static void release_parts(Ride *ride)
{
    recorder_destroy(ride->recorder, !ride->race_is_done);
    coach_free(&ride->coach);
    player_free(&ride->shown_player);
    ghost_free(&ride->ghost);
    race_lists_free(&ride->lists);
    race_client_destroy(ride->client);
    free(ride->fit_path);
}

/* Only training can fail to begin. */
static bool begin(Ride *ride, const RideOptions *options, Error *err)
{
    *ride = (Ride){.profile = options->profile, .look = options->look, .pulses = options->pulses};
    ride->link = options->link;
    ride->sensors = options->sensors;
    ride->kind = options->again || options->training || options->resumes_training ? KIND_TRAINING
                                                                                  : KIND_EVENT;
    ride->keeps_bookmark = options->keeps_bookmark && ride->kind == KIND_TRAINING;
    ride->event_id = options->event_id;
    ride->body = options->again      ? options->again->body
                 : options->training ? options->training->body
                                     : (Body){0};
    ride->fit_path = options->fit_path ? memory_copy_text(options->fit_path) : NULL;
    ride->recorder = recorder_create(options->profile);
    ride->reading = sensors_read(options->sensors, 0);
    LinkStatus link = link_status(options->link);
    ride->coach =
        coach_create(options->workout, ride_body(ride, &link).ftp_w, options->follows_road);
    ride->client = options->resumes_training ? resume_training(ride, &link, err)
                                             : enter(options, &ride->view.warnings, err);
    if (ride->client)
        loop_add(step, ride);
    return ride->client != NULL;
}

Ride *ride_start(const RideOptions *options, Error *err)
{
    /* Better to hear of a bad path before the ride than after it. */
    if (options->fit_path && !storage_check_writable(options->fit_path, "write the ride to", err))
        return NULL;
    Ride *ride = memory_zeroed(1, sizeof *ride);
    if (begin(ride, options, err))
        return ride;
    release_parts(ride);
    free(ride);
    return NULL;
}

/* What was ridden of the old race has been saved. The server knows our pen in the new one. */
static void follow_move(Ride *ride, const RaceClientStatus *status)
{
    Ride old = *ride;
    loop_remove(ride);
    begin(ride,
          &(RideOptions){.profile = old.profile,
                         .link = old.link,
                         .sensors = old.sensors,
                         .event_id = status->moved_to_event,
                         .look = old.look,
                         .pulses = old.pulses,
                         .fit_path = old.fit_path},
          NULL);
    ride->view.moves = old.view.moves + 1;
    release_parts(&old);
    race_client_note(ride->client, status->error.message);
}

void ride_stop(Ride *ride)
{
    if (ride->is_stopped)
        return;
    ride->is_stopped = true;
    loop_remove(ride);
    step(ride, ride->now_ms);
    sensors_set_road(ride->sensors, (SensorRoad){0}, 0);
}

void ride_destroy(Ride *ride)
{
    if (!ride)
        return;
    ride_stop(ride);
    release_parts(ride);
    free(ride);
}

void ride_say(Ride *ride, const char *text, bool to_team)
{
    race_client_say(ride->client, text, to_team);
}

void ride_intend(Ride *ride, Intent intent)
{
    ride->intent = intent;
}

void ride_nudge(Ride *ride, int direction)
{
    ride->nudge = clamp_int(direction, -1, 1);
}

void ride_pause(Ride *ride, bool paused)
{
    ride->coach.has_paused = false;
    if (ride->kind == KIND_TRAINING)
        race_client_pause(ride->client, paused);
}

void ride_change_workout(Ride *ride, WorkoutChange change)
{
    Coach *coach = &ride->coach;
    if (!coach->has_workout ||
        (coach->is_shared && (change == WORKOUT_SKIP || change == WORKOUT_REST)))
        return;
    if (change == WORKOUT_SKIP)
        player_skip(&coach->player, coach->time_s);
    else if (change == WORKOUT_REST)
        player_rest(&coach->player, coach->time_s);
    else if (change == WORKOUT_TOGGLE_ERG)
        coach->follows_road = !coach->follows_road;
    else
        player_change_intensity(&coach->player, change == WORKOUT_HARDER ? 1 : -1);
    coach_catch_up(coach);
}

void ride_leave(Ride *ride)
{
    race_client_leave(ride->client);
}

/* ---- The view ---- */

static RidePhase phase_of(const RaceClientStatus *status, bool saved)
{
    /* The end is held back for the moment that the file takes, so that it comes with its path. */
    if (status->stage >= CLIENT_OVER && saved)
        return status->stage == CLIENT_OVER ? RIDE_OVER : RIDE_FAILED;
    if (status->has_outcome && saved && (status->course || status->stage == CLIENT_FOLLOWING))
        return RIDE_FINISHED;
    if (!status->course)
        return status->pen_opens_ms ? RIDE_WAITING : RIDE_JOINING;
    if (status->phase == PHASE_PEN)
        return RIDE_PEN;
    return status->phase == PHASE_PAUSED ? RIDE_PAUSED : RIDE_RACING;
}

RaceStory ride_story(const Ride *ride)
{
    return race_story_of(recorder_contents(ride->recorder)->records, ride->race_records,
                         &ride->view.body);
}

Link *ride_link(const Ride *ride)
{
    return ride->link;
}

void ride_record_cool_down(Ride *ride, bool is_on)
{
    ride->records_cool_down = is_on;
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

static RideNumbers numbers_of(const RaceClientStatus *status, const Ride *ride)
{
    RideNumbers numbers = {0};
    if (status->course) {
        numbers = ride_numbers_of(&status->you, status->course, &status->event, status->time_s);
        numbers.braking = status->has_outcome ? BRAKING_NONE : status->braking;
        numbers.position = status->phase == PHASE_PEN || !format_is_scored(status->event.format)
                               ? 0
                               : status->position;
        numbers.draft_pct = status->has_outcome ? 0 : status->draft_pct;
        numbers.spare_w = status->has_outcome ? 0 : status->spare_w;
        numbers.intent = status->intent;
        numbers.situation = status->situation;
        numbers.wheel = status->wheel;
        numbers.line_place = status->line_place;
        numbers.reserve_pct = status->reserve_pct;
        numbers.headwind_mps = status->headwind_mps;
    }
    numbers.power_w = ride->reading.power_w;
    numbers.power_is_estimated = ride->reading.estimated;
    numbers.cadence_rpm = ride->reading.cadence_rpm;
    numbers.heart_rate_bpm = ride->reading.heart_rate_bpm;
    numbers.avg_power_w = recorder_average_power_w(ride->recorder);
    return numbers;
}

static void ride_on(Ride *ride, RaceClientStatus *status, const SensorReading *reading,
                    int64_t now_ms)
{
    if (!status->course || !ride->cool_down.has_begun)
        return;
    cool_down_show(&ride->cool_down, now_ms, &status->you);
    status->you.cadence_rpm = reading->cadence_rpm;
    status->you.effort_wkg = reading->power_w / ride->view.body.mass_kg;
    for (int i = 0; i < ride->lists.rider_count; i++)
        if (ride->lists.riders[i].number == status->you.number)
            ride->lists.riders[i] = status->you;
}

const FieldRider *ride_find_rider(const RideView *view, RiderNumber number)
{
    for (const FieldRider *rider = view->riders; rider < view->riders + view->rider_count; rider++)
        if (rider->number == number)
            return rider;
    for (int i = 0; i < view->mate_count; i++)
        if (view->mates[i].number == number)
            return &view->mates[i];
    return NULL;
}

static void show_lists(RideView *view, const RaceLists *lists, const RaceClientStatus *status)
{
    view->riders = lists->riders;
    view->rider_count = lists->rider_count;
    view->mates = lists->mates;
    view->mate_count = lists->mate_count;
    view->passings = &lists->passings;
    view->thoughts = &lists->thoughts;
    view->chat = &lists->chat;
    view->you = ride_find_rider(view, status->you.number);

    view->results = lists->results;
    view->result_count = lists->result_count;
    view->teams = lists->teams;
    view->team_count = lists->team_count;
    view->results_final = status->results_final;
    view->your_result = NULL;
    for (int i = 0; status->has_outcome && i < view->result_count; i++)
        if (view->results[i].rider == status->outcome.rider &&
            strcmp(view->results[i].name, status->outcome.name) == 0)
            view->your_result = &view->results[i];
}

static void show_workout(Ride *ride, double time_s)
{
    const Coach *coach = &ride->coach;
    Player *shown = &ride->shown_player;
    RideView *view = &ride->view;
    if (shown->version != coach->player.version) {
        player_free(shown);
        *shown = coach->player;
        shown->workout = workout_copy(&coach->player.workout);
    }
    shown->index = coach->player.index;
    shown->step_start_s = coach->player.step_start_s;
    shown->step_start_m = coach->player.step_start_m;
    shown->distance_m = coach->player.distance_m;
    view->paused_by_itself = coach->has_paused;
    view->follows_road = coach->follows_road;
    view->tested_ftp_w = coach->tested_ftp_w;
    time_s = greater(time_s, coach->time_s);
    if (!coach->has_workout)
        return;
    view->player = shown;
    view->step = coach_moment(coach, shown, time_s);
    view->numbers.remaining_s = view->step.left_s;
}

static void show_ghost(Ride *ride, bool from_trainer)
{
    RideView *view = &ride->view;
    const Ghost *ghost = &ride->ghost;
    if (!view->course || ride->kind != KIND_TRAINING || view->event.minutes || view->event.from_s)
        return;
    if (!ride->looked_for_ghost)
        ride->ghost =
            ghost_load(ride->profile, ghost_key(view->course, view->event.laps, from_trainer));
    ride->looked_for_ghost = true;
    if (!ghost->count)
        return;
    double distance_m = ghost_distance_m(ghost, view->race_time_s);
    view->ghost = (GhostView){ghost->time_s, distance_m,
                              distance_m - ghost_distance_m(ghost, view->race_time_s - 1),
                              ghost_time_s(ghost, view->numbers.distance_m) - view->race_time_s};
}

const RideView *ride_view(Ride *ride, int64_t now_ms)
{
    RaceClientStatus status = race_client_status(ride->client, now_ms, &ride->lists);
    if (status.moved_to_event && ride->saved && !ride->is_stopped) {
        follow_move(ride, &status);
        status = race_client_status(ride->client, now_ms, &ride->lists);
    }
    LinkStatus link = link_status(ride->link);

    RideView *view = &ride->view;
    view->kind = ride->kind;
    view->phase = phase_of(&status, ride->saved);
    view->error = status.error;
    view->link_state = link.state;
    view->silent_s = status.server_time_s - status.time_s;
    view->is_held_up = ride->kind != KIND_TRAINING && view->phase == RIDE_RACING &&
                       view->silent_s > HELD_UP_AFTER_S * link.time_scale;
    view->can_pause =
        ride->kind == KIND_TRAINING && (view->phase == RIDE_RACING || view->phase == RIDE_PAUSED);
    view->body = ride_body(ride, &link);
    view->event = status.event;
    view->pen_opens_in_s = greater(0, (double)(status.pen_opens_ms - now_ms) / 1000);
    view->countdown_s = view->phase <= RIDE_PEN || view->phase == RIDE_PAUSED
                            ? greater(0, (double)(status.gun_ms - now_ms) / 1000)
                            : 0;
    view->wait_s = status.wait_s;
    view->board = status.board;
    view->course = status.course;
    view->race_time_s = status.time_s;
    ride_on(ride, &status, &ride->reading, now_ms);
    view->numbers = numbers_of(&status, ride);
    show_lists(view, &ride->lists, &status);
    show_workout(ride, status.time_s);
    show_ghost(ride, ride->reading.from_trainer);
    view->summary = ride->saved && ride->summary.duration_s > 0 ? &ride->summary : NULL;
    text_copy(view->fit_path, sizeof view->fit_path, view->summary ? view->summary->fit_path : "");
    view->saves = ride->saves;
    view->beaten_s = ride->beaten_s;
    view->fit_error = ride->fit_error;
    return view;
}
