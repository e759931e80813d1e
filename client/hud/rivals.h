/* The parts of the HUD that are about the other riders, and about the ghost of your best ride. */
#pragma once

#include "client/hud/shown_ride.h"
#include "client/toolkit/widgets.h"

/* Over the road: the nearest people's names and, if asked for, what the bots are doing. */
void rivals_draw_labels(Ui *ui, const ShownRide *shown);
/* Your place, and as many of the riders next to you as there is room for. */
void rivals_draw_standings(Ui *ui, const ShownRide *shown, Box room);
/* These draw from `top` down, and return where they end. */
float rivals_draw_groups(Ui *ui, const Readout *readout, float top);
float rivals_draw_ghost(Ui *ui, const ShownRide *shown, float top);
