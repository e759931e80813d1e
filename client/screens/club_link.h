/* The window's one connection to a club's server, and who is logged in on it. All zero is none.
 * Logging in and closing replace the link, so no screen may hold one of its requests then. */
#pragma once

#include "client/link/link.h"
#include "client/store/settings.h"

typedef enum { CLUB_RESUME, CLUB_LOG_IN, CLUB_SIGN_UP } ClubEntry;

typedef struct {
    Link *link;
    LinkStatus status;  /* as of the last club_link_update */
    LinkRequest *login; /* while one is under way */
    ClubEntry entry;
    LinkRequest *body_change, *look_change;
    Look offered_look; /* the last that the account gave or was sent */
    Error error;       /* why the last login failed */
} ClubLink;

typedef struct {
    ClubEntry entry;
    ServerAddress address;
    const char *name;
    const char *password; /* not for CLUB_RESUME, which uses the stored token */
    Body body;            /* for CLUB_SIGN_UP */
} ClubLogin;

/* False if there is no token to resume with. */
bool club_link_log_in(Profile profile, ClubLink *club, const ClubLogin *login);
/* Call every frame. A login that succeeds is remembered, and leaves `settings` and the account
 * with the same body and look; a look that changes later is sent. False if that could not be
 * stored. */
bool club_link_update(Profile profile, ClubLink *club, Settings *settings, Error *err);
bool club_link_is_logged_in(const ClubLink *club);
/* Does nothing unless logged in. */
void club_link_set_body(ClubLink *club, const Body *body);
void club_link_close(ClubLink *club);
