/* A course at a glance, for the card of a screen that chooses one. */
#pragma once

#include "client/link/link.h"
#include "client/ui/widgets.h"

ListedCourse course_card_reversed(const ListedCourse *course);
/* With 0 laps, the ride is over a time. It leaves the card's last row of facts free. */
void course_card_draw(Ui *ui, Box card, const ListedCourse *course, int laps);
