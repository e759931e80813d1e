/* Whole lines only, so that a log file reads as well as a terminal. */
#include "client/cli/progress.h"

#include "client/platform/loop.h"
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#include <math.h>

enum { LINE_EVERY_MS = 10000 };

static void report_outcome(const RideView *view)
{
    const Result *you = view->your_result;
    char time[CLOCK_TEXT_SIZE];
    if (you->status == RESULT_FINISHED)
        log_info("you finished in place %d, in %s; waiting for the others", you->position,
                 clock_format_duration(time, you->time_s, 2));
    else
        log_info("you are out of the race (%s); waiting for the others",
                 result_status_name(you->status));
}

static void report_phase(const RideView *view, RidePhase before)
{
    char start[CLOCK_TEXT_SIZE], pen[CLOCK_TEXT_SIZE], length[EVENT_LENGTH_SIZE];
    listing_event_length(length, &view->event);
    clock_format_duration(start, ceil(view->countdown_s), 0);
    if (view->phase == RIDE_WAITING)
        log_info("entered %s; the pen opens in %s, and the race starts in %s", view->event.name,
                 clock_format_duration(pen, ceil(view->pen_opens_in_s), 0), start);
    else if (view->phase == RIDE_PEN)
        log_info("in the pen for %s on %s; the start is in %s", length, view->course->name, start);
    else if (view->phase == RIDE_PAUSED && view->kind == KIND_EVENT)
        log_info("the server is back; the race goes on in %s", start);
    else if (view->phase == RIDE_PAUSED || before == RIDE_PAUSED)
        log_info("%s", view->phase == RIDE_PAUSED ? "paused; pedal to go on" : "riding on");
    else if (view->phase == RIDE_RACING && view->wait_s > 0)
        log_info("racing; your own start is in %s",
                 clock_format_duration(start, ceil(view->wait_s), 0));
    else if (view->phase == RIDE_RACING && before == RIDE_PEN)
        log_info("racing in a field of %d", view->rider_count);
    else if (view->phase == RIDE_RACING)
        log_info("racing, %.1f km into a race of %s", view->numbers.distance_m / 1000, length);
    else if (view->phase == RIDE_FINISHED && view->your_result && !view->event.company)
        report_outcome(view);
}

static void report_numbers(const RideView *view)
{
    const RideNumbers *numbers = &view->numbers;
    char time[CLOCK_TEXT_SIZE], left[CLOCK_TEXT_SIZE];
    if (view->player || view->event.company) {
        text_format(left, sizeof left, "  target %.0f W", view->step.target_w);
        log_info("%s  %.1f km  %.0f W%s", clock_format_duration(time, view->race_time_s, 0),
                 numbers->distance_m / 1000, numbers->power_w, view->step.target_w > 0 ? left : "");
        return;
    }
    if (view->event.minutes)
        clock_format_duration(left, ceil(numbers->remaining_s), 0);
    else
        text_format(left, sizeof left, "%.1f km", numbers->remaining_m / 1000);
    log_info("%s  %s to go  place %d of %d  %.0f W  %.1f km/h  %+.1f%%",
             clock_format_duration(time, view->race_time_s, 0), left, numbers->position,
             view->rider_count, numbers->power_w, numbers->speed_mps * KMH_PER_MPS,
             numbers->grade * 100);
}

static void report_chat(Progress *progress, const Chat *chat)
{
    for (int age = (int)lesser(chat->lines_heard - progress->lines_heard, CHAT_LINES); age-- > 0;)
        log_info("%s%s%s", chat->lines[age].name, chat->lines[age].name[0] ? ": " : "",
                 chat->lines[age].text);
    progress->lines_heard = chat->lines_heard;
}

static void report_sensors(void *context)
{
    Progress *progress = context;
    const SensorsStatus *sensors = &progress->sensors;
    bool troubled = sensors->needs_attention && sensors->state != SENSORS_CONNECTING;
    if (troubled && (!progress->sensors_troubled || sensors->state != progress->sensors_state))
        log_warning("%s", sensors->sentence);
    else if (!troubled && progress->sensors_troubled)
        log_info("%s", sensors->sentence);
    if (sensors->gaps > progress->gaps)
        log_info("gap %d in the watts is over; %.1f s of the %d s allowance have been used",
                 sensors->gaps, sensors->bridged_s, CREDIT_ALLOWANCE_MS / 1000);
    progress->gaps = sensors->gaps;
    progress->sensors_troubled = troubled;
    progress->sensors_state = sensors->state;
}

static void report_ride(void *context)
{
    Progress *progress = context;
    const RideView *view = progress->view;
    report_sensors(progress);
    report_chat(progress, view->chat);

    bool link_lost = view->link_state == LINK_RECONNECTING;
    if (link_lost && !progress->link_lost)
        log_warning("the link to the server is down; keep pedalling while it reconnects");
    else if (progress->link_lost && view->link_state == LINK_UP)
        log_info("the link is back");
    progress->link_lost = link_lost;

    int64_t now_ms = loop_now_ms();
    if (view->phase != progress->phase) {
        report_phase(view, progress->phase);
        progress->phase = view->phase;
        progress->line_ms = now_ms;
    } else if (view->phase == RIDE_RACING && !link_lost &&
               now_ms - progress->line_ms >= LINE_EVERY_MS) {
        report_numbers(view);
        progress->line_ms = now_ms;
    }
}

void progress_report(Progress *progress, const RideView *view, SensorsStatus sensors)
{
    progress->view = view;
    progress->sensors = sensors;
    loop_meanwhile(view ? report_ride : report_sensors, progress); /* a terminal may be stopped */
}
