/* Visitors: WebSockets that watch races with no login. Anybody can open thousands, and a course or
 * a replay is large, so they share limits that keep the club's loop and the network free for
 * riders. */
#pragma once

#include "server/api/call.h"

/* Whether this request may be made with no login. */
bool visitor_may_ask(const Call *call);
bool visitor_check_room_to_wait(const Call *call, Error *err);
bool visitor_check_room_to_watch(const Call *call, Error *err);
/* The `wait` step of a metered request. */
TaskStep visitor_take_turn;
/* Counts the reply, whose size was not known when it got its turn. */
void visitor_count_reply(const Call *call);
