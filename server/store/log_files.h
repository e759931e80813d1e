/* The files of the races folder. What is in a log is the race's business. */
#pragma once

#include "server/store/data_folder.h"
#include "server/store/store.h"

/* Opens a race's log for writing, and makes it if need be. Nothing in it is changed. -1 fails. */
int log_files_open(const DataFolder *folder, EventId id, Error *err);
/* Saves `log` as races/ID.earlier-N.log, with the first N that is free. */
bool log_files_keep_earlier(const DataFolder *folder, EventId id, const Buffer *log, Error *err);
/* Whether a name in the races folder is a log's, earlier ones included. */
bool log_files_is_log_name(const char *name);

/* While a log's writer has bytes that it cannot write, the file must not be judged or rewritten. */
void log_files_set_waiting(int descriptor, bool is_waiting);
bool log_files_check_not_waiting(const DataFolder *folder, EventId id, Error *err);

/* An empty file, which even a full disk takes, says that somebody has finished the race and that
 * its log does not hold that yet. Such a log must not be ridden on from. */
void log_files_mark_finish_unwritten(const DataFolder *folder, EventId id, bool is_unwritten);
bool log_files_has_unwritten_finish(const DataFolder *folder, EventId id);

/* Holds the races folder against those who replace files in it (LOCK_SH), or against everybody
 * (LOCK_EX), and waits for that. Closing the descriptor lets go. -1 if there is no such folder, or
 * with LOCK_NB if it is held. */
int log_files_lock(const DataFolder *folder, int operation);

/* For when the folder is opened. New events get numbers beyond every log's, which matters if the
 * database is older than the logs. Races that are over give back what they held in reserve. */
bool log_files_scan(const DataFolder *folder, Store *store, Error *err);
