/* A ride, put together for whoever shows it. */
#include "client/ride/ride_state.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#include <string.h>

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
    view->passings = &lists->passings;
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

static void show_workout(Ride *ride, double time_s)
{
    const Coach *coach = &ride->coach;
    Player *shown = &ride->shown_player;
    RideView *view = &ride->view;
    pthread_mutex_lock(&ride->lock);
    if (shown->version != coach->player.version) {
        player_free(shown);
        *shown = coach->player;
        shown->workout = workout_copy(&coach->player.workout);
    }
    shown->index = coach->player.index;
    shown->step_start_s = coach->player.step_start_s;
    view->paused_by_itself = coach->has_paused;
    view->follows_road = coach->follows_road;
    view->tested_ftp_w = coach->tested_ftp_w;
    time_s = greater(time_s, coach->time_s);
    pthread_mutex_unlock(&ride->lock);
    if (!coach->has_workout)
        return;
    view->player = shown;
    view->step = player_moment(shown, time_s);
    view->numbers.remaining_s = view->step.left_s;
}

static void show_ghost(Ride *ride, bool from_trainer)
{
    RideView *view = &ride->view;
    const Ghost *ghost = &ride->ghost;
    if (!view->course || ride->kind != KIND_TRAINING || view->event.minutes)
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

const RideView *ride_view(Ride *ride)
{
    pthread_mutex_lock(&ride->lock);
    Report report = ride->shared;
    pthread_mutex_unlock(&ride->lock);
    EntrantStatus status = entrant_status(ride->entrant, &ride->lists);
    LinkStatus link = link_status(ride->link);
    int64_t now_ms = clock_monotonic_ms();

    RideView *view = &ride->view;
    view->kind = ride->kind;
    view->phase = phase_of(&status, report.saved);
    view->error = status.error;
    view->link_state = link.state;
    view->silent_s = status.server_time_s - status.time_s;
    view->can_pause =
        ride->kind == KIND_TRAINING && (view->phase == RIDE_RACING || view->phase == RIDE_PAUSED);
    view->body = ride_body(ride, &link);
    view->event = status.event;
    view->pen_opens_in_s = greater(0, (double)(status.pen_opens_ms - now_ms) / 1000);
    view->countdown_s = view->phase <= RIDE_PEN || view->phase == RIDE_PAUSED
                            ? greater(0, (double)(status.gun_ms - now_ms) / 1000)
                            : 0;
    view->wait_s = status.wait_s;
    view->course = status.course;
    view->race_time_s = status.time_s;
    ride_on(ride, &status, &report.reading, now_ms);
    view->numbers = numbers_of(&status, &report);
    show_lists(view, &ride->lists, &status);
    show_workout(ride, status.time_s);
    show_ghost(ride, report.reading.from_trainer);
    view->summary = report.saved && ride->summary.duration_s > 0 ? &ride->summary : NULL;
    text_copy(view->fit_path, sizeof view->fit_path, view->summary ? view->summary->fit_path : "");
    view->beaten_s = report.beaten_s;
    view->fit_error = report.fit_error;
    return view;
}
