/* Labels over the riders on the road. */
#pragma once

#include "client/ui/outing.h"
#include "client/ui/widgets.h"

/* The nearest people's names and, if the outing shows them, what the bots are doing. */
void tags_draw(Ui *ui, const Outing *outing);
