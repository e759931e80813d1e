#include "server/club/accounts.h"

#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/event/chat.h"
#include "server/club/names.h"
#include "server/club/parts.h"
#include "server/store/account_rows.h"
#include "server/store/invite_rows.h"

#include <string.h>

void attempt_work(Attempt *attempt)
{
    password_work_run(&attempt->work);
    if (attempt->work.outcome == PASSWORD_RIGHT && attempt->renewal.password[0]) {
        password_work_run(&attempt->renewal);
        if (attempt->renewal.outcome != PASSWORD_HASHED)
            attempt->work.outcome = PASSWORD_FAULT;
    }
}

bool account_prepare(Account *account, NameKey *key, const NewAccount *wanted, Error *err)
{
    *account = (Account){.role = wanted->role,
                         .given = wanted->body,
                         .body = body_with_fallback(wanted->body, BODY_DEFAULT)};
    if (!name_tidy(account->name, NAME_LENGTH_MAX, wanted->name, "a rider's name", err))
        return false;
    *key = name_key(account->name);
    if (strcmp(key->folded, name_key(FORMER_MEMBER).folded) == 0)
        return error_set(err, ERR_CONFLICT,
                         "\"%s\" stands for deleted accounts; choose another name", FORMER_MEMBER);
    if (strcmp(key->folded, name_key(CHAT_ORGANISER_NAME).folded) == 0)
        return error_set(err, ERR_CONFLICT, "\"%s\" stands for the organiser; choose another name",
                         CHAT_ORGANISER_NAME);
    return body_check(&account->body, err);
}

static bool check_name_is_free(Club *club, const Attempt *attempt, Error *err)
{
    Account owner;
    if (!store_find_account(club->store, &attempt->key, &owner, err))
        return false;
    return !owner.id || error_set(err, ERR_CONFLICT, "the name \"%s\" is taken", owner.name);
}

bool club_begin_add_account(Club *club, const NewAccount *wanted, Attempt *attempt, Error *err)
{
    if (!account_prepare(&attempt->account, &attempt->key, wanted, err) ||
        !password_check_new(wanted->password, err))
        return false;
    text_copy(attempt->work.password, sizeof attempt->work.password, wanted->password);
    return check_name_is_free(club, attempt, err);
}

static bool check_work_was_done(const Attempt *attempt, Error *err)
{
    return attempt->work.outcome != PASSWORD_FAULT ||
           error_set(err, ERR_IO, "the server could not work on the password; try again");
}

bool club_finish_add_account(Club *club, Attempt *attempt, Error *err)
{
    Account *account = &attempt->account;
    text_copy(account->password_hash, sizeof account->password_hash, attempt->work.hash);
    return check_work_was_done(attempt, err) && check_name_is_free(club, attempt, err) &&
           store_add_account(club->store, account, attempt->key.folded, err);
}

static int64_t token_expiry_ms(void)
{
    return clock_unix_ms() + TOKEN_LIFE_DAYS * MS_PER_DAY;
}

static bool open_session(Club *club, const Attempt *attempt, const char *outcome, Session *session,
                         Error *err)
{
    char hash[SECRET_SIZE];
    AccountId id = attempt->account.id;
    session->account = attempt->account;
    if (attempt->account.banned)
        return error_set(err, ERR_DENIED, BANNED_SENTENCE);
    return secret_create(session->token, TOKEN_BYTES, err) &&
           store_put_token(club->store, secret_hash(hash, session->token), id, token_expiry_ms(),
                           err) &&
           store_add_login(club->store, id, attempt->address, outcome, err);
}

/* Personal links and the first admin's work whatever the rule for registering is. `hash` is empty
 * without a code. */
static bool check_invite(Club *club, const char *hash, InviteRow *row, Error *err)
{
    if (!store_find_invite(club->store, hash, row, err))
        return false;
    if (row->invite.uses > 0 &&
        (row->invite.role != ROLE_RIDER || club->registration == REGISTRATION_INVITE))
        return true;
    *row = (InviteRow){{ROLE_RIDER}};
    if (club->registration == REGISTRATION_OPEN)
        return true;
    if (club->registration == REGISTRATION_CLOSED)
        return error_set(err, ERR_DENIED, "registration is closed; ask the club for an account");
    return error_set(err, ERR_DENIED, "%s",
                     *hash
                         ? "this invite is unknown, expired or used up; ask the club for a new one"
                         : "registering needs an invite link; ask the club for one");
}

