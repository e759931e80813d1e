/* Trainers misreport what they can do, so every command is tried, and only the answers count. */
#include "client/devices/control.h"

#include "client/protocols/fec.h"

#include <string.h>

enum { FAILURES_WORTH_TELLING = 2, MAIN = DIALECT_ORDERS - 1 };

void control_restart(Control *control, Protocol protocol)
{
    *control = (Control){
        .dialect.protocol = protocol, .demand = control->demand, .leaving = control->leaving};
}

void control_set_demand(Control *control, Demand demand)
{
    if (!control->leaving)
        control->demand = demand;
}

void control_leave(Control *control)
{
    control_set_demand(control, (Demand){.mass_kg = control->demand.mass_kg});
    control->leaving = true;
    control->held = control->in_round = false;
    control->errand = (TrainerCommand){0};
    control->next_round_ms = control->retry_ms = 0;
}

/* The first order that the trainer lacks, or DIALECT_ORDERS. */
static int first_due(const Control *control, const TrainerCommand *orders)
{
    int order = 0;
    while (order < DIALECT_ORDERS &&
           (!orders[order].size ||
            memcmp(&orders[order], &control->in_use[order], sizeof *orders) == 0))
        order++;
    return order;
}

bool control_has_left(const Control *control)
{
    TrainerCommand orders[DIALECT_ORDERS];
    dialect_orders(&control->dialect, &control->demand, orders);
    return control->leaving && (control->gave_up || first_due(control, orders) == DIALECT_ORDERS);
}

void control_revoked(Control *control)
{
    control->opened = 0;
    control->in_round = false;
    control->revoked_in_flight = true;
    memset(control->in_use, 0, sizeof control->in_use);
}

static void settle_opening(Control *control, CommandResult result, int64_t now_ms)
{
    /* Some trainers need no permission, and ignore the request or call it unsupported. One that is
     * running already may refuse to start. */
    bool refused = control->opened == 0 && result > COMMAND_UNSUPPORTED;
    if (!refused) {
        control->opened += !control->revoked_in_flight;
        return;
    }
    control->trouble = CONTROL_DENIED;
    control->retry_ms = now_ms + CONTROL_RETRY_MS;
    control->gave_up = control->leaving;
}

static void confirm_order(Control *control)
{
    if (!control->revoked_in_flight)
        control->in_use[control->sent_order] = control->sent;
    if (control->sent_order != MAIN)
        return;
    control->failures = 0;
    control->trouble = CONTROL_FINE;
    uint8_t op = control->sent.bytes[0];
    if (control->dialect.protocol == PROTOCOL_FEC && control->checked_op != op &&
        !control->leaving && !control->errand.size) {
        control->checked_op = op;
        control->errand = fec_encode_request(FEC_COMMAND_STATUS);
    }
}

static void settle_order(Control *control, CommandResult result, int64_t now_ms)
{
    if (result == COMMAND_DONE) {
        confirm_order(control);
        return;
    }
    control->in_round = false;
    if (dialect_adapt(&control->dialect, control->sent.bytes[0], result))
        return;
    if (result == COMMAND_NOT_PERMITTED)
        control_revoked(control);
    /* A single failure is routine, and is tried again at the usual pace. */
    if (control->failures < FAILURES_WORTH_TELLING)
        control->failures++;
    if (control->failures < FAILURES_WORTH_TELLING && result != COMMAND_UNSUPPORTED)
        return;
    control->trouble = result == COMMAND_UNSUPPORTED     ? CONTROL_UNSUPPORTED
                       : result == COMMAND_NOT_PERMITTED ? CONTROL_DENIED
                                                         : CONTROL_FAILING;
    if (result != COMMAND_UNANSWERED) /* it may obey without answering */
        control->retry_ms = now_ms + CONTROL_RETRY_MS;
    control->gave_up = control->leaving;
}

static void settle(Control *control, CommandResult result, int64_t now_ms)
{
    SentKind kind = control->in_flight;
    control->in_flight = SENT_NOTHING;
    if (kind == SENT_OPENING)
        settle_opening(control, result, now_ms);
    else if (kind == SENT_ORDER)
        settle_order(control, result, now_ms);
}

void control_take_reply(Control *control, uint8_t op, CommandResult result, int64_t now_ms)
{
    if (op == control->sent.bytes[0])
        settle(control, result, now_ms);
}

void control_written(Control *control, bool arrived, int64_t now_ms)
{
    if (!arrived || control->dialect.protocol != PROTOCOL_FTMS)
        settle(control, arrived ? COMMAND_DONE : COMMAND_FAILED, now_ms);
}

static void begin_round(Control *control, int64_t now_ms)
{
    dialect_orders(&control->dialect, &control->demand, control->round);
    bool is_stale = control->dialect.protocol == PROTOCOL_FEC && !control->leaving &&
                    now_ms - control->sent_ms >= CONTROL_REFRESH_MS;
    /* An order that this mode does without has to be given again for the next. */
    for (int order = 0; order < DIALECT_ORDERS; order++)
        if (!control->round[order].size || (is_stale && order == MAIN))
            control->in_use[order] = (TrainerCommand){0};
    control->in_round = first_due(control, control->round) < DIALECT_ORDERS;
    if (control->in_round)
        control->next_round_ms = now_ms + CONTROL_PACE_MS;
}

static bool next_order(Control *control, int64_t now_ms)
{
    control->in_round = control->in_round && first_due(control, control->round) < DIALECT_ORDERS;
    if (!control->in_round && now_ms >= control->next_round_ms)
        begin_round(control, now_ms);
    if (!control->in_round)
        return false;
    control->sent_order = first_due(control, control->round);
    control->sent = control->round[control->sent_order];
    /* Unknown until it answers; and any order may change the mode that the last one selected. */
    control->in_use[control->sent_order] = control->in_use[MAIN] = (TrainerCommand){0};
    return true;
}

bool control_next(Control *control, int64_t now_ms, TrainerCommand *out)
{
    if (control->in_flight && now_ms - control->sent_ms >= CONTROL_REPLY_TIMEOUT_MS)
        settle(control, COMMAND_UNANSWERED, now_ms);
    if (control->in_flight || now_ms < control->retry_ms)
        return false;
    TrainerCommand opening = dialect_opening(&control->dialect, control->opened);
    if (opening.size) {
        control->sent = opening;
        control->in_flight = SENT_OPENING;
    } else if (control->errand.size) {
        control->sent = control->errand;
        control->errand = (TrainerCommand){0};
        control->in_flight = SENT_ERRAND;
    } else if (!control->held && next_order(control, now_ms)) {
        control->in_flight = SENT_ORDER;
    } else {
        return false;
    }
    control->revoked_in_flight = false;
    control->sent_ms = now_ms;
    *out = control->sent;
    return true;
}
