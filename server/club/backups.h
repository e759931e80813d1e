/* The server's own backups: one each night, and one when an admin asks. */
#pragma once

#include "server/club/club.h"
#include "server/records/kept_backup.h"

#include <uv.h>

enum { NIGHTS_KEPT_USUALLY = 5, NIGHTS_KEPT_MAX = 100 };

typedef struct Backups Backups;

typedef struct {
    int nights_kept;      /* 0: none is made at night */
    const Error *failure; /* of the last one, or NULL */
} BackupsStatus;

Backups *backups_start(uv_loop_t *loop, Club *club, int nights_kept, Error *err);
/* Waits for one that is being written. The memory goes when the loop next runs. */
void backups_stop(Backups *backups);
BackupsStatus backups_status(const Backups *backups);

/* Newest first. Release it with free(). */
KeptBackup *club_list_backups(Club *club, int *count);
/* It takes the place of the last one that was asked for, and of no night's. */
bool club_begin_backup(Club *club, Error *err);
/* ERR_BUSY while one is being written. */
bool club_check_backup_has_ended(Club *club, Error *err);
/* Of the last one. */
bool club_check_backup_was_written(Club *club, Error *err);
/* Not while riders are on the server: the thread that carries their watts would read the disk. */
bool club_check_backup_may_be_sent(Club *club, Error *err);
