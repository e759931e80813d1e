#include "server/store/training_files.h"

#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TRAINING_FOLDER "training"

static char *folder_path(const DataFolder *folder, char out[PATH_SIZE])
{
    return text_format(out, PATH_SIZE, "%s/" TRAINING_FOLDER, folder->path);
}

static AccountId account_of(TrainingFileId id)
{
    return (AccountId)(id >> 32);
}

char *training_file_path(const DataFolder *folder, TrainingFileId id, char out[PATH_SIZE])
{
    return text_format(out, PATH_SIZE, "%s/" TRAINING_FOLDER "/%" PRId64 "-%" PRIu32 ".log",
                       folder->path, account_of(id), (uint32_t)id);
}

TrainingFileId training_file_create(const DataFolder *folder, AccountId account,
                                    const Buffer *bytes, Error *err)
{
    char path[PATH_SIZE];
    if (!folder_make(folder_path(folder, path), err))
        return 0;
    TrainingFileId id = (uint64_t)account << 32 | (uint32_t)random_fresh_seed();
    int file =
        open(training_file_path(folder, id, path), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool ok = (file >= 0 && file_write_all(file, bytes->data, bytes->size)) ||
              file_error(err, "write", path);
    if (file >= 0)
        close(file);
    if (!ok)
        unlink(path);
    return ok ? id : 0;
}

static bool append(int file, const char *path, const Buffer *bytes, Error *err)
{
    if (file >= 0 && lseek(file, 0, SEEK_END) + (off_t)bytes->size > TRAINING_FILE_MAX_BYTES)
        return error_set(err, ERR_RANGE, "%s has reached its limit of %d MB", path,
                         TRAINING_FILE_MAX_BYTES / 1000000);
    return (file >= 0 && file_write_all(file, bytes->data, bytes->size)) ||
           file_error(err, "write", path);
}

/* It is opened each time, as hundreds of rides would use up the descriptors kept for files. */
void training_file_append(const DataFolder *folder, TrainingFileId id, const Buffer *bytes)
{
    char path[PATH_SIZE];
    Error err;
    int file = open(training_file_path(folder, id, path), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0 && errno == ENOENT)
        return;
    if (!append(file, path, bytes, &err) && unlink(path) == 0)
        log_warning("a training ride goes on, but would not survive a restart: %s", err.message);
    if (file >= 0)
        close(file);
}

void training_file_touch(const DataFolder *folder, TrainingFileId id)
{
    char path[PATH_SIZE];
    if (id)
        utimensat(AT_FDCWD, training_file_path(folder, id, path), NULL, 0);
}

void training_file_remove(const DataFolder *folder, TrainingFileId id)
{
    char path[PATH_SIZE];
    if (id)
        unlink(training_file_path(folder, id, path));
}

typedef struct {
    TrainingFile *items;
    size_t count, capacity;
} FileList;

static void add_to_list(const char *path, void *context)
{
    FileList *list = context;
    char *rest;
    uint64_t account = strtoull(strrchr(path, '/') + 1, &rest, 10);
    TrainingFileId id = account << 32 | (uint32_t)strtoull(rest + 1, NULL, 10);
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    list->items =
        memory_reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count++] =
        (TrainingFile){id, account_of(id), status.st_mtime * INT64_C(1000)};
}

TrainingFile *training_files_list(const DataFolder *folder, size_t *count)
{
    char path[PATH_SIZE];
    FileList list = {0};
    folder_visit(folder_path(folder, path), "[1-9]*-[0-9]*.log", add_to_list, &list);
    *count = list.count;
    return list.items;
}

bool training_files_remove_of(const DataFolder *folder, AccountId account, Error *err)
{
    char path[PATH_SIZE], pattern[32];
    text_format(pattern, sizeof pattern, "%" PRId64 "-*", account);
    folder_visit(folder_path(folder, path), pattern, folder_remove_visited, NULL);
    return folder_visit(path, pattern, NULL, NULL) == 0 ||
           error_set(err, ERR_IO, "cannot remove the member's training ride from %s", path);
}

void training_files_remove_all(const DataFolder *folder)
{
    char path[PATH_SIZE];
    folder_remove(folder_path(folder, path));
}