bool club_check_invite(Club *club, const char *code, Invitee *invitee, Error *err)
{
    char hash[SECRET_SIZE] = "";
    InviteRow row;
    if (!check_invite(club, *code ? secret_hash(hash, code) : hash, &row, err))
        return false;
    invitee->has_password = row.has_password;
    text_copy(invitee->name, sizeof invitee->name, row.name);
    return true;
}

static bool begin_reset(Club *club, const NewAccount *wanted, AccountId id, Attempt *attempt,
                        Error *err)
{
    if (!store_get_account(club->store, id, &attempt->account, err))
        return false;
    attempt->key = name_key(attempt->account.name);
    if (strcmp(name_key(wanted->name).folded, attempt->key.folded) != 0)
        return error_set(err, ERR_CONFLICT, "this link is for %s; register under that name",
                         attempt->account.name);
    text_copy(attempt->work.password, sizeof attempt->work.password, wanted->password);
    attempt->account.given = wanted->body;
    Body body = body_with_fallback(wanted->body, BODY_DEFAULT);
    return password_check_new(wanted->password, err) && body_check(&body, err);
}

bool club_begin_sign_up(Club *club, const NewAccount *wanted, const char *code, Attempt *attempt,
                        Error *err)
{
    InviteRow row;
    if (*code)
        secret_hash(attempt->invite_hash, code);
    if (!check_invite(club, attempt->invite_hash, &row, err))
        return false;
    if (row.invite.account)
        return begin_reset(club, wanted, row.invite.account, attempt, err);
    /* Only open registration is rate-limited: an invite has its own limit of uses. A refused form
     * does not count. */
    return club_begin_add_account(club, wanted, attempt, err) &&
           (row.invite.uses ||
            guesses_charge_sign_up(club->guesses, attempt->address, clock_monotonic_ms(), err));
}

/* Guesses are counted by account if there is one, because old accounts with look-alike names can
 * share a folded name. */
static void name_the_target(Attempt *attempt)
{
    if (attempt->account.id)
        text_format(attempt->target, sizeof attempt->target, "account %lld",
                    (long long)attempt->account.id);
    else
        text_format(attempt->target, sizeof attempt->target, "name %s", attempt->key.folded);
}

static bool renew_password(Club *club, Attempt *attempt, const char *hash, Session *session,
                           Error *err)
{
    Account *account = &attempt->account;
    text_copy(account->password_hash, sizeof account->password_hash, hash);
    name_the_target(attempt);
    guesses_forget_name(club->guesses, attempt->target);
    return store_set_password(club->store, account, err) &&
           open_session(club, attempt, "new password", session, err);
}

/* The numbers that came with the link fill in only those that the account lacks. */
static bool finish_reset(Club *club, AccountId id, Attempt *attempt, Session *session, Error *err)
{
    Account *account = &attempt->account;
    Body offered = account->given;
    if (!store_get_account(club->store, id, account, err))
        return false;
    account->given = body_with_fallback(account->given, offered);
    account->body = body_with_fallback(account->given, BODY_DEFAULT);
    return store_set_body(club->store, id, &account->given, err) &&
           renew_password(club, attempt, attempt->work.hash, session, err);
}

/* The link and the account are read again, as both may have changed during the hash. */
static bool finish_sign_up(Club *club, Attempt *attempt, Session *session, Error *err)
{
    InviteRow row;
    const Invite *invite = &row.invite;
    if (!check_work_was_done(attempt, err) || !check_invite(club, attempt->invite_hash, &row, err))
        return false;
    if (invite->account)
        return finish_reset(club, invite->account, attempt, session, err);
    attempt->account.role = invite->role;
    return (!invite->uses || store_use_invite(club->store, invite->id, err)) &&
           club_finish_add_account(club, attempt, err) &&
           open_session(club, attempt, "signed up", session, err);
}

bool club_finish_sign_up(Club *club, Attempt *attempt, Session *session, Error *err)
{
    return store_begin(club->store, err) &&
           store_end(club->store, finish_sign_up(club, attempt, session, err), err);
}

