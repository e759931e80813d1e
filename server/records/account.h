/* Members, and how they come in. */
#pragma once

#include "common/athlete/body.h"
#include "common/event/look.h"
#include "common/event/rules.h"

#define FORMER_MEMBER "Former member" /* in the results of a deleted account */

enum { PASSWORD_HASH_SIZE = 160, PEER_ADDRESS_SIZE = 64 };

typedef int64_t AccountId; /* 0 is nobody */

/* Each may do what those before it may. These values are stored and on the wire. */
typedef enum { ROLE_NONE, ROLE_RIDER, ROLE_ORGANISER, ROLE_ADMIN } Role;

typedef struct {
    AccountId id;
    char name[NAME_SIZE];
    Role role;
    Body given; /* 0 for each number that has not been */
    Body body;  /* with the usual value for those, which only training may use */
    char password_hash[PASSWORD_HASH_SIZE]; /* empty until one is chosen */
    bool banned;
    Look look;
} Account;

/* One login of an account that has a seat in a race. */
typedef struct {
    Account account;
    char token_hash[65];
} SeatedLogin;

typedef struct {
    int64_t time_ms;
    char address[PEER_ADDRESS_SIZE];
    char outcome[32];
} Login;

enum { INVITE_SEED_SIZE = 33 };

typedef struct {
    Role role;         /* of whoever registers with it */
    AccountId account; /* unless 0, it makes no account, and sets this one's password */
    int uses;
    int64_t expires_ms;
    uint32_t id;
    char seed[INVITE_SEED_SIZE]; /* that its code is made from */
} Invite;
