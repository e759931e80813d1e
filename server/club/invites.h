/* Links with which people register, or choose a new password.
 *
 * The database has only a seed and a hash of each code. The code follows from that seed and the
 * data folder's invite key, which no backup holds. So a link can be shown again, and neither the
 * database nor a backup gives one away. */
#pragma once

#include "server/club/club.h"
#include "server/club/secrets.h"

enum { INVITE_USES_MAX = 10000, INVITE_DAYS_MAX = 3650, SERVER_URL_SIZE = 512 };

typedef struct {
    uint32_t id;
    AccountId account;      /* of the one member whom it is for, or 0 */
    char name[NAME_SIZE];   /* theirs */
    char code[SECRET_SIZE]; /* empty if it cannot be had again */
    char server_url[SERVER_URL_SIZE];
    int64_t expires_ms;
    int uses;
    bool has_password;
} InviteLink;

/* Where riders find the server. There are no links before this. */
bool club_set_server_url(Club *club, const char *url, Error *err);
bool club_get_server_url(Club *club, char url[SERVER_URL_SIZE], Error *err); /* "" before it */
bool club_invite_riders(Club *club, uint32_t uses, uint32_t days, InviteLink *link, Error *err);
/* It sets that account's password, once, and cancels its earlier link. */
bool club_invite_member(Club *club, const Account *account, InviteLink *link, Error *err);
/* Cancels the previous admin link. The code is left empty if the club has an admin. */
bool club_invite_first_admin(Club *club, InviteLink *link, Error *err);
/* Those that still work. A personal link gives its account away, so only an admin may see or revoke
 * one. Release the list with free(). */
InviteLink *club_list_invites(Club *club, Role asking, int *count, Error *err);
bool club_revoke_invite(Club *club, Role asking, uint32_t id, InviteLink *link, Error *err);
