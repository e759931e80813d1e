/* Links with which people register, or choose a new password. */
#pragma once

#include "server/club/club.h"
#include "server/club/secrets.h"

enum { INVITE_USES_MAX = 10000, INVITE_DAYS_MAX = 3650, SERVER_URL_SIZE = 512 };

typedef struct {
    char code[SECRET_SIZE];
    char server_url[SERVER_URL_SIZE];
    int64_t expires_ms;
    char name[NAME_SIZE]; /* of the one member whom it is for, or empty */
} InviteLink;

/* Where riders find the server. There are no links before this. */
bool club_set_server_url(Club *club, const char *url, Error *err);
bool club_invite_riders(Club *club, uint32_t uses, uint32_t days, InviteLink *link, Error *err);
/* It sets that account's password, once. */
bool club_invite_member(Club *club, const Account *account, int days, InviteLink *link, Error *err);
/* Cancels the previous admin link. The code is left empty if the club has an admin. */
bool club_invite_first_admin(Club *club, InviteLink *link, Error *err);
