/* What passes between the club, the network and a race, as bytes. Reading allocates what the value
 * points to, also when it fails. */
#pragma once

#include "common/base/coder.h"
#include "server/race/runner.h"

/* All but its race and number. An opening is its race and countdown. */
void code_order(Coder *coder, RaceOrder *order);
void code_outcome(Coder *coder, OutcomeReport *outcome);
void frame_write(Coder *coder, const RaceFrame *frame);
RaceFrame *frame_read(Coder *coder); /* NULL on failure */
