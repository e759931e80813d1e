#include "server/race/runner.h"

#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/event/rules.h"
#include "server/race/runner_race.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <uv.h>

/* ---- The 60 Hz timer ---- */

/* A 60 Hz beat that cannot drift, because the kernel counts the periods. libuv's own timers
 * have whole milliseconds and run at 58 or 62 Hz. Linux only. */

enum { PERIOD_NS = (1000000000 + TICK_HZ / 2) / TICK_HZ };

/* A descriptor that is readable when a period has passed, or -1. */
static int beat_open(void)
{
    return timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
}

static void beat_run(int beat, bool running)
{
    struct timespec period = {.tv_nsec = running ? PERIOD_NS : 0};
    timerfd_settime(beat, 0, &(struct itimerspec){period, period}, NULL);
}

/* The periods since the last call. */
static int beat_take(int beat)
{
    uint64_t periods;
    return read(beat, &periods, sizeof periods) == sizeof periods ? (int)periods : 0;
}

/* How long ago the last period ended. */
static int64_t beat_age_ns(int beat)
{
    struct itimerspec timer = {0};
    timerfd_gettime(beat, &timer);
    return PERIOD_NS - timer.it_value.tv_nsec;
}

/* ---- The threads ---- */

enum {
    INPUTS_MAX = 65536,
    /* Of each 16.7 ms, what ticks beyond real time may use. */
    EXTRA_TICKS_BUDGET_NS = 12000000,
};

typedef struct {
    Runner *runner;
    Queue *orders, *inputs; /* RaceOrder */
    uv_thread_t thread;
    uv_loop_t loop;
    uv_async_t wake;
    uv_poll_t beat_poll;
    int beat;
    _Atomic int64_t beat_ms; /* of the last; 0 with no race, so that an idle server sleeps */
    int frame_credit;        /* a frame is due at TICK_HZ */
    RunningRace *races;
    int race_count, rider_count; /* its share of the vitals */
} RaceThread;

struct Runner {
    RunnerOptions options;
    atomic_bool stopping;
    int started_count;
    RaceThread threads[RACE_THREADS_MAX];
};

void race_report_free(RaceReport *report)
{
    if (report->kind == REPORT_LOG || report->kind == REPORT_STATE) {
        buffer_free(&report->bytes);
    } else if (report->kind == REPORT_OUTCOME) {
        buffer_free(&report->outcome->watts);
        buffer_free(&report->outcome->kept);
        free(report->outcome);
    } else if (report->kind == REPORT_FRAME) {
        free(report->frame);
    }
}

void race_reports_destroy(Queue *reports)
{
    for (RaceReport report; reports && queue_pop(reports, &report);)
        race_report_free(&report);
    queue_destroy(reports);
}

static void remove_race(RunningRace **link)
{
    RunningRace *running = *link;
    *link = running->next;
    running_race_destroy(running);
}

static Queue *reports_of(const RaceThread *thread, const RunningRace *running)
{
    return running->opened.journal ? running->opened.journal : thread->runner->options.reports;
}

static void obey(RaceThread *thread, Queue *queue, int64_t now_ms)
{
    RaceOrder order;
    for (int taken = 0; taken < INPUTS_MAX && queue_pop(queue, &order); taken++) {
        RunningRace **link = &thread->races;
        while (*link && (*link)->id != order.race)
            link = &(*link)->next;
        if (order.kind == ORDER_OPEN && *link) {
            rebuilt_race_free(&order.opening.start);
        } else if (order.kind == ORDER_OPEN) {
            *link = running_race_create(order.race, &order.opening, now_ms);
        } else if (*link && order.kind == ORDER_DISCARD) {
            running_race_close_log(*link, reports_of(thread, *link));
            remove_race(link);
        } else if (*link) {
            running_race_obey(*link, &order, now_ms);
        }
    }
}

