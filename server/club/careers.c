#include "server/club/careers.h"

#include "common/base/text.h"
#include "server/club/names.h"
#include "server/club/parts.h"
#include "server/club/rating.h"
#include "server/store/form_rows.h"

enum { RIDES_SHOWN = 20 };

bool club_get_career(Club *club, const char *name, bool racers_only, Career *career, Error *err)
{
    Account account;
    NameKey key = name_key(name);
    *career = (Career){0};
    if (!store_find_account(club->store, &key, &account, err) ||
        !store_get_tally(club->store, account.id, &career->tally, err))
        return false;
    if (!account.id || (racers_only && career->tally.starts == 0))
        return error_set(err, ERR_NOT_FOUND, "nobody called \"%.200s\" has raced here yet", name);
    career->account = account.id;
    text_copy(career->name, sizeof career->name, account.name);
    return rating_of(club->store, &account, &career->rating, err) &&
           (career->rides = store_list_past_rides(club->store, account.id, RIDES_SHOWN,
                                                  &career->ride_count, err));
}
