/* A person's last seconds, tick by tick, so that the watts credited to them while their link was
 * stalled can be settled against what they pedalled. Those ticks are then ridden again for this
 * rider alone, who is given the speed and the road that come of it. Nobody else's past changes. */
#pragma once

#include "server/race/race.h"
#include "server/sim/bunch.h"

typedef struct Ledger Ledger;

Ledger *ledger_create(void); /* released with free() */
/* Either side of each bunch_step in which the person races. `is_heard` is false while their link
 * counts as lost: those watts are the server's, and only a reading replaces them. */
void ledger_open_tick(Ledger *ledger, Rider *rider, const Bunch *bunch, bool is_heard);
void ledger_close_tick(Ledger *ledger, const Rider *rider, const Bunch *bunch);
/* Credits `power_w` for what the reading stands for. Held watts that no reading stands for count
 * as the lowest of this stall, and `usual_w` at most. Returns the work gained, which takes effect
 * in the next tick. */
double ledger_settle(Ledger *ledger, uint32_t now_tick, Stall stall, double power_w,
                     double usual_w);
/* As settled, over the second that ended at this tick. */
double ledger_second_w(const Ledger *ledger, uint32_t end_tick);
