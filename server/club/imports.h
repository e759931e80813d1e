/* Adding the members of a list. */
#pragma once

#include "server/club/accounts.h"
#include "server/club/invites.h"

enum { IMPORTED_MAX = 10000 };

typedef struct {
    NewAccount wanted; /* with no password */
    uint32_t row;      /* by which a failure names it */
    bool is_new;       /* these two are set by the import */
    InviteLink link;   /* only its name, unless it is new and this is no preview */
} ImportedMember;

/* All or none. A preview is refused as the import would be, and changes nothing. */
bool club_import_members(Club *club, ImportedMember *members, size_t count, bool is_preview,
                         Error *err);
