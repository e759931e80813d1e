#include "server/club/upgrade.h"

#include "common/base/text.h"
#include "server/club/judging.h"
#include "server/club/names.h"
#include "server/store/name_rows.h"

#include <stdlib.h>
#include <string.h>

/* Raise this when names are folded, or places are decided, in another way. */
enum { DERIVING_VERSION = 1 };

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
        ok = judging_store_places(store, &events[i], err);
    free(events);
    return ok;
}

bool upgrade_derived_rows(Store *store, Error *err)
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
    ok = ok && place_members(store, err) &&
         store_set_setting(store, SETTING_DERIVED_BY, current, err);
    bool was_allowed = store_allow_reserve(store, true); /* or a full disk would stop a start */
    ok = store_end(store, ok, err);
    store_allow_reserve(store, was_allowed);
    return ok;
}
