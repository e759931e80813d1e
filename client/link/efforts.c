#include "client/link/efforts.h"

#include "client/link/wire_link.h"

/* Sending may have failed this long before receiving did. */
enum { DOUBTED_MS = 1000 };

void effort_log_add(EffortLog *log, Effort effort)
{
    log->efforts[log->count++ % EFFORTS_KEPT] = effort;
}

Effort effort_log_newest(const EffortLog *log)
{
    return log->count ? log->efforts[(log->count - 1) % EFFORTS_KEPT] : (Effort){0};
}

static Wire__Input input_of(Effort effort)
{
    Wire__Input input = WIRE__INPUT__INIT;
    input.power_w = effort.power_w;
    input.cadence_rpm = effort.cadence_rpm;
    input.heart_rate_bpm = effort.heart_rate_bpm;
    input.from_trainer = effort.from_trainer;
    input.estimated_power = effort.estimated;
    input.sensor_is_silent = effort.sensor_is_silent;
    input.target_w = effort.target_w;
    input.end_s = effort.end_s;
    input.nudge = effort.nudge;
    input.intent = (Wire__Intent)effort.intent;
    input.held_ms = effort.held_ms;
    input.held_w = effort.held_w;
    input.measured_ms = (uint32_t)effort.measured_ms ? (uint32_t)effort.measured_ms : 1;
    return input;
}

void effort_send(Link *link, Effort effort)
{
    Wire__Input input = input_of(effort);
    link_send_input(link, &input);
}

void effort_log_repeat(const EffortLog *log, Link *link, int64_t heard_ms)
{
    unsigned oldest = log->count > EFFORTS_KEPT ? log->count - EFFORTS_KEPT : 0;
    if (log->efforts[oldest % EFFORTS_KEPT].measured_ms > heard_ms)
        return;
    for (unsigned i = oldest; i < log->count; i++) {
        Effort effort = log->efforts[i % EFFORTS_KEPT];
        effort.nudge = 0;
        effort.intent = INTENT_NONE;
        Wire__Input input = input_of(effort);
        if (effort.measured_ms > heard_ms - DOUBTED_MS)
            link_send_input_now(link, &input);
    }
}
