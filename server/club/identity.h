/* What a club calls itself, and its colour. */
#pragma once

#include "common/event/rules.h"
#include "server/club/club.h"

enum { COLOUR_SIZE = sizeof "#rrggbb" };

/* Each is empty until it has been chosen. */
typedef struct {
    char name[NAME_SIZE], colour[COLOUR_SIZE];
} Identity;

bool club_get_identity(Club *club, Identity *identity, Error *err);
/* An empty one is kept as it is. */
bool club_set_identity(Club *club, const char *name, const char *colour, Error *err);
