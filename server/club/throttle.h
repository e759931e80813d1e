/* Rate-limit state by name, such as an account or an address, in a fixed amount of memory. */
#pragma once

#include <stdint.h>

typedef struct Throttle Throttle;

Throttle *throttle_create(void);
void throttle_destroy(Throttle *throttle);
/* The allowance of `name`, for rate.h; valid until the next call. When room runs out, the fullest
 * allowance is forgotten, so a flood of new names does not set a limited one free. */
double *throttle_allowance(Throttle *throttle, const char *name);
