/* How each ride ends.
 *
 * Somebody who is carried over the line, having had no link for more than RACE_LINK_FORGIVEN_S, may
 * have gone home. Their crossing is kept, but they have no outcome until they come back to claim it
 * as a finish, or RACE_CLAIM_S have passed and it is a DNF. */
#pragma once

#include "server/race/race_state.h"

/* After each bunch_step. */
void outcomes_judge(Race *race);
/* Without a finish. */
void outcomes_take_out(Race *race, int index, ResultStatus status);
/* For somebody who was carried, and is back. */
void outcomes_claim(Race *race, int index);
