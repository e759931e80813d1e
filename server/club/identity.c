#include "server/club/identity.h"

#include "common/base/text.h"
#include "server/club/names.h"
#include "server/club/parts.h"

#define SETTING_NAME "club_name"
#define SETTING_COLOUR "club_colour"

bool club_get_identity(Club *club, Identity *identity, Error *err)
{
    return store_get_setting(club->store, SETTING_NAME, identity->name, NAME_SIZE, err) &&
           store_get_setting(club->store, SETTING_COLOUR, identity->colour, COLOUR_SIZE, err);
}

static bool read_colour(char out[COLOUR_SIZE], const char *typed, Error *err)
{
    uint8_t bytes[3];
    if (!text_to_bytes(typed + (*typed == '#'), bytes, sizeof bytes))
        return error_set(err, ERR_MALFORMED, "a colour is six hex digits, such as #ff6b35");
    out[0] = '#';
    text_from_bytes(out + 1, bytes, sizeof bytes);
    return true;
}

bool club_set_identity(Club *club, const char *name, const char *colour, Error *err)
{
    Store *store = club->store;
    Identity identity;
    if (!club_get_identity(club, &identity, err) ||
        (*name && !name_tidy(identity.name, NAME_LENGTH_MAX, name, "a club's name", err)) ||
        (*colour && !read_colour(identity.colour, colour, err)) || !store_begin(store, err))
        return false;
    bool ok = store_set_setting(store, SETTING_NAME, identity.name, err) &&
              store_set_setting(store, SETTING_COLOUR, identity.colour, err);
    return store_end(store, ok, err);
}
