/* Who the bots of a field are. Everything here follows from a seed and a bot's index. */
#pragma once

#include "common/athlete/body.h"
#include "common/course/course.h"
#include "common/event/rules.h"
#include "server/bots/character.h"

Character field_character(uint64_t seed, int index);
/* The mean threshold at a level; for the paper's riders, their base power. */
double field_level_wkg(Model model, int level);
/* The paper's riders are all alike. */
Body field_paper_body(double base_wkg);
double field_paper_drag_area_m2(Bike bike);
/* Bodies vary, and thresholds spread a little around `threshold_wkg`. */
Body field_body(uint64_t seed, int index, double threshold_wkg);
/* Surnames are bicycle parts, so that nobody takes a bot for a person. */
void field_name(uint64_t seed, int index, char name[NAME_SIZE]);
