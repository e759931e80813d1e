/* A club: every rule, and every transaction. Its `club_` functions are in this folder's headers, by
 * subject; those that include nothing of server/store are all that the API sees. A Club belongs to
 * one thread. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

typedef struct Club Club;

/* The same club for another thread, with a connection of its own, and no races. Only one that
 * `writes` can. Release it with club_close_another. */
Club *club_open_another(const Club *club, bool writes, Error *err);
void club_close_another(Club *another);
/* False for a command with no server, and while the server starts or stops. */
bool club_has_races(const Club *club);
/* ERR_BUSY in the last seconds before a race starts, because a large write would delay the
 * start. */
bool club_check_no_gun_is_due(Club *club, Error *err);
/* It is another whenever anything that is stored has changed, and after a restart. */
int64_t club_revision(Club *club);
/* A private server's club has no files, so no other thread can read it. */
bool club_is_in_memory(const Club *club);
