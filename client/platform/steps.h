/* For back ends: running what loop_add has been given. */
#pragma once

#include "client/platform/loop.h"

void steps_run(int64_t now_ms);
bool steps_are_left(void);
