/* Decides what to write to a trainer, and when: the opening, then the newest demand, with one
 * command in flight. It reads no clock and does no I/O.
 *
 * FTMS has no field for weight, so there the slope is scaled from 75 kg to the rider's. A new road
 * goes out at most twice a second. */
#pragma once

#include "client/protocols/dialect.h"

enum {
    CONTROL_REPLY_TIMEOUT_MS = 2000,
    CONTROL_PACE_MS = 500,     /* between two demands */
    CONTROL_RETRY_MS = 2000,   /* after a refusal */
    CONTROL_REFRESH_MS = 5000, /* FE-C never says that a trainer has forgotten its orders */
};

typedef enum {
    CONTROL_FINE,
    CONTROL_DENIED,      /* another program has the trainer */
    CONTROL_UNSUPPORTED, /* it takes neither slopes nor levels */
    CONTROL_FAILING,     /* orders are rejected or go unanswered, time after time */
} ControlTrouble;

typedef enum { SENT_NOTHING, SENT_OPENING, SENT_ORDER, SENT_ERRAND } SentKind;

/* All zero wants a flat road, and has no trainer. */
typedef struct {
    Dialect dialect;
    Demand demand;
    int opened; /* how many of the opening commands are behind us */
    /* A round sends what differs between these. in_use is empty unless the trainer confirmed it. */
    TrainerCommand round[DIALECT_ORDERS], in_use[DIALECT_ORDERS];
    bool in_round;
    TrainerCommand errand; /* goes out once, before the next order */
    bool held;             /* no orders, while it calibrates */
    uint8_t checked_op;    /* FE-C: the last kind of order whose fate was asked for */

    TrainerCommand sent;
    SentKind in_flight;
    int sent_order;
    bool revoked_in_flight, leaving, gave_up;
    int64_t sent_ms, next_round_ms, retry_ms;
    int failures; /* of orders, in a row */
    ControlTrouble trouble;
} Control;

/* For a new connection: only the demand is remembered. */
void control_restart(Control *control, Protocol protocol);
void control_set_demand(Control *control, Demand demand);
/* From now on only a flat road is wanted, and without delay. */
void control_leave(Control *control);
/* After control_leave: the trainer is flat, or has refused to be. */
bool control_has_left(const Control *control);

/* True if `out` is to be written now. Call it regularly, since it also notices timeouts. */
bool control_next(Control *control, int64_t now_ms, TrainerCommand *out);
/* Ignored unless the command in flight begins with `op`. */
void control_take_reply(Control *control, uint8_t op, CommandResult result, int64_t now_ms);
/* The last command did or did not reach the trainer. Only FTMS has more to say than that. */
void control_written(Control *control, bool arrived, int64_t now_ms);
/* The trainer has lost our orders, or says that we no longer have control: begin again. */
void control_revoked(Control *control);
