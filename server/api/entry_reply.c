#include "server/api/entry_reply.h"

#include "common/base/memory.h"
#include "server/api/messages.h"
#include "server/api/shared_rows.h"

#include <stdlib.h>

enum { UNSHARED_SEATS_MAX = 256 };

/* The course, the first `seat_count` riders, and the outcomes so far. */
typedef struct KeptEntry {
    struct KeptEntry *next;
    RaceId race;
    unsigned seats_version;
    int seat_count;
    SharedRows shared;
} KeptEntry;

static void drop(KeptEntry **link)
{
    KeptEntry *kept = *link;
    *link = kept->next;
    shared_rows_free(&kept->shared);
    free(kept);
}

void entry_replies_forget(Api *api, RaceId race)
{
    for (KeptEntry **link = &api->entries; *link;)
        if (!race || (*link)->race == race || !club_view_race(api->options.club, (*link)->race).id)
            drop(link);
        else
            link = &(*link)->next;
}

static const KeptEntry *find_fresh(const Api *api, const LiveView *live)
{
    for (const KeptEntry *kept = api->entries; kept; kept = kept->next)
        if (kept->race == live->id && kept->seats_version == live->seats_version &&
            kept->shared.count == live->outcome_count &&
            live->seat_count - kept->seat_count <= UNSHARED_SEATS_MAX)
            return kept;
    return NULL;
}

static const KeptEntry *keep(Api *api, const LiveView *live, RowList list)
{
    Arena arena = {0};
    Buffer fields = {0};
    Wire__Entry entry = WIRE__ENTRY__INIT;
    entry.course = message_course(&arena, &(Asker){.role = ROLE_RIDER}, live->course);
    entry.riders = message_riders(&arena, live, 0);
    entry.n_riders = live->seat_count;
    wire_pack(&entry.base, &fields);
    arena_free(&arena);
    entry_replies_forget(api, live->id);
    KeptEntry kept = {api->entries, live->id, live->seats_version, live->seat_count,
                      shared_rows_pack(list, &fields)};
    return api->entries = memory_copy(&kept, sizeof kept);
}

void entry_reply_write(Call *call, const LiveView *live, const Event *event)
{
    Arena *arena = &call->arena;
    if (live->event->kind != KIND_EVENT || live->seat_count <= UNSHARED_SEATS_MAX) {
        REPLY_WITH(&call->reply, ENTRY, entry) = message_entry(arena, call->caller, live, event);
        return;
    }
    EventResults so_far = {.rows = (ResultRow *)live->outcomes, .count = live->outcome_count};
    RowList list = {WIRE__REPLY__BODY_ENTRY, &so_far};
    const KeptEntry *kept = find_fresh(call->api, live);
    if (!kept)
        kept = keep(call->api, live, list);
    Wire__Entry *own = message_own_entry(arena, call->caller, live, event);
    own->riders = message_riders(arena, live, kept->seat_count);
    own->n_riders = live->seat_count - kept->seat_count;
    call->reply.body_case = WIRE__REPLY__BODY__NOT_SET;
    wire_pack(&call->reply.base, &call->packed);
    call->bulk = shared_rows_write(&kept->shared, list, &call->asker, &own->base, &call->packed);
}
