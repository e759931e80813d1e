/* Who the bots of a field are. Everything here follows from a seed and a bot's index. */
#pragma once

#include "common/athlete/body.h"
#include "common/event/rules.h"
#include "server/bots/character.h"

typedef struct {
    CharacterKind character;
    Body body;
    double reserve_j, sprint_w;
} FieldBot;

/* Any five bots in a row are a mix of characters, and thresholds average `threshold_wkg`. */
FieldBot field_bot(uint64_t seed, int index, double threshold_wkg);
/* Surnames are bicycle parts, so that nobody takes a bot for a person. */
void field_name(uint64_t seed, int index, char name[NAME_SIZE]);
