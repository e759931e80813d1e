/* The answer to a rider who comes into a race. It lists the whole field, so most of a large event's
 * is packed once for many riders. */
#pragma once

#include "server/api/call.h"

void entry_reply_write(Call *call, const LiveView *live, const Event *event);
/* Drops what is kept for a race, or with 0, for all. */
void entry_replies_forget(Api *api, RaceId race);