/* In turns, so that a large or scaled race cannot starve another. Real time is always kept. */
static void step_races(RaceThread *thread, int periods)
{
    int64_t deadline_ns = clock_monotonic_ns() + EXTRA_TICKS_BUDGET_NS;
    bool stepped = true;
    for (int turn = 0; stepped && (turn < periods || clock_monotonic_ns() < deadline_ns); turn++) {
        stepped = false;
        for (RunningRace *running = thread->races; running; running = running->next)
            stepped |= running_race_step(running);
    }
}

static void publish(RaceThread *thread, int periods, int64_t now_ms)
{
    const RunnerOptions *options = &thread->runner->options;
    thread->frame_credit += periods * options->frame_hz;
    bool frames_due = thread->frame_credit >= TICK_HZ;
    thread->frame_credit %= TICK_HZ;
    for (RunningRace **link = &thread->races; *link;) {
        if (frames_due || (*link)->end_logged)
            options->frames.show(options->frames.context, running_race_frame(*link, now_ms));
        if (running_race_report(*link, reports_of(thread, *link), now_ms))
            remove_race(link);
        else
            link = &(*link)->next;
    }
}

/* So that one thread that is stuck shows, while the others go on. */
static int64_t oldest_beat_ms(const Runner *runner, int64_t now_ms)
{
    int64_t oldest_ms = now_ms;
    for (int i = 0; i < runner->options.thread_count; i++) {
        int64_t beat_ms = runner->threads[i].beat_ms;
        oldest_ms = beat_ms && beat_ms < oldest_ms ? beat_ms : oldest_ms;
    }
    return oldest_ms;
}

static void beat_while_racing(RaceThread *thread)
{
    Vitals *vitals = thread->runner->options.vitals;
    int races = 0, riders = 0;
    for (const RunningRace *running = thread->races; running; running = running->next) {
        races++;
        riders += race_rider_count(running->opened.start.race);
    }
    if ((races > 0) != (thread->race_count > 0))
        beat_run(thread->beat, races > 0);
    int64_t now_ms = clock_monotonic_ms();
    thread->beat_ms = races > 0 ? now_ms : 0;
    vitals->race_beat_ms = oldest_beat_ms(thread->runner, now_ms);
    vitals->races += races - thread->race_count;
    vitals->riders += riders - thread->rider_count;
    thread->race_count = races;
    thread->rider_count = riders;
}

static void count_ticks(Vitals *vitals, int periods, int64_t lateness_ns)
{
    if (periods == 0)
        return;
    vitals->ticks += periods;
    vitals->late_ticks += periods - 1;
    vitals->lateness_sum_ns += lateness_ns;
    int bucket = 0;
    while (bucket < LATENESS_BUCKETS && lateness_ns > INT64_C(1000) * LATENESS_FINEST_US << bucket)
        bucket++;
    if (bucket < LATENESS_BUCKETS)
        vitals->lateness[bucket]++;
}

static void on_beat(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    RaceThread *thread = poll->loop->data;
    const RunnerOptions *options = &thread->runner->options;
    int periods = beat_take(thread->beat);
    count_ticks(options->vitals, periods, beat_age_ns(thread->beat));
    periods = periods < TICK_HZ ? periods : TICK_HZ;
    int64_t began_ns = clock_monotonic_ns(), now_ms = clock_monotonic_ms();
    obey(thread, thread->orders, now_ms);
    obey(thread, thread->inputs, now_ms);
    for (RunningRace *running = thread->races; running; running = running->next) {
        running_race_notice_silence(running, options->silence_ms, now_ms);
        running_race_owe(running, periods, options->time_scale, now_ms);
    }
    step_races(thread, periods);
    publish(thread, periods, now_ms);
    options->vitals->tick_work_ns += clock_monotonic_ns() - began_ns;
    beat_while_racing(thread);
}

static void on_wake(uv_async_t *wake)
{
    RaceThread *thread = wake->loop->data;
    obey(thread, thread->orders, clock_monotonic_ms());
    beat_while_racing(thread);
    if (thread->runner->stopping)
        uv_stop(&thread->loop);
}

