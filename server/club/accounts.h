/* Who may come in. Whatever needs a password has two halves, and between them the caller runs
 * attempt_work, away from the club's thread. */
#pragma once

#include "server/club/club.h"
#include "server/club/secrets.h"
#include "server/records/name_key.h"

#define BANNED_SENTENCE "this account is banned; speak to the club"

/* These values are on the wire. */
typedef enum { REGISTRATION_CLOSED, REGISTRATION_INVITE, REGISTRATION_OPEN } Registration;

enum { TOKEN_LIFE_DAYS = 90 };

typedef struct {
    Account account;
    NameKey key;
    char target[NAME_KEY_SIZE];    /* what its guess counts against */
    char invite_hash[SECRET_SIZE]; /* empty when none is needed */
    const char *address;           /* borrowed */
    bool follows_a_slip; /* so its turn should come first: it may give the address guesses back */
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
/* Tidies the name, and checks it and the body. Whether the name is free is left open. */
bool account_prepare(Account *account, NameKey *key, const NewAccount *wanted, Error *err);

bool club_begin_add_account(Club *club, const NewAccount *wanted, Attempt *attempt, Error *err);
bool club_finish_add_account(Club *club, Attempt *attempt, Error *err);

/* Set attempt->address first, here and below. With a personal link, signing up sets the password
 * of an account that exists. */
bool club_begin_sign_up(Club *club, const NewAccount *wanted, const char *code, Attempt *attempt,
                        Error *err);
bool club_finish_sign_up(Club *club, Attempt *attempt, Session *session, Error *err);

/* A wrong name takes as long as a wrong password, and gets the same answer. */
bool club_begin_log_in(Club *club, const char *name, const char *password, Attempt *attempt,
                       Error *err);
/* Between the two halves, until it is true: ERR_BUSY while it must wait for a guess. */
bool club_take_turn_to_guess(Club *club, const Attempt *attempt, Error *err);
bool club_finish_log_in(Club *club, Attempt *attempt, Session *session, Error *err);

/* It ends as a login does, which is then the account's only one. */
bool club_begin_change_password(Club *club, const char *name, const char *old_password,
                                const char *new_password, Attempt *attempt, Error *err);

/* Never rate-limited, so that a rival's wrong guesses cannot lock a rider out of a race. */
bool club_resume(Club *club, const char *token, Session *session, Error *err);
bool club_log_out(Club *club, const Session *session, const char *address, Error *err);
/* The one rider of a private server, who has a token and no password. */
bool club_add_guest(Club *club, Session *session, Error *err);
