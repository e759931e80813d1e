/* A race's orders on their tape, a batch to an entry. The first opens the race. */
#pragma once

#include "server/cluster/tape.h"

typedef struct {
    Tape tape;
    Coder batch;
    uint64_t last_number;
} OrderReader;

void order_batch_add(Buffer *batch, RaceOrder order);

/* From the batch of the order with this number, or from the start if it is 0. */
OrderReader order_reader_open(Broker *broker, RaceId race, uint64_t number);
/* TAPE_DONE with the next order, numbered. TAPE_TAKEN if it cannot be read. */
TapeStatus order_reader_next(OrderReader *reader, RaceOrder *order);
