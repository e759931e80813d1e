/* What a search for devices has turned up. Safe from any thread. */
#pragma once

#include "client/sensors/setup.h"

enum { FINDS_MAX = 64 };

typedef enum { RADIO_BLUETOOTH, RADIO_ANT, RADIO_NETWORK, RADIO_COUNT } Radio;

typedef struct {
    PairedDevice device; /* with the roles that it announces */
    int signal_pct;      /* -1 if unknown */
} Find;

/* In the order of finding, so that a list never moves under a rider's finger. */
typedef struct {
    Find items[FINDS_MAX];
    int count;
    Error troubles[RADIO_COUNT]; /* why a radio cannot search; ERR_NONE if it can */
} FindList;

typedef struct Finds Finds;

Finds *finds_create(void);
void finds_destroy(Finds *finds);
/* Adds it, or brings it up to date. One whose source does not parse is left out. */
void finds_note(Finds *finds, const Find *find);
/* NULL for none. */
void finds_set_trouble(Finds *finds, Radio radio, const Error *trouble);
void finds_list(Finds *finds, FindList *out);

const char *radio_name(Radio radio);
/* For a device's SOURCE. */
Radio radio_of_source(const char *source);
