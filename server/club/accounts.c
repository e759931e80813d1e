#include "server/club/accounts.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/rate.h"
#include "common/base/text.h"
#include "server/club/throttle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const Rate guesses_at_a_name = {.burst = 5, .interval_ms = 60000};
/* A whole club may share one address, in a gym or behind a proxy. */
static const Rate guesses_from_an_address = {.burst = 30, .interval_ms = 10000};
static const Rate sign_ups_from_an_address = {.burst = 200, .interval_ms = 60000};

struct Accounts {
    Store *store;
    Registration registration;
    Throttle *guesses_by_name, *guesses_by_address, *sign_ups_by_address;
};

void attempt_work(Attempt *attempt)
{
    password_work_run(&attempt->work);
    if (attempt->work.outcome == PASSWORD_RIGHT && attempt->renewal.password[0]) {
        password_work_run(&attempt->renewal);
        if (attempt->renewal.outcome != PASSWORD_HASHED)
            attempt->work.outcome = PASSWORD_FAULT;
    }
}

Accounts *accounts_create(Store *store, Registration registration)
{
    Accounts *accounts = memory_zeroed(1, sizeof *accounts);
    *accounts =
        (Accounts){store, registration, throttle_create(), throttle_create(), throttle_create()};
    return accounts;
}

void accounts_destroy(Accounts *accounts)
{
    if (!accounts)
        return;
    throttle_destroy(accounts->guesses_by_name);
    throttle_destroy(accounts->guesses_by_address);
    throttle_destroy(accounts->sign_ups_by_address);
    free(accounts);
}

static bool check_allowance(Throttle *throttle, const char *name, Rate rate, Error *err)
{
    double wait_ms = rate_wait_ms(rate, *throttle_allowance(throttle, name), clock_monotonic_ms());
    return wait_ms == 0 ||
           error_set(err, ERR_BUSY, "too many attempts; try again in %.0f s", ceil(wait_ms / 1000));
}

static bool take_allowance(Throttle *throttle, const char *name, Rate rate, Error *err)
{
    return check_allowance(throttle, name, rate, err) &&
           rate_take(rate, throttle_allowance(throttle, name), clock_monotonic_ms());
}

static bool check_name_is_free(Accounts *accounts, const Attempt *attempt, Error *err)
{
    Account owner;
    if (!store_find_account(accounts->store, attempt->name_key, &owner, err))
        return false;
    return !owner.id || error_set(err, ERR_CONFLICT, "the name \"%s\" is taken", owner.name);
}

bool accounts_begin_add(Accounts *accounts, const NewAccount *wanted, Attempt *attempt, Error *err)
{
    Account *account = &attempt->account;
    *account = (Account){.role = wanted->role, .body = wanted->body};
    if (!name_tidy(account->name, NAME_LENGTH_MAX, wanted->name, "a rider's name", err) ||
        !body_check(&account->body, err) || !password_check_new(wanted->password, err))
        return false;
    name_key(attempt->name_key, account->name);
    text_copy(attempt->work.password, sizeof attempt->work.password, wanted->password);
    return check_name_is_free(accounts, attempt, err);
}

static bool check_work_was_done(const Attempt *attempt, Error *err)
{
    return attempt->work.outcome != PASSWORD_FAULT ||
           error_set(err, ERR_IO, "the server could not work on the password; try again");
}

bool accounts_finish_add(Accounts *accounts, Attempt *attempt, Error *err)
{
    Account *account = &attempt->account;
    text_copy(account->password_hash, sizeof account->password_hash, attempt->work.hash);
    return check_work_was_done(attempt, err) && check_name_is_free(accounts, attempt, err) &&
           store_add_account(accounts->store, account, attempt->name_key, err);
}

static int64_t token_expiry_ms(void)
{
    return clock_unix_ms() + TOKEN_LIFE_DAYS * MS_PER_DAY;
}

