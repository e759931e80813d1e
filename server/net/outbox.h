/* The messages that wait to be written to one WebSocket. A whole field is sent the same course at
 * one moment, so the bulk of a large message is kept once for all outboxes that hold it. */
#pragma once

#include "server/api/api.h"
#include "server/net/budget.h"

/* All zero, with the first three members of its claim set, is empty. */
typedef struct {
    Claim claim; /* on what is not shared */
    struct Outgoing *first, *last;
    size_t bytes, shared_bytes; /* the second is part of the first */
    size_t written_bytes;       /* of the first message */
} Outbox;

typedef struct {
    bool is_first, is_last; /* of its message */
} OutboxPiece;

/* Takes the message and its bulk. A sender names the bulk when it builds many messages at once.
 * Replies are built one by one, so a large one is searched here for bytes that are already
 * queued. */
void outbox_push(Outbox *outbox, Buffer message, Bulk bulk, Budget *budget);
/* Appends the next bytes of the first message to `out`. */
OutboxPiece outbox_take(Outbox *outbox, size_t size_max, Buffer *out);
void outbox_clear(Outbox *outbox);
