#include "server/api/shared_rows.h"

#include "common/base/memory.h"
#include "server/api/messages.h"

#include <stdlib.h>

typedef struct RowOwner {
    AccountId account;
    int row;
} RowOwner;

static int compare_owners(const void *left, const void *right)
{
    const RowOwner *a = left, *b = right;
    return (a->account > b->account) - (a->account < b->account);
}

static void pack_rows(RowList list, const Asker *asker, int first, int count, Buffer *out)
{
    if (count == 0)
        return;
    Arena arena = {0};
    EventResults part = *list.results;
    part.rows += first;
    part.count = count;
    Wire__Entry entry = WIRE__ENTRY__INIT;
    Wire__Results results = WIRE__RESULTS__INIT;
    Wire__Outcomes outcomes = WIRE__OUTCOMES__INIT;
    entry.outcomes = outcomes.results = results.results = message_rows(&arena, asker, &part);
    entry.n_outcomes = outcomes.n_results = results.n_results = count;
    wire_pack(list.kind == WIRE__REPLY__BODY_ENTRY     ? &entry.base
              : list.kind == WIRE__REPLY__BODY_RESULTS ? &results.base
                                                       : &outcomes.base,
              out);
    arena_free(&arena);
}

SharedRows shared_rows_pack(RowList list, Buffer *fields)
{
    int count = list.results->count;
    SharedRows shared = {.starts = memory_zeroed(count + 1, sizeof(size_t)),
                         .owners = memory_zeroed(count, sizeof(RowOwner)),
                         .count = count};
    shared.starts[0] = fields->size;
    for (int i = 0; i < count; i++) {
        pack_rows(list, &(Asker){0}, i, 1, fields);
        shared.starts[i + 1] = fields->size;
        shared.owners[i] = (RowOwner){list.results->rows[i].account, i};
    }
    qsort(shared.owners, count, sizeof(RowOwner), compare_owners);
    shared.bytes = shared_bytes_take(fields);
    return shared;
}

void shared_rows_free(SharedRows *shared)
{
    shared_bytes_release(shared->bytes);
    free(shared->starts);
    free(shared->owners);
    *shared = (SharedRows){0};
}

Bulk shared_rows_write(const SharedRows *shared, RowList list, const Asker *asker,
                       const ProtobufCMessage *fields, Buffer *message)
{
    const RowOwner *owner = asker->account
                                ? bsearch(&(RowOwner){asker->account}, shared->owners,
                                          shared->count, sizeof(RowOwner), compare_owners)
                                : NULL;
    bool sees_all = asker_may_see_private(asker, 0);
    int first = owner && !sees_all ? owner->row : 0;
    int end = sees_all ? shared->count : first + (owner != NULL);
    Buffer own = {0};
    if (fields)
        wire_pack(fields, &own);
    pack_rows(list, asker, first, end - first, &own);
    size_t gap_start = shared->starts[first], gap_end = shared->starts[end];
    write_varint(message, (uint64_t)list.kind << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
    write_varint(message, shared->bytes->size - (gap_end - gap_start) + own.size);
    Bulk bulk = {shared_bytes_hold(shared->bytes), message->size, gap_start, gap_end};
    buffer_append(message, own.data, own.size);
    buffer_free(&own);
    return bulk;
}
