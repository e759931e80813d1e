/* One tick's motion: forces, brakes, the reserve, and the move across and along the road. A rider's
 * motion depends on nobody else's, so they are worked out two at a time, without branches. */
#pragma once

#include "server/sim/rider.h"

#define BRAKING_MPS2 4.0
/* With open road ahead, Rider.owed_m is made up in this time, as far as the next wheel. */
#define MAKING_UP_S 1.0

/* The two may be one and the same. */
void motion_step(Rider *first, Rider *second, const Road *road);
/* For one whose controls are final. True if the next tick would change only their reserve. */
bool motion_step_to_rest(Rider *rider, const Road *road);
