/* The folder that holds everything a club has, and the lock that gives it one writer. */
#pragma once

#include "common/base/file.h"
#include "server/store/event_rows.h"

#include <sys/un.h>

#define DATABASE_FILE "paceline.db"
#define RACES_FOLDER "races"
#define RIDES_FOLDER "rides"
#define TLS_IDENTITY_FILE "tls.pem"
#define DOMAIN_CERTIFICATE_FILE "domain.pem"
#define ACME_FOLDER "acme"
#define CONFIG_FILE "server.ini"
#define INVITE_KEY_FILE "invites.key"
#define BACKUPS_FOLDER "backups"

typedef struct {
    char path[PATH_SIZE / 2]; /* so that every name below fits after it */
    int descriptor;           /* -1 until opened */
} DataFolder;

/* Names the folder without touching it. NULL selects the default. */
bool data_folder_locate(DataFolder *folder, const char *path, Error *err);
bool data_folder_open(DataFolder *folder, Error *err); /* creates it when missing */
void data_folder_close(DataFolder *folder);            /* also unlocks */
/* Never waits: ERR_BUSY when a server or a command holds it. */
bool data_folder_lock(DataFolder *folder, Error *err);

/* These return `out`. */
char *data_folder_database(const DataFolder *folder, char out[PATH_SIZE]);
char *data_folder_races(const DataFolder *folder, char out[PATH_SIZE]);
char *data_folder_race_log(const DataFolder *folder, EventId id, char out[PATH_SIZE]);
char *data_folder_tls_identity(const DataFolder *folder, char out[PATH_SIZE]);
/* The command socket of an open folder. */
struct sockaddr_un data_folder_socket(const DataFolder *folder);

/* Appends to `out` up to `size` bytes of a race log, from `offset` on. */
bool data_folder_read_race_log(const DataFolder *folder, EventId id, uint64_t offset, size_t size,
                               Buffer *out, Error *err);
