/* What a club is made of: for this folder, and for the program that puts one together. */
#pragma once

#include "server/club/accounts.h"
#include "server/club/archive.h"
#include "server/club/backups.h"
#include "server/club/guesses.h"
#include "server/club/races.h"

struct Club {
    Store *store;
    const DataFolder *folder;
    Registration registration;
    Guesses *guesses;
    int64_t first_revision;
    Races *races; /* these three only while it serves */
    Archive *archive;
    Backups *backups;
};

/* Borrows both. Whatever an earlier version worked out in another way is worked out again. */
Club *club_create(Store *store, const DataFolder *folder, Registration registration, Error *err);
void club_destroy(Club *club);
/* Starts its schedule, its archive and its backups. The options' store, folder and archive are the
 * club's. */
bool club_start_serving(Club *club, RacesOptions options, int nights_kept, Error *err);
void club_stop_serving(Club *club);
