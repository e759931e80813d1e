/* A thread for each radio. */
#include "client/sensors/scan.h"

#include "client/sensors/ant_scan.h"
#include "client/sensors/avahi.h"
#include "client/sensors/bluez.h"
#include "common/base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { RETRY_MS = 1000 };

typedef struct {
    Scan *scan;
    Radio radio;
    pthread_t thread;
    bool is_running;
} Searcher;

struct Scan {
    Radios *radios;
    Finds *finds;
    Searcher searchers[RADIO_COUNT];
    atomic_bool stopping;
};

static bool is_stopping(void *scan)
{
    return ((Scan *)scan)->stopping;
}

static void *search(void *argument)
{
    const Searcher *searcher = argument;
    Scan *scan = searcher->scan;
    Halt halt = {is_stopping, scan};
    do {
        Error cause = {0};
        if (searcher->radio == RADIO_BLUETOOTH)
            bluez_scan(scan->finds, halt, &cause);
        else if (searcher->radio == RADIO_ANT)
            ant_scan(scan->radios, scan->finds, halt, &cause);
        else
            avahi_scan(scan->finds, halt, &cause);
        finds_set_trouble(scan->finds, searcher->radio, &cause);
    } while (halt_sleep(halt, RETRY_MS));
    return NULL;
}

Scan *scan_start(Radios *radios)
{
    Scan *scan = memory_zeroed(1, sizeof *scan);
    scan->radios = radios;
    scan->finds = finds_create();
    for (Radio radio = 0; radio < RADIO_COUNT; radio++) {
        Searcher *searcher = &scan->searchers[radio];
        Error err;
        *searcher = (Searcher){.scan = scan, .radio = radio};
        searcher->is_running = worker_start(&searcher->thread, search, searcher, &err);
        if (!searcher->is_running)
            finds_set_trouble(scan->finds, radio, &err);
    }
    return scan;
}

void scan_stop(Scan *scan)
{
    if (!scan)
        return;
    scan->stopping = true;
    for (Radio radio = 0; radio < RADIO_COUNT; radio++)
        if (scan->searchers[radio].is_running)
            pthread_join(scan->searchers[radio].thread, NULL);
    finds_destroy(scan->finds);
    free(scan);
}

void scan_list(Scan *scan, FindList *out)
{
    finds_list(scan->finds, out);
}
