/* Decides what to write to an FTMS control point, and when: ask for control, start, then the
 * newest road, with one command in flight. It reads no clock and does no I/O. */
#pragma once

#include "client/sensors/ftms.h"

enum {
    CONTROL_REPLY_TIMEOUT_MS = 2000,
    CONTROL_PACE_MS = 500,   /* between two roads */
    CONTROL_RETRY_MS = 2000, /* after a refusal */
};

typedef enum {
    CONTROL_FINE,
    CONTROL_DENIED,      /* another program has the trainer */
    CONTROL_UNSUPPORTED, /* it has no slope simulation */
    CONTROL_FAILING,     /* roads are rejected or go unanswered, time after time */
} ControlTrouble;

typedef struct {
    FtmsOp step;                      /* what is to be sent next */
    FtmsCommand wanted, sent, in_use; /* in_use is empty unless the trainer has confirmed it */
    bool in_flight, leaving, gave_up;
    int64_t sent_ms, next_road_ms, retry_ms;
    int failures; /* of roads, in a row */
    ControlTrouble trouble;
} Control;

/* Wants a flat road. */
Control control_make(void);
/* For a new connection: only the wanted road is remembered. */
void control_restart(Control *control);
void control_set_road(Control *control, SensorRoad road);
/* From now on only a flat road is wanted, and without delay. */
void control_leave(Control *control);
/* After control_leave: the trainer is flat, or has refused to be. */
bool control_has_left(const Control *control);

/* True if `out` is to be written now. Call it regularly, since it also notices timeouts. */
bool control_next(Control *control, int64_t now_ms, FtmsCommand *out);
void control_take_reply(Control *control, FtmsReply reply, int64_t now_ms);
/* The last command did not reach the control point. */
void control_write_failed(Control *control, int64_t now_ms);
/* The trainer says that we no longer have control. */
void control_revoked(Control *control);
