/* Accounts and logins. Whatever needs a password has a `begin` and a `finish` function. Between
 * them the caller runs attempt_work, the slow hash, on another thread. */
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
    /* This address has just got this name's password wrong. The attempt goes first in the queue,
     * because a right password refunds those guesses. */
    bool follows_a_wrong_guess;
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
    Body body; /* 0 for what is not given */
} NewAccount;

typedef struct {
    char name[NAME_SIZE]; /* empty unless the link is personal */
    bool has_password;
} Invitee;

void attempt_work(Attempt *attempt);
/* Tidies the name, and checks it and the body. Whether the name is free is left open. */
bool account_prepare(Account *account, NameKey *key, const NewAccount *wanted, Error *err);

bool club_begin_add_account(Club *club, const NewAccount *wanted, Attempt *attempt, Error *err);
bool club_finish_add_account(Club *club, Attempt *attempt, Error *err);

/* Fails as signing up with this code would. */
bool club_check_invite(Club *club, const char *code, Invitee *invitee, Error *err);
/* Set attempt->address first, here and below. With a personal link, signing up sets the password
 * of an account that exists. */
bool club_begin_sign_up(Club *club, const NewAccount *wanted, const char *code, Attempt *attempt,
                        Error *err);
bool club_finish_sign_up(Club *club, Attempt *attempt, Session *session, Error *err);

/* A wrong name takes as long as a wrong password, and gets the same answer. */
bool club_begin_log_in(Club *club, const char *name, const char *password, Attempt *attempt,
                       Error *err);
/* Call between `begin` and `finish`, until it returns true. ERR_BUSY means that the guess must wait
 * for the rate limit. */
bool club_take_turn_to_guess(Club *club, const Attempt *attempt, Error *err);
bool club_finish_log_in(Club *club, Attempt *attempt, Session *session, Error *err);

/* Finish it as a login. That logs the account out everywhere else. */
bool club_begin_change_password(Club *club, const char *name, const char *old_password,
                                const char *new_password, Attempt *attempt, Error *err);

/* Never rate-limited, so that a rival's wrong guesses cannot lock a rider out of a race. If it
 * fails for a ban, the session's account says so. */
bool club_resume(Club *club, const char *token, Session *session, Error *err);
/* Those that club_resume would take. Release them with free(). */
SeatedLogin *club_list_seated_logins(Club *club, uint32_t event, int *count, Error *err);
bool club_log_out(Club *club, const Session *session, const char *address, Error *err);
/* The one rider of a private server, who has a token and no password. */
bool club_add_guest(Club *club, Session *session, Error *err);
