/* What the client keeps, and the rider's own files, by path. Errors name the path. */
#pragma once

#include "common/base/file.h"

typedef enum { STORAGE_SETTINGS, STORAGE_DATA } StorageHome;

/* Paceline's own folder for that. It may not exist yet. */
bool storage_home(StorageHome home, char out[PATH_SIZE], Error *err);
/* With its missing parents. All that is made here is for its owner's eyes alone. */
bool storage_make_folder(const char *path, Error *err);

/* ---- Whole files ---- */

typedef enum { STORED_NOTHING, STORED_FILE, STORED_FOLDER } StoredKind;

StoredKind storage_kind(const char *path);
/* As file_read. */
bool storage_read(const char *path, size_t limit_bytes, Buffer *out, Error *err);
/* A crash leaves the old or the new. */
bool storage_write(const char *path, const void *data, size_t size, Error *err);
/* Makes it empty, which claims its name. ERR_CONFLICT if that is taken. */
bool storage_claim(const char *path, Error *err);
void storage_remove(const char *path);
/* Whether a file could be written there. `action` is as for file_error. */
bool storage_check_writable(const char *path, const char *action, Error *err);

typedef struct {
    char name[256];
    bool is_folder;
    int64_t changed_unix_s;
} StoredEntry;

/* Its folders and ordinary files, by name, without hidden ones. Release with free(). NULL if it
 * cannot be read. */
StoredEntry *storage_list(const char *folder, int *count, Error *err);

/* ---- Files that grow, such as a journal ---- */

typedef struct OpenFile OpenFile;

/* Makes the file if it is not there. */
OpenFile *storage_open(const char *path, Error *err);
/* The same, for one that is only added to at its end, and that may be a pipe. `action` is as for
 * file_error. */
OpenFile *storage_open_log(const char *path, const char *action, Error *err);
/* Keeps other clients from changing files in this folder, once they have finished. */
OpenFile *storage_lock_folder(const char *path, Error *err);
/* False if another running client has the file open. */
bool storage_is_ours_alone(const OpenFile *file);
/* It survives a crash at once, and a power cut within about a second. Neither is waited for. */
bool storage_put(OpenFile *file, size_t offset, const void *data, size_t size);
bool storage_append(OpenFile *file, const void *data, size_t size, Error *err);
void storage_close(OpenFile *file); /* accepts NULL */

/* ---- Files in and out ---- */

/* From the root and without links. If it does not exist, as it is. Returns `out`. */
char *storage_whole_path(char out[PATH_SIZE], const char *path);
/* Where a file that the rider has just fetched is likely to be. Returns `out`. */
char *storage_downloads(char out[PATH_SIZE]);
/* Lets the rider have it: a desktop opens its folder, and a browser downloads the file. */
bool storage_hand_over(const char *file_or_folder, Error *err);