static void wake_thread(void *context)
{
    uv_async_send(&((RaceThread *)context)->wake);
}

static void run(void *context)
{
    RaceThread *thread = context;
    pthread_setname_np(pthread_self(), "race");
    thread_ask_for_slice(SLICE_SHORT_US);
    uv_run(&thread->loop, UV_RUN_DEFAULT);
    while (thread->races) {
        running_race_send_log(thread->races, reports_of(thread, thread->races));
        remove_race(&thread->races);
    }
}

static void close_loop(RaceThread *thread)
{
    uv_close((uv_handle_t *)&thread->wake, NULL);
    uv_close((uv_handle_t *)&thread->beat_poll, NULL);
    uv_run(&thread->loop, UV_RUN_DEFAULT);
    uv_loop_close(&thread->loop);
    close(thread->beat);
}

static bool start_thread(RaceThread *thread, Error *err)
{
    thread->beat = beat_open();
    if (thread->beat < 0 || uv_loop_init(&thread->loop) != 0) {
        file_error(err, "start", "the race clock");
        close(thread->beat);
        return false;
    }
    thread->loop.data = thread;
    uv_async_init(&thread->loop, &thread->wake, on_wake);
    uv_poll_init(&thread->loop, &thread->beat_poll, thread->beat);
    uv_poll_start(&thread->beat_poll, UV_READABLE, on_beat);
    if (uv_thread_create(&thread->thread, run, thread) != 0) {
        close_loop(thread);
        return error_set(err, ERR_IO, "cannot start a race thread");
    }
    queue_set_wake(thread->orders, wake_thread, thread);
    return true;
}

Runner *runner_start(const RunnerOptions *options, Error *err)
{
    Runner *runner = memory_zeroed(1, sizeof *runner);
    runner->options = *options;
    for (int i = 0; i < options->thread_count; i++)
        runner->threads[i] = (RaceThread){runner, queue_create(sizeof(RaceOrder), SIZE_MAX),
                                          queue_create(sizeof(RaceOrder), INPUTS_MAX)};
    while (runner->started_count < options->thread_count &&
           start_thread(&runner->threads[runner->started_count], err))
        runner->started_count++;
    if (runner->started_count == options->thread_count)
        return runner;
    runner_stop(runner);
    runner_destroy(runner);
    return NULL;
}

/* An event's pens share a thread, so that one's log has ended before the next one's begins. */
static RaceThread *thread_of(Runner *runner, RaceId id)
{
    uint32_t key = race_id_event(id) ? race_id_event(id) : (uint32_t)(id >> 32);
    return &runner->threads[key % runner->options.thread_count];
}

static void send_order(void *runner, const RaceOrder *order)
{
    queue_push(thread_of(runner, order->race)->orders, order);
}

static void send_input(void *runner, const RaceOrder *input)
{
    queue_push(thread_of(runner, input->race)->inputs, input);
}

OrderSink runner_orders(Runner *runner)
{
    return (OrderSink){send_order, runner};
}

OrderSink runner_inputs(Runner *runner)
{
    return (OrderSink){send_input, runner};
}

void runner_stop(Runner *runner)
{
    if (!runner)
        return;
    runner->stopping = true;
    for (int i = 0; i < runner->started_count; i++) {
        RaceThread *thread = &runner->threads[i];
        queue_set_wake(thread->orders, NULL, NULL);
        wake_thread(thread);
        uv_thread_join(&thread->thread);
        close_loop(thread);
    }
}

void runner_destroy(Runner *runner)
{
    for (int i = 0; runner && i < runner->options.thread_count; i++) {
        for (RaceOrder order; queue_pop(runner->threads[i].orders, &order);)
            if (order.kind == ORDER_OPEN)
                rebuilt_race_free(&order.opening.start);
        queue_destroy(runner->threads[i].orders);
        queue_destroy(runner->threads[i].inputs);
    }
    free(runner);
}
