#include "server/net/outbox.h"

#include "common/base/memory.h"
#include "server/api/packed_fields.h"

#include <stdlib.h>

enum { BULK_MIN_BYTES = 32 * 1024, BULK_DEPTH_MAX = 2 };

typedef struct Outgoing {
    struct Outgoing *next;
    Buffer rest; /* all but the bulk */
    Bulk bulk;
    Claim bulk_claim;
} Outgoing;

static Reader longest_field(Reader message)
{
    Reader longest = {0};
    for (PackedField field; packed_next_field(&message, &field);)
        if (field.content.size > longest.size)
            longest = field.content;
    return longest;
}

/* The innermost field that makes up most of a reply: the course in an entry, or the standings
 * without the request's id. Any range would be sent correctly, but this one is likely to be the
 * same in other callers' replies. */
static Reader find_bulk(const Buffer *message)
{
    Reader bulk = reader_over(message->data, message->size);
    for (int depth = 0; depth < BULK_DEPTH_MAX; depth++) {
        Reader inner = longest_field(bulk);
        if (inner.size <= message->size / 2)
            break;
        bulk = inner;
    }
    return bulk;
}

/* Leaves the rest in `message`. */
static Bulk cut_out_bulk(Buffer *message, Budget *budget)
{
    Buffer whole = *message;
    Reader found = find_bulk(&whole);
    SharedBytes *equal = budget_hold_equal(budget, found.data, found.size);
    Bulk bulk = {equal ? equal : shared_bytes_copy(found.data, found.size),
                 .head_size = found.data - whole.data, found.size, found.size};
    *message = (Buffer){0};
    budget_append(message, whole.data, bulk.head_size);
    budget_append(message, found.data + found.size, whole.size - bulk.head_size - found.size);
    buffer_free(&whole);
    return bulk;
}

/* Without its gap. */
static size_t bulk_size(const Outgoing *outgoing)
{
    const Bulk *bulk = &outgoing->bulk;
    return bulk->bytes ? bulk->bytes->size - (bulk->gap_end - bulk->gap_start) : 0;
}

void outbox_push(Outbox *outbox, Buffer message, Bulk bulk, Budget *budget)
{
    if (!bulk.bytes && message.size >= BULK_MIN_BYTES)
        bulk = cut_out_bulk(&message, budget);
    Outgoing *outgoing = memory_zeroed(1, sizeof *outgoing);
    *outgoing = (Outgoing){
        .rest = message,
        .bulk = bulk,
        .bulk_claim = {outbox->claim.owner, outbox->claim.cut_off, outbox->claim.doorbell}};
    if (bulk.bytes)
        claim_shared(&outgoing->bulk_claim, budget, bulk.bytes);
    *(outbox->first ? &outbox->last->next : &outbox->first) = outgoing;
    outbox->last = outgoing;
    outbox->bytes += sizeof *outgoing + message.size + bulk_size(outgoing);
    outbox->shared_bytes += bulk_size(outgoing);
    claim_bytes(&outbox->claim, budget, outbox->bytes - outbox->shared_bytes);
}

static void remove_first(Outbox *outbox)
{
    Outgoing *outgoing = outbox->first;
    outbox->first = outgoing->next;
    outbox->written_bytes = 0;
    outbox->bytes -= sizeof *outgoing + outgoing->rest.size + bulk_size(outgoing);
    outbox->shared_bytes -= bulk_size(outgoing);
    claim_bytes(&outbox->claim, outbox->claim.budget, outbox->bytes - outbox->shared_bytes);
    claim_release(&outgoing->bulk_claim);
    shared_bytes_release(outgoing->bulk.bytes);
    buffer_free(&outgoing->rest);
    free(outgoing);
}

/* The bytes from `at` to the end of whichever part that is in. */
static Reader part_from(const Outgoing *outgoing, size_t at)
{
    const Bulk *bulk = &outgoing->bulk;
    const Buffer *rest = &outgoing->rest;
    if (!bulk->bytes)
        return reader_over(rest->data + at, rest->size - at);
    const Reader parts[] = {
        reader_over(rest->data, bulk->head_size),
        reader_over(bulk->bytes->data, bulk->gap_start),
        reader_over(rest->data + bulk->head_size, rest->size - bulk->head_size),
        reader_over(bulk->bytes->data + bulk->gap_end, bulk->bytes->size - bulk->gap_end),
    };
    const Reader *part = parts;
    for (; part < parts + COUNT_OF(parts) - 1 && at >= part->size; part++)
        at -= part->size;
    return reader_over(part->data + at, part->size - at);
}

OutboxPiece outbox_take(Outbox *outbox, size_t size_max, Buffer *out)
{
    const Outgoing *outgoing = outbox->first;
    size_t start = outbox->written_bytes, left = outgoing->rest.size + bulk_size(outgoing) - start;
    OutboxPiece piece = {start == 0, left <= size_max};
    for (size_t wanted = piece.is_last ? left : size_max; wanted > 0;) {
        Reader part = part_from(outgoing, outbox->written_bytes);
        size_t size = part.size < wanted ? part.size : wanted;
        buffer_append(out, part.data, size);
        outbox->written_bytes += size;
        wanted -= size;
    }
    if (piece.is_last)
        remove_first(outbox);
    return piece;
}

void outbox_clear(Outbox *outbox)
{
    while (outbox->first)
        remove_first(outbox);
}
