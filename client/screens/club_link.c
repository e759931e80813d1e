/* Logging in without blocking a frame. */
#include "client/screens/club_link.h"

#include "client/ride/login.h"
#include "common/base/text.h"

void club_link_close(ClubLink *club)
{
    link_request_destroy(club->login);
    link_request_destroy(club->body_change);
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

static bool same_body(Body a, Body b)
{
    return a.mass_kg == b.mass_kg && a.height_cm == b.height_cm && a.ftp_w == b.ftp_w;
}

void club_link_set_body(ClubLink *club, const Body *body)
{
    if (!club_link_is_logged_in(club) || same_body(*body, club->status.body))
        return;
    link_request_destroy(club->body_change);
    club->body_change = link_set_body(club->link, body);
}

/* Chooses between the weight, height and FTP in the settings and those of the account. Numbers that
 * somebody entered beat the defaults. If both were entered, a login by password takes the
 * account's, since it may be another person's; a resumed login sends what was changed offline. */
static void agree_on_body(ClubLink *club, Settings *settings)
{
    bool account_wins = club->entry != CLUB_RESUME || same_body(settings->body, BODY_DEFAULT);
    if (account_wins && !same_body(club->status.body, BODY_DEFAULT))
        settings->body = club->status.body;
    club_link_set_body(club, &settings->body);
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
    if (state == REQUEST_PENDING)
        return finish_body_change(club, err);
    link_request_destroy(club->login);
    club->login = NULL;
    if (state == REQUEST_FAILED)
        return true;
    address_format_url(settings->server, &club->status.address);
    text_copy(settings->user, sizeof settings->user, club->status.name);
    agree_on_body(club, settings);
    return login_remember(profile, club->link, err);
}
