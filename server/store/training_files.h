/* The files of the training folder: one for each ride under way, so that it survives a restart.
 * They are not synced, because that would hold up the races' finishes. */
#pragma once

#include "server/store/data_folder.h"

enum { TRAINING_FILE_MAX_BYTES = 16 * 1000 * 1000 };

/* The account's id, and below it 32 bits that tell its rides apart. 0 is none. */
typedef uint64_t TrainingFileId;

typedef struct {
    TrainingFileId id;
    AccountId account;
    int64_t touched_ms; /* on the wall clock */
} TrainingFile;

char *training_file_path(const DataFolder *folder, TrainingFileId id, char out[PATH_SIZE]);
TrainingFileId training_file_create(const DataFolder *folder, AccountId account,
                                    const Buffer *bytes, Error *err);
/* Does nothing if the file has been removed, so the club may remove it while the log thread still
 * has bytes for it. A file that cannot take them is removed, and the log says why. */
void training_file_append(const DataFolder *folder, TrainingFileId id, const Buffer *bytes);
void training_file_touch(const DataFolder *folder, TrainingFileId id);
void training_file_remove(const DataFolder *folder, TrainingFileId id);

/* Release it with free(). NULL if there is none. */
TrainingFile *training_files_list(const DataFolder *folder, size_t *count);
bool training_files_remove_of(const DataFolder *folder, AccountId account, Error *err);
void training_files_remove_all(const DataFolder *folder);
