/* A record of a person's last seconds, tick by tick. While their link is stalled, the race goes on
 * with the last watts that it heard. When the late readings arrive, they replace those watts, which
 * is called settling. The ticks are then re-run for this rider alone, who gets the resulting speed
 * and distance. Nobody else's past changes. */
#pragma once

#include "server/race/race.h"
#include "server/sim/bunch.h"

typedef struct Ledger Ledger;

Ledger *ledger_create(void); /* released with free() */
/* Either side of each bunch_step in which the person races. `is_heard` is false while their link
 * counts as lost: those watts are the server's, and only a reading replaces them. */
void ledger_open_tick(Ledger *ledger, Rider *rider, const Bunch *bunch, bool is_heard);
void ledger_close_tick(Ledger *ledger, const Rider *rider, const Bunch *bunch);
/* Credits `power_w` for the ticks that the late reading covers. Other ticks of the stall count as
 * its lowest reading, and as `usual_w` at most. Returns the work gained, which takes effect in the
 * next tick. */
double ledger_settle(Ledger *ledger, uint32_t now_tick, Stall stall, double power_w,
                     double usual_w);
/* As settled, over the second that ended at this tick. */
double ledger_second_w(const Ledger *ledger, uint32_t end_tick);
