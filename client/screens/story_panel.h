/* Where a race was won and lost, as a chart and a list. */
#pragma once

#include "client/ride/race_story.h"
#include "client/toolkit/widgets.h"

/* Fills a page's body. `left_front_m` is where the rider was last in the leading group: 0 for
 * nowhere, and INFINITY for the line. */
void story_panel_draw(Ui *ui, Box body, const RaceStory *story, double left_front_m);
