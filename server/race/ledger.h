/* A record of a person's last seconds, tick by tick. While their link is stalled, the race goes on
 * with the last watts that it heard. When the late readings arrive, they replace those watts, which
 * is called settling. The ticks are then re-run for this rider alone, who gets the resulting speed
 * and distance. Nobody else's past changes.
 *
 * - Riding again: the rider alone repeats those ticks, with the same bends, shelter and riders
 *   in the way. A metre further up the road, the shelter is gone.
 * - The new speed applies at once.
 * - The new place is reached at once by a rider who gains in a time trial, and at half speed by
 *   one who loses. In a bunch it is reached at 5% of the speed, where there is room; road that
 *   is owed to a rider is made up at up to 50% while it is open.
 * - Lines, and the distance when time is up count all the road that a rider still owes. Road
 *   that is owed to them counts up to the wheel in front, and up to a second's travel.
 *
 * Mean watts and `event trace` show the settled watts. Seconds with a lost link show what was
 * credited, and are still flagged. */
#pragma once

#include "server/race/race.h"
#include "server/sim/bunch.h"

typedef struct Ledger Ledger;

Ledger *ledger_create(void); /* released with free() */
/* Saves it, or restores it into a new one. */
void ledger_code(Ledger *ledger, Coder *coder, uint32_t now_tick);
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
