/* A search for devices on every radio at once. One that is missing or broken holds up no other,
 * and is tried again and again. */
#pragma once

#include "client/sensors/finds.h"
#include "client/sensors/radios.h"

typedef struct Scan Scan;

/* `radios` is borrowed. */
Scan *scan_start(Radios *radios);
/* Accepts NULL. */
void scan_stop(Scan *scan);
void scan_list(Scan *scan, FindList *out);
