#include "server/club/parts.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/judging.h"
#include "server/club/names.h"
#include "server/club/standings.h"
#include "server/store/name_rows.h"
#include "server/store/series_rows.h"
#include "server/store/store.h"

#include <stdlib.h>
#include <string.h>

/* ---- Upgrading derived rows ---- */

/* Raise this when names are folded, or places are decided, in another way. */
enum { DERIVING_VERSION = 2 };

#define SETTING_DERIVED_BY "derived_by"

static bool key_name(Store *store, NamedKind kind, const NameRow *row, Error *err)
{
    NameKey key = name_key(row->name);
    Error why;
    return store_set_name_key(store, kind, row->id, key.folded, &why) ||
           (why.code == ERR_CONFLICT &&
            store_set_name_key(store, kind, row->id, key.exact, &why)) ||
           error_set(err, why.code, "the name \"%s\": %s", row->name, why.message);
}

static bool key_names(Store *store, NamedKind kind, Error *err)
{
    int count;
    NameRow *rows = store_unkey_names(store, kind, &count, err);
    bool ok = rows != NULL;
    for (int i = 0; ok && i < count; i++)
        ok = key_name(store, kind, &rows[i], err);
    free(rows);
    return ok;
}

static bool place_members(Store *store, Error *err)
{
    int count;
    Event *events = store_list_due_events(store, EVENT_FINISHED, INT64_MAX, &count, err);
    bool ok = events != NULL;
    for (int i = 0; ok && i < count; i++)
        ok = judging_store_places(store, &events[i], false, err);
    free(events);
    return ok;
}

static bool find_leaders(Store *store, Error *err)
{
    int count;
    Series *all = store_list_series(store, &count, err);
    bool ok = all != NULL;
    for (int i = 0; ok && i < count; i++)
        ok = standings_store_leaders(store, all[i].id, err);
    free(all);
    return ok;
}

/* The keys of names, members' places and series' leaders. It costs nothing when they are up to
 * date. */
static bool upgrade_derived_rows(Store *store, Error *err)
{
    char stored[64], current[64];
    text_format(current, sizeof current, "%d, Unicode %s", DERIVING_VERSION,
                name_unicode_version());
    if (!store_get_setting(store, SETTING_DERIVED_BY, stored, sizeof stored, err))
        return false;
    if (strcmp(stored, current) == 0)
        return true;
    if (!store_begin(store, err))
        return false;
    bool ok = true;
    for (int kind = 0; ok && kind < NAMED_KIND_COUNT; kind++)
        ok = key_names(store, kind, err);
    ok = ok && place_members(store, err) && find_leaders(store, err) &&
         store_set_setting(store, SETTING_DERIVED_BY, current, err);
    bool was_allowed = store_allow_reserve(store, true); /* or a full disk would stop a start */
    ok = store_end(store, ok, err);
    store_allow_reserve(store, was_allowed);
    return ok;
}

/* ---- The club ---- */

Club *club_create(Store *store, const DataFolder *folder, Registration registration, Error *err)
{
    if (!upgrade_derived_rows(store, err))
        return NULL;
    Club *club = memory_zeroed(1, sizeof *club);
    *club = (Club){store, folder, registration, guesses_create(), 1000 * clock_unix_ms()};
    return club;
}

void club_destroy(Club *club)
{
    if (!club)
        return;
    guesses_destroy(club->guesses);
    free(club);
}

bool club_start_serving(Club *club, RacesOptions options, int nights_kept, Error *err)
{
    if (!club_is_in_memory(club) &&
        !((club->archive =
               archive_start(options.loop, club->store, club->folder, options.vitals, err)) &&
          (club->backups = backups_start(options.loop, club, nights_kept, err))))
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
    backups_stop(club->backups);
    club->backups = NULL;
    archive_stop(club->archive);
    club->archive = NULL;
}

Club *club_open_another(const Club *club, bool writes, Error *err)
{
    Store *store = store_open_another(club->store, writes, err);
    return store ? memory_copy(&(Club){store, club->folder}, sizeof(Club)) : NULL;
}

void club_close_another(Club *another)
{
    if (another)
        store_close(another->store);
    free(another);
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

int64_t club_revision(Club *club)
{
    return club->first_revision + store_revision(club->store);
}

bool club_is_in_memory(const Club *club)
{
    return store_is_in_memory(club->store);
}

LiveView club_view_race(Club *club, RaceId id)
{
    return live_race_view(club->races ? races_find(club->races, id) : NULL);
}

LiveView club_view_event(Club *club, EventId id)
{
    return live_race_view(club->races ? races_find_event(club->races, id) : NULL);
}

int club_list_races_at_hand(Club *club, RaceId *ids, int count_max)
{
    return club->races ? races_list_races_at_hand(club->races, ids, count_max) : 0;
}
