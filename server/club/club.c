#include "server/club/parts.h"

#include "common/base/memory.h"
#include "server/club/upgrade.h"

#include <stdlib.h>

Club *club_create(Store *store, const DataFolder *folder, Registration registration, Error *err)
{
    if (!upgrade_derived_rows(store, err))
        return NULL;
    Club *club = memory_zeroed(1, sizeof *club);
    *club = (Club){store, folder, registration, guesses_create()};
    return club;
}

void club_destroy(Club *club)
{
    if (!club)
        return;
    guesses_destroy(club->guesses);
    free(club);
}

bool club_start_serving(Club *club, RacesOptions options, Error *err)
{
    if (!club_is_in_memory(club) &&
        !(club->archive =
              archive_start(options.loop, club->store, club->folder, options.vitals, err)))
        return false;
    options.store = club->store;
    options.folder = club->folder;
    options.archive = club->archive;
    club->races = races_create(&options);
    return true;
}

void club_stop_serving(Club *club)
{
    if (!club)
        return;
    races_destroy(club->races);
    club->races = NULL;
    archive_stop(club->archive);
    club->archive = NULL;
}

Club *club_open_reader(const Club *club, Error *err)
{
    Store *store = store_open_another(club->store, false, err);
    return store ? memory_copy(&(Club){store, club->folder}, sizeof(Club)) : NULL;
}

void club_close_reader(Club *reader)
{
    if (reader)
        store_close(reader->store);
    free(reader);
}

bool club_has_races(const Club *club)
{
    return club->races != NULL;
}

bool club_check_no_gun_is_due(Club *club, Error *err)
{
    enum { LARGE_WRITE_MAX_MS = 3000 };
    return !club->races || !races_has_gun_within(club->races, LARGE_WRITE_MAX_MS) ||
           error_set(err, ERR_BUSY, "races are starting; try again in a moment");
}

bool club_is_in_memory(const Club *club)
{
    return store_is_in_memory(club->store);
}
