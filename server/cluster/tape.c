#include "server/cluster/tape.h"

#include "common/base/clock.h"
#include "common/base/maths.h"

/* A new leader may be a moment behind, so NATS must refuse for this long to be believed. */
enum { REFUSED_FOR_MS = 10000 };
enum { PIECE_IS_FIRST = 1, PIECE_IS_LAST = 2 };
enum { TRICKLE_PIECES = 128, TRICKLE_MIN_BYTES = 64 * 1024 };

typedef struct {
    uint64_t follows, link;
    MachineId writer;
    uint8_t marks;
} Head;

static void code_head(Coder *coder, Head *head)
{
    CODE(coder, head->follows);
    CODE(coder, head->link);
    CODE(coder, head->writer);
    CODE(coder, head->marks);
}

Tape tape_open(Broker *broker, TapeName name)
{
    return (Tape){broker, name, .links = random_stream(random_fresh_seed(), broker_self(broker))};
}

void tape_close(Tape *tape)
{
    buffer_free(&tape->entry.bytes);
    buffer_free(&tape->unwritten);
}

void tape_seek(Tape *tape, uint64_t sequence)
{
    tape->sought = sequence;
    tape->seen = sequence - 1;
}

/* An entry whose writer died half way is dropped when the next begins. */
static void take_piece(Tape *tape, const Head *head, Reader *in)
{
    tape->last_link = head->link;
    if (head->marks & PIECE_IS_FIRST) {
        tape->entry.bytes.size = 0;
        tape->entry.sequence = tape->seen;
        tape->entry.writer = head->writer;
    }
    size_t size = reader_remaining(in);
    buffer_append(&tape->entry.bytes, read_bytes(in, size), size);
    tape->is_in_entry = !(head->marks & PIECE_IS_LAST);
}

/* Moves on by one message that counts. */
static TapeStatus read_piece(Tape *tape)
{
    Buffer message = {0};
    StreamAnswer answer;
    while ((answer = stream_get(tape->broker, tape->name, &tape->seen, &message)) == STREAM_YES) {
        Coder coder = coder_reading(message.data, message.size);
        Head head;
        code_head(&coder, &head);
        bool is_next = tape->sought > tape->entry.sequence ? tape->seen == tape->sought
                                                           : head.follows == tape->last_link;
        if (coder_require(&coder, is_next && reader_remaining(&coder.in) > 0)) {
            take_piece(tape, &head, &coder.in);
            break;
        }
    }
    buffer_free(&message);
    return answer == STREAM_YES ? TAPE_DONE : answer == STREAM_NO ? TAPE_AT_END : TAPE_LATER;
}

TapeStatus tape_read(Tape *tape)
{
    TapeStatus status;
    while ((status = read_piece(tape)) == TAPE_DONE && tape->is_in_entry)
        continue;
    return status;
}

void tape_add(Tape *tape, Buffer *entry)
{
    tape->unwritten = *entry;
    tape->written_bytes = 0;
    *entry = (Buffer){0};
}

bool tape_is_flushed(const Tape *tape)
{
    return tape->unwritten.size == 0;
}

static size_t piece_size(const Tape *tape, size_t most_bytes)
{
    size_t left = tape->unwritten.size - tape->written_bytes;
    return left < most_bytes ? left : most_bytes;
}

static StreamAnswer send_piece(Tape *tape, size_t size)
{
    if (!tape->sent_link)
        tape->sent_link = random_next(&tape->links) | 1;
    Head head = {tape->last_link, tape->sent_link, broker_self(tape->broker)};
    head.marks |= tape->written_bytes == 0 ? PIECE_IS_FIRST : 0;
    head.marks |= tape->written_bytes + size == tape->unwritten.size ? PIECE_IS_LAST : 0;
    Buffer message = {0};
    Coder coder = coder_writing(&message);
    code_head(&coder, &head);
    buffer_append(&message, tape->unwritten.data + tape->written_bytes, size);
    StreamAnswer answer = stream_put(tape->broker, tape->name, tape->seen, &message);
    buffer_free(&message);
    return answer;
}

static void pass_piece(Tape *tape, size_t size)
{
    tape->written_bytes += size;
    tape->last_link = tape->sent_link;
    tape->sent_link = 0;
    if (tape->written_bytes == tape->unwritten.size)
        buffer_free(&tape->unwritten);
}

static TapeStatus flush_piece(Tape *tape)
{
    size_t size = piece_size(tape, BROKER_PIECE_BYTES);
    StreamAnswer answer = send_piece(tape, size);
    TapeStatus status = read_piece(tape);
    if (status != TAPE_AT_END || answer == STREAM_UNKNOWN)
        tape->refused_since_ms = 0;
    else if (!tape->refused_since_ms)
        tape->refused_since_ms = clock_monotonic_ms();
    else if (clock_monotonic_ms() - tape->refused_since_ms > REFUSED_FOR_MS)
        return TAPE_TAKEN;
    if (status != TAPE_DONE)
        return TAPE_LATER;
    if (tape->last_link != tape->sent_link)
        return TAPE_TAKEN;
    pass_piece(tape, size);
    return TAPE_DONE;
}

TapeStatus tape_flush(Tape *tape)
{
    TapeStatus status = TAPE_DONE;
    while (status == TAPE_DONE && !tape_is_flushed(tape))
        status = flush_piece(tape);
    return status;
}

TapeStatus tape_trickle(Tape *tape)
{
    size_t even_bytes = tape->unwritten.size / TRICKLE_PIECES;
    size_t size =
        piece_size(tape, (size_t)clamp((double)even_bytes, TRICKLE_MIN_BYTES, BROKER_PIECE_BYTES));
    if (send_piece(tape, size) != STREAM_YES)
        return TAPE_LATER;
    pass_piece(tape, size);
    return TAPE_DONE;
}