static bool open_session(Accounts *accounts, const Attempt *attempt, const char *outcome,
                         Session *session, Error *err)
{
    char hash[SECRET_SIZE];
    AccountId id = attempt->account.id;
    session->account = attempt->account;
    if (attempt->account.banned)
        return error_set(err, ERR_DENIED, BANNED_SENTENCE);
    return secret_create(session->token, TOKEN_BYTES, err) &&
           store_put_token(accounts->store, secret_hash(hash, session->token), id,
                           token_expiry_ms(), err) &&
           store_add_login(accounts->store, id, attempt->address, outcome, err);
}

/* Personal links and the first admin's work whatever the rule for registering is. */
static bool check_invite(Accounts *accounts, const Attempt *attempt, Invite *invite, Error *err)
{
    if (!store_find_invite(accounts->store, attempt->invite_hash, invite, err))
        return false;
    if (invite->uses > 0 &&
        (invite->role != ROLE_RIDER || accounts->registration == REGISTRATION_INVITE))
        return true;
    *invite = (Invite){ROLE_RIDER};
    if (accounts->registration == REGISTRATION_OPEN)
        return true;
    if (accounts->registration == REGISTRATION_CLOSED)
        return error_set(err, ERR_DENIED, "registration is closed; ask the club for an account");
    return error_set(err, ERR_DENIED, "%s",
                     attempt->invite_hash[0]
                         ? "this invite is unknown, expired or used up; ask the club for a new one"
                         : "registering needs an invite link; ask the club for one");
}

static bool begin_reset(Accounts *accounts, const NewAccount *wanted, AccountId id,
                        Attempt *attempt, Error *err)
{
    char key[NAME_KEY_SIZE];
    if (!store_get_account(accounts->store, id, &attempt->account, err))
        return false;
    if (strcmp(name_key(key, wanted->name), name_key(attempt->name_key, attempt->account.name)) !=
        0)
        return error_set(err, ERR_CONFLICT, "this link is for %s; register under that name",
                         attempt->account.name);
    text_copy(attempt->work.password, sizeof attempt->work.password, wanted->password);
    return password_check_new(wanted->password, err);
}

bool accounts_begin_sign_up(Accounts *accounts, const NewAccount *wanted, const char *code,
                            Attempt *attempt, Error *err)
{
    Invite invite;
    if (*code)
        secret_hash(attempt->invite_hash, code);
    if (!take_allowance(accounts->sign_ups_by_address, attempt->address, sign_ups_from_an_address,
                        err) ||
        !check_invite(accounts, attempt, &invite, err))
        return false;
    return invite.account ? begin_reset(accounts, wanted, invite.account, attempt, err)
                          : accounts_begin_add(accounts, wanted, attempt, err);
}

static bool renew_password(Accounts *accounts, Attempt *attempt, const char *hash, Session *session,
                           Error *err)
{
    Account *account = &attempt->account;
    text_copy(account->password_hash, sizeof account->password_hash, hash);
    *throttle_allowance(accounts->guesses_by_name, attempt->name_key) = 0;
    return store_set_password(accounts->store, account, err) &&
           open_session(accounts, attempt, "new password", session, err);
}

/* The link and the account are read again, as both may have changed during the hash. */
static bool finish_sign_up(Accounts *accounts, Attempt *attempt, Session *session, Error *err)
{
    Invite invite;
    if (!check_work_was_done(attempt, err) || !check_invite(accounts, attempt, &invite, err))
        return false;
    if (invite.account)
        return store_get_account(accounts->store, invite.account, &attempt->account, err) &&
               renew_password(accounts, attempt, attempt->work.hash, session, err);
    attempt->account.role = invite.role;
    return (!invite.uses || store_use_invite(accounts->store, attempt->invite_hash, err)) &&
           accounts_finish_add(accounts, attempt, err) &&
           open_session(accounts, attempt, "signed up", session, err);
}

bool accounts_finish_sign_up(Accounts *accounts, Attempt *attempt, Session *session, Error *err)
{
    return store_begin(accounts->store, err) &&
           store_end(accounts->store, finish_sign_up(accounts, attempt, session, err), err);
}

