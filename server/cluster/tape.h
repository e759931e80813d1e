/* A tape: entries of any size on one subject of the stream, in one order that everybody agrees on.
 * It belongs to one thread.
 *
 * Each message names the one that it follows. Of two that follow the same, only the first in the
 * stream counts, and a writer reads back what it wrote. So a message may be sent twice, and a
 * writer that was thought dead can add nothing once another has written. NATS is asked to refuse
 * such messages too, but 2.9.10 lets two through if they come together. */
#pragma once

#include "common/base/random.h"
#include "server/cluster/stream.h"

typedef enum {
    TAPE_DONE,
    TAPE_AT_END, /* there is no further entry yet */
    TAPE_LATER,  /* NATS did not answer; the same call may be made again */
    TAPE_TAKEN,  /* somebody else has written, or the tape has gone */
} TapeStatus;

typedef struct {
    Buffer bytes;
    uint64_t sequence; /* of its first message; later entries have higher ones */
    MachineId writer;
} TapeEntry;

typedef struct {
    Broker *broker;
    TapeName name;
    TapeEntry entry; /* the last that was read or written, until the next call */
    bool is_in_entry;
    uint64_t seen;      /* the sequence of the last message, whether it counts or not */
    uint64_t last_link; /* the mark of the last that counts */
    uint64_t sought;

    Random links;
    Buffer unwritten;
    size_t written_bytes;
    uint64_t sent_link; /* of a message that may or may not have arrived */
    int64_t refused_since_ms;
} Tape;

Tape tape_open(Broker *broker, TapeName name);
void tape_close(Tape *tape);
/* Before the first read, so that it begins at the entry with this sequence. */
void tape_seek(Tape *tape, uint64_t sequence);
/* TAPE_DONE with the next entry in `tape->entry`. */
TapeStatus tape_read(Tape *tape);
/* Takes the entry, which is not empty. For a tape that has been read to its end, and flushed. */
void tape_add(Tape *tape, Buffer *entry);
bool tape_is_flushed(const Tape *tape);
/* TAPE_DONE once the entry is on the tape, and so on a majority of NATS's servers. */
TapeStatus tape_flush(Tape *tape);
/* Instead, for a tape that nobody else writes and this one never reads: a small part of the entry,
 * which frames do not wait long behind. Nothing is read back. TAPE_DONE or TAPE_LATER. */
TapeStatus tape_trickle(Tape *tape);
