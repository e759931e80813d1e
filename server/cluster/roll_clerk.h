/* On the club's loop: posts the roll of each race at hand whenever it has changed. */
#pragma once

#include "server/api/api.h"
#include "server/cluster/dispatch.h"

typedef struct RollClerk RollClerk;

RollClerk *roll_clerk_start(uv_loop_t *loop, Club *club, Api *api, Dispatch *dispatch);
/* The memory goes when the loop next runs. */
void roll_clerk_stop(RollClerk *clerk);
