/* Files in memory. Every folder exists. */
#include "client/platform/storage.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "tests/simulated/simulated.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { FILES_MAX = 32 };

typedef struct {
    char path[256]; /* empty if it is free */
    Buffer bytes;
    int openings;
} StoredFile;

struct OpenFile {
    StoredFile *file; /* NULL for a folder */
    bool is_ours_alone;
};

static StoredFile files[FILES_MAX];

void simulated_storage_reset(void)
{
    for (int i = 0; i < FILES_MAX; i++)
        buffer_free(&files[i].bytes);
    memset(files, 0, sizeof files);
}

static StoredFile *find(const char *path)
{
    for (int i = 0; i < FILES_MAX; i++)
        if (strcmp(files[i].path, path) == 0)
            return &files[i];
    return NULL;
}

static StoredFile *find_or_make(const char *path)
{
    StoredFile *file = find(path) ? find(path) : find("");
    assert(file);
    text_copy(file->path, sizeof file->path, path);
    return file;
}

bool storage_home(StorageHome home, char out[PATH_SIZE], Error *err)
{
    return path_join(out, "", home == STORAGE_SETTINGS ? "settings" : "data", err);
}

bool storage_make_folder(const char *path, Error *err)
{
    return *path || error_set(err, ERR_IO, "a folder needs a name");
}

StoredKind storage_kind(const char *path)
{
    return find(path) ? STORED_FILE : STORED_NOTHING;
}

bool storage_read(const char *path, size_t limit_bytes, Buffer *out, Error *err)
{
    const StoredFile *file = find(path);
    if (!file || file->bytes.size > limit_bytes)
        return error_set(err, ERR_NOT_FOUND, "cannot read %s", path);
    if (file->bytes.size)
        buffer_append(out, file->bytes.data, file->bytes.size);
    write_u8(out, 0);
    out->size--;
    return true;
}

bool storage_write(const char *path, const void *data, size_t size, Error *err)
{
    if (simulated_has_crashed())
        return error_set(err, ERR_IO, "the program has crashed");
    Buffer *bytes = &find_or_make(path)->bytes;
    bytes->size = 0;
    if (size)
        buffer_append(bytes, data, size);
    return true;
}

bool storage_claim(const char *path, Error *err)
{
    return find(path) ? error_set(err, ERR_CONFLICT, "%s exists already", path)
                      : storage_write(path, NULL, 0, err);
}

void storage_remove(const char *path)
{
    StoredFile *file = find(path);
    if (file && !simulated_has_crashed()) {
        buffer_free(&file->bytes);
        file->path[0] = '\0';
    }
}

bool storage_check_writable(const char *path, const char *action, Error *err)
{
    return *path || error_set(err, ERR_IO, "cannot %s nowhere", action);
}

StoredEntry *storage_list(const char *folder, int *count, Error *err)
{
    StoredEntry *entries = memory_zeroed(FILES_MAX, sizeof *entries);
    char inside[PATH_SIZE];
    path_join(inside, folder, "", err);
    *count = 0;
    for (int i = 0; i < FILES_MAX; i++)
        if (text_starts_with(files[i].path, inside))
            text_copy(entries[(*count)++].name, sizeof entries->name,
                      files[i].path + strlen(inside));
    return entries;
}

OpenFile *storage_open(const char *path, Error *err)
{
    (void)err;
    StoredFile *file = find_or_make(path);
    return memory_copy(&(OpenFile){file, file->openings++ == 0}, sizeof(OpenFile));
}

OpenFile *storage_open_log(const char *path, const char *action, Error *err)
{
    (void)action;
    return storage_open(path, err);
}

OpenFile *storage_lock_folder(const char *path, Error *err)
{
    return storage_make_folder(path, err) ? memory_zeroed(1, sizeof(OpenFile)) : NULL;
}

bool storage_is_ours_alone(const OpenFile *file)
{
    return file->is_ours_alone;
}

bool storage_put(OpenFile *file, size_t offset, const void *data, size_t size)
{
    Buffer *bytes = &file->file->bytes;
    if (simulated_has_crashed() || size == 0)
        return size == 0;
    if (offset + size > bytes->size)
        buffer_extend(bytes, offset + size - bytes->size);
    memcpy(bytes->data + offset, data, size);
    return true;
}

bool storage_append(OpenFile *file, const void *data, size_t size, Error *err)
{
    return storage_put(file, file->file->bytes.size, data, size) ||
           error_set(err, ERR_IO, "the program has crashed");
}

void storage_close(OpenFile *file)
{
    if (file && file->file)
        file->file->openings--;
    free(file);
}
