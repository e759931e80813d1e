/* Who the bots of a field are. Everything here follows from a seed and a bot's index. */
#pragma once

#include "common/athlete/body.h"
#include "common/event/rules.h"

/* Bodies vary, and thresholds spread a little around `threshold_wkg`. */
Body field_body(uint64_t seed, int index, double threshold_wkg);
/* Surnames are bicycle parts, so that nobody takes a bot for a person. */
void field_name(uint64_t seed, int index, char name[NAME_SIZE]);
