/* The club's database. Only the thread that opened it may use it. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct Store Store;

/* Creates or migrates the file; a NULL `path` keeps everything in memory. A database from a newer
 * program, or from another program, is refused untouched. */
Store *store_open(const char *path, Error *err);
/* The same with other migrations than the compiled-in ones. */
Store *store_open_with(const char *path, const char *const *migrations, int count, Error *err);
/* A club's file, which must hold a database already: ERR_MALFORMED if it does not, or if that is
 * damaged. It keeps disk space in reserve. On a full disk it refuses changes, unless they are
 * allowed that reserve. */
Store *store_open_existing(const char *path, bool checks_every_page, Error *err);
/* A club's file as it is, beside a server that may be using it. Nothing is migrated. Say whether
 * this process has it open already, or that connection would lose its locks. */
Store *store_open_to_copy(const char *path, bool is_open_here, Error *err);
/* Creates or migrates a file that nobody has open, keeps no copy of it, and leaves it whole in
 * that one file. */
bool store_make_current(const char *path, Error *err);
/* A second connection to the same file, for another thread. Only one that `writes` can. */
Store *store_open_another(const Store *store, bool writes, Error *err);
bool store_is_in_memory(const Store *store);
/* Reads every page. */
bool store_check_whole(Store *store, Error *err);
void store_close(Store *store);

/* Moves all of the write-ahead log into the database, and cuts it to nothing. That gives up its
 * reserve for a moment, so it is refused on a full disk. */
bool store_empty_wal(Store *store, Error *err);
/* Lets writes use the disk's reserve, which is for races under way and for starting the server.
 * Returns the previous setting. */
bool store_allow_reserve(Store *store, bool is_allowed);

bool store_begin(Store *store, Error *err);
/* Until store_end, every query sees the database as it was at one moment. */
bool store_begin_reading(Store *store, Error *err);
/* Commits when `ok` and rolls back otherwise; true only when it was committed. */
bool store_end(Store *store, bool ok, Error *err);

/* It rises whenever any connection has changed the database, but not across an opening. */
int64_t store_revision(Store *store);

#define SETTING_CLUSTER_KEY "cluster_key"
#define SETTING_SERVER_URL "server_url" /* where riders find the server, for invite links */

bool store_set_setting(Store *store, const char *name, const char *value, Error *err);
/* Gives "" for a setting that was never made. */
bool store_get_setting(Store *store, const char *name, char *value, size_t size, Error *err);
