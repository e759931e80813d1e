/* The conversation with a control point. Trainers misreport what they can do, so every command
 * is tried, and only the answers count. */
#include "client/sensors/control.h"

#include <string.h>

enum { NO_ANSWER = -1, FAILURES_WORTH_TELLING = 2 };

Control control_make(void)
{
    return (Control){.step = FTMS_REQUEST_CONTROL, .wanted = ftms_encode_road((SensorRoad){0})};
}

void control_restart(Control *control)
{
    *control = (Control){
        .step = FTMS_REQUEST_CONTROL, .wanted = control->wanted, .leaving = control->leaving};
}

void control_set_road(Control *control, SensorRoad road)
{
    if (!control->leaving)
        control->wanted = ftms_encode_road(road);
}

void control_leave(Control *control)
{
    control_set_road(control, (SensorRoad){0});
    control->leaving = true;
    control->next_road_ms = control->retry_ms = 0;
}

static bool road_is_in_use(const Control *control)
{
    return memcmp(&control->wanted, &control->in_use, sizeof control->wanted) == 0;
}

bool control_has_left(const Control *control)
{
    return control->leaving && (control->gave_up || road_is_in_use(control));
}

void control_revoked(Control *control)
{
    control->step = FTMS_REQUEST_CONTROL;
    control->in_use = (FtmsCommand){0};
}

static void settle_request(Control *control, int result, int64_t now_ms)
{
    /* Some trainers need no permission, and ignore the request or call it unsupported. */
    if (result == FTMS_SUCCESS || result == FTMS_UNSUPPORTED || result == NO_ANSWER) {
        control->step = FTMS_START;
        return;
    }
    control->trouble = CONTROL_DENIED;
    control->retry_ms = now_ms + CONTROL_RETRY_MS;
    control->gave_up = control->leaving;
}

static void settle_road(Control *control, int result, int64_t now_ms)
{
    if (result == FTMS_SUCCESS) {
        if (control->step == FTMS_SIMULATE) /* not revoked meanwhile */
            control->in_use = control->sent;
        control->failures = 0;
        control->trouble = CONTROL_FINE;
        return;
    }
    if (result == FTMS_NOT_PERMITTED)
        control_revoked(control);
    /* A single failure is routine, and is tried again at the usual pace. */
    if (control->failures < FAILURES_WORTH_TELLING)
        control->failures++;
    if (control->failures < FAILURES_WORTH_TELLING && result != FTMS_UNSUPPORTED)
        return;
    control->trouble = result == FTMS_UNSUPPORTED     ? CONTROL_UNSUPPORTED
                       : result == FTMS_NOT_PERMITTED ? CONTROL_DENIED
                                                      : CONTROL_FAILING;
    if (result != NO_ANSWER) /* it may be obeying mutely, and has been waited for already */
        control->retry_ms = now_ms + CONTROL_RETRY_MS;
    control->gave_up = control->leaving;
}

static void settle(Control *control, int result, int64_t now_ms)
{
    control->in_flight = false;
    if (control->sent.bytes[0] == FTMS_REQUEST_CONTROL)
        settle_request(control, result, now_ms);
    else if (control->sent.bytes[0] == FTMS_SIMULATE)
        settle_road(control, result, now_ms);
    else if (control->step == FTMS_START) /* one that is running already may refuse to start */
        control->step = FTMS_SIMULATE;
}

void control_take_reply(Control *control, FtmsReply reply, int64_t now_ms)
{
    if (control->in_flight && reply.op == control->sent.bytes[0])
        settle(control, reply.result, now_ms);
}

void control_write_failed(Control *control, int64_t now_ms)
{
    if (control->in_flight)
        settle(control, FTMS_FAILED, now_ms);
}

bool control_next(Control *control, int64_t now_ms, FtmsCommand *out)
{
    if (control->in_flight && now_ms - control->sent_ms >= CONTROL_REPLY_TIMEOUT_MS)
        settle(control, NO_ANSWER, now_ms);
    if (control->in_flight || now_ms < control->retry_ms)
        return false;
    if (control->step == FTMS_SIMULATE) {
        if (road_is_in_use(control) || now_ms < control->next_road_ms)
            return false;
        control->sent = control->wanted;
        control->in_use = (FtmsCommand){0}; /* unknown until it answers */
        control->next_road_ms = now_ms + CONTROL_PACE_MS;
    } else {
        control->sent = ftms_encode_op(control->step);
    }
    control->in_flight = true;
    control->sent_ms = now_ms;
    *out = control->sent;
    return true;
}
