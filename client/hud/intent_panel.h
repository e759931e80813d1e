/* What the rider asks of their steering, and what has come of it. */
#pragma once

#include "client/hud/shown_ride.h"
#include "client/toolkit/widgets.h"

/* Both do nothing where there is nobody to follow, or the server takes no intents. */
void intent_panel_take_keys(Ui *ui, const ShownRide *shown);
/* Above `below`, with a button for each intent. Returns its top. */
float intent_panel_run(Ui *ui, const ShownRide *shown, Box below);