bool accounts_begin_log_in(Accounts *accounts, const char *name, const char *password,
                           Attempt *attempt, Error *err)
{
    /* A name pays before the hash, so that guesses made side by side all count. */
    name_key(attempt->name_key, name);
    if (!check_allowance(accounts->guesses_by_address, attempt->address, guesses_from_an_address,
                         err) ||
        !take_allowance(accounts->guesses_by_name, attempt->name_key, guesses_at_a_name, err) ||
        !store_find_account(accounts->store, attempt->name_key, &attempt->account, err))
        return false;
    /* With no hash to check, the work makes one: that takes as long, and is never "right". */
    PasswordWork *work = &attempt->work;
    if (strlen(password) < sizeof work->password)
        text_copy(work->hash, sizeof work->hash, attempt->account.password_hash);
    text_copy(work->password, sizeof work->password, password);
    return true;
}

bool accounts_finish_log_in(Accounts *accounts, Attempt *attempt, Session *session, Error *err)
{
    Store *store = accounts->store;
    /* A ban or a new password may have come during the hash. */
    if (!check_work_was_done(attempt, err) ||
        !store_get_account(store, attempt->account.id, &attempt->account, err))
        return false;
    if (attempt->work.outcome != PASSWORD_RIGHT ||
        strcmp(attempt->work.hash, attempt->account.password_hash) != 0) {
        take_allowance(accounts->guesses_by_address, attempt->address, guesses_from_an_address,
                       NULL);
        if (attempt->account.id)
            store_add_login(store, attempt->account.id, attempt->address, "wrong password", NULL);
        return error_set(err, ERR_DENIED, "wrong name or password");
    }
    *throttle_allowance(accounts->guesses_by_name, attempt->name_key) = 0;
    if (!store_begin(store, err))
        return false;
    bool ok = attempt->renewal.outcome == PASSWORD_HASHED
                  ? renew_password(accounts, attempt, attempt->renewal.hash, session, err)
                  : open_session(accounts, attempt, "logged in", session, err);
    return store_end(store, ok, err);
}

bool accounts_begin_change(Accounts *accounts, const char *name, const char *old_password,
                           const char *new_password, Attempt *attempt, Error *err)
{
    text_copy(attempt->renewal.password, sizeof attempt->renewal.password, new_password);
    return password_check_new(new_password, err) &&
           accounts_begin_log_in(accounts, name, old_password, attempt, err);
}

bool accounts_resume(Accounts *accounts, const char *token, Session *session, Error *err)
{
    char hash[SECRET_SIZE];
    int64_t expires_ms;
    if (!store_find_token(accounts->store, secret_hash(hash, token), &session->account, &expires_ms,
                          err))
        return false;
    if (!session->account.id)
        return error_set(err, ERR_DENIED, "this login has ended; log in again");
    text_copy(session->token, sizeof session->token, token);
    /* Renewed once a day at most, and never at the price of a rider's way back into a race. */
    if (token_expiry_ms() - expires_ms > MS_PER_DAY)
        store_put_token(accounts->store, hash, session->account.id, token_expiry_ms(), NULL);
    return true;
}

bool accounts_log_out(Accounts *accounts, const Session *session, const char *address, Error *err)
{
    char hash[SECRET_SIZE];
    return store_remove_token(accounts->store, secret_hash(hash, session->token), err) &&
           store_add_login(accounts->store, session->account.id, address, "logged out", err);
}

bool accounts_add_guest(Accounts *accounts, Session *session, Error *err)
{
    Attempt attempt = {.account = {.name = "You", .role = ROLE_RIDER, .body = BODY_DEFAULT},
                       .address = "this computer"};
    return store_add_account(accounts->store, &attempt.account, "you", err) &&
           open_session(accounts, &attempt, "signed up", session, err);
}

bool accounts_create_invite(Accounts *accounts, const Invite *invite, char code[SECRET_SIZE],
                            Error *err)
{
    char hash[SECRET_SIZE];
    return secret_create(code, INVITE_BYTES, err) &&
           store_add_invite(accounts->store, secret_hash(hash, code), invite, err);
}
