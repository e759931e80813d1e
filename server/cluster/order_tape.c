#include "server/cluster/order_tape.h"

#include "server/cluster/race_coding.h"

enum { INDEX_BITS = 24 }; /* an order's number is its entry's sequence, and then its place there */

void order_batch_add(Buffer *batch, RaceOrder order)
{
    Coder coder = coder_writing(batch);
    code_order(&coder, &order);
}

OrderReader order_reader_open(Broker *broker, RaceId race, uint64_t number)
{
    OrderReader reader = {tape_open(broker, (TapeName){TAPE_ORDERS, race})};
    if (number)
        tape_seek(&reader.tape, number >> INDEX_BITS);
    return reader;
}

TapeStatus order_reader_next(OrderReader *reader, RaceOrder *order)
{
    const TapeEntry *entry = &reader->tape.entry;
    if (reader->batch.in.failed)
        return TAPE_TAKEN;
    if (reader_remaining(&reader->batch.in) == 0) {
        TapeStatus status = tape_read(&reader->tape);
        if (status != TAPE_DONE)
            return status;
        reader->batch = coder_reading(entry->bytes.data, entry->bytes.size);
        reader->last_number = entry->sequence << INDEX_BITS;
    }
    *order = (RaceOrder){.race = reader->tape.name.race, .number = ++reader->last_number};
    code_order(&reader->batch, order);
    return reader->batch.in.failed ? TAPE_TAKEN : TAPE_DONE;
}