bool club_begin_log_in(Club *club, const char *name, const char *password, Attempt *attempt,
                       Error *err)
{
    int64_t now_ms = clock_monotonic_ms();
    attempt->key = name_key(name);
    if (!store_find_account(club->store, &attempt->key, &attempt->account, err))
        return false;
    name_the_target(attempt);
    attempt->follows_a_wrong_guess =
        guesses_was_wrong_lately(club->guesses, attempt->target, attempt->address, now_ms);
    if (!guesses_check_name(club->guesses, attempt->target, now_ms, err))
        return false;
    /* For an unknown name the password is hashed anyway, so that it takes as long to fail. */
    PasswordWork *work = &attempt->work;
    if (strlen(password) < sizeof work->password)
        text_copy(work->hash, sizeof work->hash, attempt->account.password_hash);
    text_copy(work->password, sizeof work->password, password);
    return true;
}

bool club_take_turn_to_guess(Club *club, const Attempt *attempt, Error *err)
{
    return guesses_charge(club->guesses, attempt->target, attempt->address, clock_monotonic_ms(),
                          err);
}

bool club_finish_log_in(Club *club, Attempt *attempt, Session *session, Error *err)
{
    Store *store = club->store;
    /* A ban or a new password may have come during the hash. */
    if (!check_work_was_done(attempt, err) ||
        !store_get_account(store, attempt->account.id, &attempt->account, err))
        return false;
    if (attempt->work.outcome != PASSWORD_RIGHT ||
        strcmp(attempt->work.hash, attempt->account.password_hash) != 0) {
        guesses_note_wrong(club->guesses, attempt->target, attempt->address, clock_monotonic_ms());
        if (attempt->account.id)
            store_add_login(store, attempt->account.id, attempt->address, "wrong password", NULL);
        return error_set(err, ERR_DENIED, "wrong name or password");
    }
    guesses_note_right(club->guesses, attempt->target, attempt->address, clock_monotonic_ms());
    if (!store_begin(store, err))
        return false;
    bool ok = attempt->renewal.outcome == PASSWORD_HASHED
                  ? renew_password(club, attempt, attempt->renewal.hash, session, err)
                  : open_session(club, attempt, "logged in", session, err);
    return store_end(store, ok, err);
}

bool club_begin_change_password(Club *club, const char *name, const char *old_password,
                                const char *new_password, Attempt *attempt, Error *err)
{
    text_copy(attempt->renewal.password, sizeof attempt->renewal.password, new_password);
    return password_check_new(new_password, err) &&
           club_begin_log_in(club, name, old_password, attempt, err);
}

bool club_resume(Club *club, const char *token, Session *session, Error *err)
{
    char hash[SECRET_SIZE];
    int64_t expires_ms;
    if (!store_find_token(club->store, secret_hash(hash, token), &session->account, &expires_ms,
                          err))
        return false;
    if (!session->account.id)
        return error_set(err, ERR_DENIED, "this login has ended; log in again");
    if (session->account.banned)
        return error_set(err, ERR_DENIED, BANNED_SENTENCE);
    text_copy(session->token, sizeof session->token, token);
    /* The token is renewed once a day at most. A failure is ignored, as it must not keep a rider
     * from rejoining a race. */
    if (token_expiry_ms() - expires_ms > MS_PER_DAY)
        store_put_token(club->store, hash, session->account.id, token_expiry_ms(), NULL);
    return true;
}

SeatedLogin *club_list_seated_logins(Club *club, uint32_t event, int *count, Error *err)
{
    return store_list_seated_logins(club->store, event, count, err);
}

bool club_log_out(Club *club, const Session *session, const char *address, Error *err)
{
    char hash[SECRET_SIZE];
    return store_remove_token(club->store, secret_hash(hash, session->token), err) &&
           store_add_login(club->store, session->account.id, address, "logged out", err);
}

bool club_add_guest(Club *club, Session *session, Error *err)
{
    Attempt attempt = {
        .account = {.name = "You", .role = ROLE_RIDER, .given = BODY_DEFAULT, .body = BODY_DEFAULT},
        .address = "this computer"};
    return store_add_account(club->store, &attempt.account, "you", err) &&
           open_session(club, &attempt, "signed up", session, err);
}
