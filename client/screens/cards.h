/* What several screens show beside their rows: a course, live sensors, or a finished ride. */
#pragma once

#include "client/devices/sensors.h"
#include "client/link/link.h"
#include "client/store/summary.h"
#include "client/toolkit/widgets.h"

/* A course at a glance */

ListedCourse course_card_reversed(const ListedCourse *course);
/* With 0 laps, the ride is over a time. It leaves the card's last row of facts free. */
void course_card_draw(Ui *ui, Box card, const ListedCourse *course, int laps);

/* What sensors say right now */

/* The figures, and under them a note, in yellow if `warns`. */
void sensor_card_draw(Ui *ui, Box card, const SensorReading *reading, const char *note, bool warns);
/* The corner that says whether it is live. */
void sensor_card_draw_state(Ui *ui, Box card, SensorsState state);
/* Both of those, with its signal and battery. */
void sensor_card_draw_device(Ui *ui, Box card, const DeviceStatus *status);
/* Four bars, ending at `right_middle`. Draws nothing if it is unknown. */
void sensor_card_draw_signal(Ui *ui, Point right_middle, int signal_pct, Ink ink);

/* One ride's figures and charts */

/* Fills a page's body. */
void summary_panel_draw(Ui *ui, Box body, const RideSummary *summary);
