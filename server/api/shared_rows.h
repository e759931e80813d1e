/* A message that ends with results, for a whole field. Every rider is sent every row, and only
 * their own differs, as it has their watts. The rest is packed once and shared. Otherwise a large
 * field would delay all other races, and use up the memory budget for unsent messages. */
#pragma once

#include "server/api/call.h"
#include "server/club/results.h"

typedef struct {
    Wire__Reply__BodyCase kind; /* entry, outcomes or results; any, if there are no rows */
    const EventResults *results;
} RowList;

/* All zero is none. */
typedef struct SharedRows {
    SharedBytes *bytes;
    size_t *starts; /* of each row, and then the end */
    struct RowOwner *owners;
    int count;
} SharedRows;

/* Takes `fields`, which are packed and come before the rows. */
SharedRows shared_rows_pack(RowList list, Buffer *fields);
void shared_rows_free(SharedRows *shared);
/* Appends the body of a Reply to `message`, and returns the bulk that completes it. `list` is the
 * one that was packed. `fields` are more of them for this asker alone, or NULL. */
Bulk shared_rows_write(const SharedRows *shared, RowList list, const Asker *asker,
                       const ProtobufCMessage *fields, Buffer *message);
