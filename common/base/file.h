/* Whole files and folders. Errors name the path. */
#pragma once

#include "common/base/bytes.h"
#include "common/base/error.h"

#include <sys/types.h>

enum { PATH_SIZE = 4096 };

/* After a file's name, this matches what a killed file_replace leaves beside it. */
#define FILE_DRAFT_PATTERN ".*.tmp"

/* Reports errno as "cannot ACTION PATH: cause", and returns false. */
bool file_error(Error *err, const char *action, const char *path);
bool file_exists(const char *path);
/* Fills an empty `out`, with a terminator after its last byte. Free it after success only. */
bool file_read(const char *path, size_t limit_bytes, Buffer *out, Error *err);
/* Writes beside the file, syncs and renames, so that a crash leaves the old or the new. */
bool file_replace(const char *path, const void *data, size_t size, mode_t mode, Error *err);
/* Repeats write() until all is out. On failure errno says why. */
bool file_write_all(int descriptor, const void *data, size_t size);
/* Syncs the folder that holds a new file, so that its name survives a power cut. */
void file_sync_name(const char *path);
/* Makes a folder and its missing parents, readable by the owner alone. */
bool folder_make(const char *path, Error *err);
/* Removes a folder and all that is in it, as far as it can. Links are not followed. */
void folder_remove(const char *path);

typedef void FolderVisitor(const char *path, void *context);
/* Counts the entries whose names match a shell pattern, and visits each unless `visit` is NULL.
 * A folder that cannot be read has none. */
int folder_visit(const char *folder, const char *pattern, FolderVisitor *visit, void *context);
/* A visitor that removes the file or folder. */
void folder_remove_visited(const char *path, void *context);

bool path_join(char out[PATH_SIZE], const char *folder, const char *name, Error *err);
/* The folder that holds it, or ".". Returns `out`. */
char *path_parent(char out[PATH_SIZE], const char *path);
/* Paceline's own folder under XDG_DATA_HOME or XDG_CONFIG_HOME. It may not exist yet. */
bool path_data_home(char out[PATH_SIZE], Error *err);
bool path_config_home(char out[PATH_SIZE], Error *err);
