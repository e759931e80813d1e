#include "server/cluster/roll_shelf.h"

#include "common/base/memory.h"
#include "server/api/standby.h"
#include "server/cluster/tape.h"
#include "server/race/nodes.h"

#include <pthread.h>
#include <stdlib.h>

struct RollShelf {
    Broker *broker;
    pthread_mutex_t lock; /* for changing these, and for reading them on another thread */
    Roll *rolls[NODE_EVENTS_MAX];
    TapeName names[NODE_EVENTS_MAX];
    int count;
};

RollShelf *roll_shelf_create(Broker *broker)
{
    RollShelf *shelf = memory_zeroed(1, sizeof *shelf);
    shelf->broker = broker;
    pthread_mutex_init(&shelf->lock, NULL);
    return shelf;
}

void roll_shelf_destroy(RollShelf *shelf)
{
    for (int i = 0; i < shelf->count; i++)
        roll_destroy(shelf->rolls[i]);
    pthread_mutex_destroy(&shelf->lock);
    free(shelf);
}

static void fetch(RollShelf *shelf, TapeName name)
{
    int i = 0;
    while (i < shelf->count && shelf->names[i].race != name.race)
        i++;
    if (i == NODE_EVENTS_MAX || (i < shelf->count && shelf->names[i].version >= name.version))
        return;
    Tape tape = tape_open(shelf->broker, name);
    Roll *roll = tape_read(&tape) == TAPE_DONE ? roll_read(&tape.entry.bytes) : NULL;
    tape_close(&tape);
    if (!roll)
        return;
    pthread_mutex_lock(&shelf->lock);
    if (i < shelf->count)
        roll_destroy(shelf->rolls[i]);
    shelf->count += i == shelf->count;
    shelf->rolls[i] = roll;
    shelf->names[i] = name;
    pthread_mutex_unlock(&shelf->lock);
}

void roll_shelf_refresh(RollShelf *shelf, const Contents *contents)
{
    pthread_mutex_lock(&shelf->lock);
    for (int i = shelf->count - 1; i >= 0; i--)
        if (!contents_find(contents, TAPE_ROLL, shelf->names[i].race)) {
            roll_destroy(shelf->rolls[i]);
            shelf->rolls[i] = shelf->rolls[--shelf->count];
            shelf->names[i] = shelf->names[shelf->count];
        }
    pthread_mutex_unlock(&shelf->lock);
    for (int i = 0; i < contents->count; i++)
        if (contents->tapes[i].kind == TAPE_ROLL)
            fetch(shelf, contents->tapes[i]);
}

Delivery roll_shelf_answer(RollShelf *shelf, const Arrival *opening, const Buffer *request)
{
    pthread_mutex_lock(&shelf->lock);
    Delivery delivery = standby_answer(shelf->rolls, shelf->count, opening, request);
    pthread_mutex_unlock(&shelf->lock);
    return delivery;
}
