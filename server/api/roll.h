/* A race's roll: all that it takes to let its riders back in without the club. It has each login's
 * hash and never its token. */
#pragma once

#include "proto/convert.h"
#include "server/api/api.h"

typedef struct {
    char token_hash[SECRET_SIZE];
    RiderNumber rider;
    Wire__Session *session; /* with no token */
} RollCard;

typedef struct {
    Arena arena;
    RaceId race;
    Wire__Welcome *welcome;
    Wire__Entry *entry; /* as any member sees it, with no `you` and no `starts_in_ms` */
    RollCard *cards;
    int card_count;
} Roll;

/* On the club's loop. The same bytes for as long as nothing has changed. */
bool roll_write(Api *api, RaceId race, Buffer *out);
Roll *roll_read(const Buffer *bytes); /* NULL if they are no roll */
void roll_destroy(Roll *roll);
/* NULL if that login has no seat. */
const RollCard *roll_find(const Roll *roll, const char *token);
