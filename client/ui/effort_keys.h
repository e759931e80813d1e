/* The keys that change how hard a ride is: the keyboard's watts, gears and fixed power. */
#pragma once

#include "client/ui/outing.h"
#include "client/ui/widgets.h"

/* Acts on those that apply, and adds them to the line of keys. */
void effort_keys_run(Ui *ui, const Outing *outing);
