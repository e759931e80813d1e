/* The part of a saved state that only race.c can see. */
#pragma once

#include "common/base/coder.h"
#include "server/race/race.h"

/* All that has happened since race_create. Writing changes nothing. Reading fills a new race of the
 * same options, which is only fit to be destroyed if the coder fails. */
void race_code(Race *race, Coder *coder);
/* A hash of the sizes of the structs that race_code copies whole. */
uint64_t race_layout(void);
