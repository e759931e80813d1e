/* What sensors say right now, for the card of a page. */
#pragma once

#include "client/sensors/sensors.h"
#include "client/ui/widgets.h"

/* The figures, and under them a note, in yellow if `warns`. */
void sensor_card_draw(Ui *ui, Box card, const SensorReading *reading, const char *note, bool warns);
/* The corner that says whether it is live. */
void sensor_card_draw_state(Ui *ui, Box card, SensorsState state);
/* Both of those, with its signal and battery. */
void sensor_card_draw_device(Ui *ui, Box card, const DeviceStatus *status);
/* Four bars, ending at `right_middle`. Draws nothing if it is unknown. */
void sensor_card_draw_signal(Ui *ui, Point right_middle, int signal_pct, Ink ink);
