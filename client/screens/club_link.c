/* Logging in without blocking a frame. */
#include "client/screens/club_link.h"

#include "client/ride/login.h"
#include "common/base/text.h"

void club_link_close(ClubLink *club)
{
    link_request_destroy(club->login);
    link_request_destroy(club->body_change);
    link_request_destroy(club->look_change);
    link_destroy(club->link);
    *club = (ClubLink){0};
}

bool club_link_log_in(Profile profile, ClubLink *club, const ClubLogin *login)
{
    club_link_close(club);
    club->link = link_connect(&login->address);
    club->status = link_status(club->link);
    club->entry = login->entry;
    if (login->entry == CLUB_SIGN_UP)
        club->login = link_sign_up(club->link, login->name, login->password, &login->body);
    else if (login->entry == CLUB_LOG_IN)
        club->login = link_log_in(club->link, login->name, login->password);
    else
        club->login = login_resume(profile, club->link, login->name);
    if (!club->login)
        club_link_close(club);
    return club->login != NULL;
}

bool club_link_is_logged_in(const ClubLink *club)
{
    return club->link && !club->login && club->status.logged_in &&
           club->status.state != LINK_FAILED;
}

void club_link_set_body(ClubLink *club, const Body *body)
{
    Body given = body_with_fallback(*body, club->status.given);
    if (!club_link_is_logged_in(club) || body_equals(&given, &club->status.given))
        return;
    link_request_destroy(club->body_change);
    club->body_change = link_set_body(club->link, body);
}

static bool same_look(Look a, Look b)
{
    return look_pack(a) == look_pack(b);
}

/* The account's body and look are taken, as they may have been corrected on the site. Only what
 * has changed here since they last agreed is sent, and not after a login by password, which may be
 * another person's. What the account lacks is filled from anything but a default. */
static void agree_with_account(ClubLink *club, Settings *settings)
{
    const LinkStatus *account = &club->status;
    bool is_resumed = club->entry == CLUB_RESUME;
    Body agreed = body_with_fallback(settings->account_body, settings->body);
    Body body = is_resumed ? body_changes(agreed, settings->body) : (Body){0};
    body = body_with_fallback(body, account->given);
    body = body_with_fallback(body, body_changes(BODY_DEFAULT, settings->body));
    settings->body = body_with_fallback(body, BODY_DEFAULT);
    club_link_set_body(club, &body);
    bool is_own_look = is_resumed ? look_pack(settings->look) != (uint32_t)settings->account_look
                                  : same_look(account->look, (Look){0});
    settings->look = is_own_look ? settings->look : account->look;
    club->offered_look = account->look;
}

/* One request at a time, so that leafing through the colours does not queue each of them. */
static bool keep_look_sent(ClubLink *club, Look look, Error *err)
{
    Error why = {0};
    if (club->look_change && link_request_poll(club->look_change, &why) == REQUEST_PENDING)
        return true;
    link_request_destroy(club->look_change);
    club->look_change = NULL;
    if (club_link_is_logged_in(club) && !same_look(look, club->offered_look))
        club->look_change = link_set_look(club->link, club->offered_look = look);
    /* An older server keeps no looks, and the rider has lost nothing by that. */
    return why.code == ERR_NONE || why.code == ERR_UNSUPPORTED ||
           error_set(err, why.code, "your account still has your old kit: %s", why.message);
}

static bool finish_body_change(ClubLink *club, Error *err)
{
    if (!club->body_change)
        return true;
    LinkRequestState state = link_request_poll(club->body_change, err);
    if (state != REQUEST_PENDING) {
        link_request_destroy(club->body_change);
        club->body_change = NULL;
    }
    return state != REQUEST_FAILED ||
           error_prefix(err, "your account still has your old weight, height and FTP");
}

bool club_link_update(Profile profile, ClubLink *club, Settings *settings, Error *err)
{
    if (!club->link)
        return true;
    LinkRequestState state =
        club->login ? link_request_poll(club->login, &club->error) : REQUEST_PENDING;
    club->status = link_status(club->link);
    if (club_link_is_logged_in(club)) {
        settings->account_body = club->status.given;
        if (!club->look_change)
            settings->account_look = (int)look_pack(club->offered_look);
    }
    if (state == REQUEST_PENDING)
        return finish_body_change(club, err) && keep_look_sent(club, settings->look, err);
    link_request_destroy(club->login);
    club->login = NULL;
    if (state == REQUEST_FAILED)
        return true;
    address_format_url(settings->server, &club->status.address);
    text_copy(settings->user, sizeof settings->user, club->status.name);
    agree_with_account(club, settings);
    return login_remember(profile, club->link, err);
}
