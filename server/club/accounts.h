/* Who may come in. Whatever needs a password has two halves, and between them the caller runs
 * attempt_work, away from the club's thread. */
#pragma once

#include "server/club/names.h"
#include "server/club/secrets.h"
#include "server/store/invite_rows.h"

#define BANNED_SENTENCE "this account is banned; speak to the club"

/* These values are on the wire. */
typedef enum { REGISTRATION_CLOSED, REGISTRATION_INVITE, REGISTRATION_OPEN } Registration;

enum { TOKEN_LIFE_DAYS = 90, INVITE_USES_MAX = 10000, INVITE_DAYS_MAX = 3650 };

typedef struct Accounts Accounts;

typedef struct {
    Account account;
    char name_key[NAME_KEY_SIZE];
    char invite_hash[SECRET_SIZE]; /* empty when none is needed */
    const char *address;           /* borrowed */
    PasswordWork work;
    PasswordWork renewal; /* a new password, hashed only if the old one is right */
} Attempt;

typedef struct {
    Account account;
    char token[SECRET_SIZE];
} Session;

typedef struct {
    const char *name, *password;
    Role role;
    Body body;
} NewAccount;

void attempt_work(Attempt *attempt);

Accounts *accounts_create(Store *store, Registration registration);
void accounts_destroy(Accounts *accounts);

bool accounts_begin_add(Accounts *accounts, const NewAccount *wanted, Attempt *attempt, Error *err);
bool accounts_finish_add(Accounts *accounts, Attempt *attempt, Error *err);

/* Set attempt->address first, here and below. With a personal link, signing up sets the password
 * of an account that exists. */
bool accounts_begin_sign_up(Accounts *accounts, const NewAccount *wanted, const char *code,
                            Attempt *attempt, Error *err);
bool accounts_finish_sign_up(Accounts *accounts, Attempt *attempt, Session *session, Error *err);

/* A wrong name takes as long as a wrong password, and gets the same answer. */
bool accounts_begin_log_in(Accounts *accounts, const char *name, const char *password,
                           Attempt *attempt, Error *err);
bool accounts_finish_log_in(Accounts *accounts, Attempt *attempt, Session *session, Error *err);

/* It ends as a login does, which is then the account's only one. */
bool accounts_begin_change(Accounts *accounts, const char *name, const char *old_password,
                           const char *new_password, Attempt *attempt, Error *err);

/* Never rate-limited, so that a rival's wrong guesses cannot lock a rider out of a race. */
bool accounts_resume(Accounts *accounts, const char *token, Session *session, Error *err);
bool accounts_log_out(Accounts *accounts, const Session *session, const char *address, Error *err);
/* The one rider of a private server, who has a token and no password. */
bool accounts_add_guest(Accounts *accounts, Session *session, Error *err);

bool accounts_create_invite(Accounts *accounts, const Invite *invite, char code[SECRET_SIZE],
                            Error *err);
