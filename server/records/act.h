/* Something that an organiser has done, as the club's log has it. */
#pragma once

#include "server/records/account.h"

/* In an act's text it stands for the member's name, so that the log follows a new name, and a
 * deletion leaves none behind. */
#define THE_MEMBER "\x01"

enum { ACT_TEXT_SIZE = 1024, IDEMPOTENCY_KEY_SIZE = 65 };

typedef struct {
    AccountId actor;             /* 0 for a command */
    AccountId member;            /* whom it concerns, or 0 */
    const char *text;            /* "banned " THE_MEMBER */
    const char *detail;          /* or NULL; it is erased with that member */
    const char *idempotency_key; /* or "" */
} NewAct;

typedef struct {
    uint32_t id;
    int64_t time_ms;
    char who[NAME_SIZE]; /* empty for a command */
    char what[2 * ACT_TEXT_SIZE];
} Act;
