/* Files under the XDG folders. In a browser those are in memory, and web/storage.js keeps them. */
#include "client/platform/storage.h"

#include "client/platform/loop.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OWNER_ONLY = 0600 };

struct OpenFile {
    char path[PATH_SIZE];
    int descriptor;
    bool is_ours_alone;
    BackgroundJob *syncing;
    bool has_synced_name; /* the job's own */
};

bool storage_home(StorageHome home, char out[PATH_SIZE], Error *err)
{
    return home == STORAGE_SETTINGS ? path_config_home(out, err) : path_data_home(out, err);
}

bool storage_make_folder(const char *path, Error *err)
{
    return folder_make(path, err);
}

/* ---- Whole files ---- */

StoredKind storage_kind(const char *path)
{
    struct stat info;
    return stat(path, &info) != 0  ? STORED_NOTHING
           : S_ISDIR(info.st_mode) ? STORED_FOLDER
                                   : STORED_FILE;
}

bool storage_read(const char *path, size_t limit_bytes, Buffer *out, Error *err)
{
    return file_read(path, limit_bytes, out, err);
}

bool storage_write(const char *path, const void *data, size_t size, Error *err)
{
    return file_replace(path, data, size, OWNER_ONLY, err);
}

bool storage_claim(const char *path, Error *err)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, OWNER_ONLY);
    if (descriptor >= 0)
        return close(descriptor) == 0;
    return errno == EEXIST ? error_set(err, ERR_CONFLICT, "%s exists already", path)
                           : file_error(err, "create", path);
}

void storage_remove(const char *path)
{
    unlink(path);
}

bool storage_check_writable(const char *path, const char *action, Error *err)
{
    char folder[PATH_SIZE];
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        return error_set(err, ERR_IO, "cannot %s %s: it is not an ordinary file", action, path);
    errno = ENOENT;
    return (*path && access(path_parent(folder, path), W_OK | X_OK) == 0) ||
           file_error(err, action, path);
}

StoredEntry *storage_list(const char *folder, int *count, Error *err)
{
    struct dirent **names;
    int name_count = scandir(folder, &names, NULL, alphasort);
    *count = 0;
    if (name_count < 0) {
        file_error(err, "open", folder);
        return NULL;
    }
    StoredEntry *entries = memory_zeroed(name_count + 1, sizeof *entries);
    for (int i = 0; i < name_count; free(names[i++])) {
        const char *name = names[i]->d_name;
        char path[PATH_SIZE];
        struct stat info;
        if (name[0] == '.' || !path_join(path, folder, name, NULL) || stat(path, &info) != 0 ||
            !(S_ISDIR(info.st_mode) || S_ISREG(info.st_mode)))
            continue;
        entries[*count] = (StoredEntry){"", S_ISDIR(info.st_mode), info.st_mtime};
        memcpy(entries[(*count)++].name, name, strlen(name) + 1);
    }
    free(names);
    return entries;
}

/* ---- Files that grow ---- */

static OpenFile *open_file(const char *path, int flags, const char *action, Error *err)
{
    OpenFile file = {.descriptor = open(path, flags | O_CLOEXEC, OWNER_ONLY)};
    if (file.descriptor < 0) {
        file_error(err, action, path);
        return NULL;
    }
    text_copy(file.path, sizeof file.path, path);
    return memory_copy(&file, sizeof file);
}

OpenFile *storage_open(const char *path, Error *err)
{
    OpenFile *file = open_file(path, O_WRONLY | O_CREAT, "write", err);
    if (file)
        file->is_ours_alone = flock(file->descriptor, LOCK_EX | LOCK_NB) == 0;
    return file;
}

OpenFile *storage_open_log(const char *path, const char *action, Error *err)
{
    return open_file(path, O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK, action, err);
}

/* Files are replaced by rename, so the lock is on the folder itself. */
OpenFile *storage_lock_folder(const char *path, Error *err)
{
    OpenFile *folder = open_file(path, O_RDONLY | O_DIRECTORY, "open", err);
    if (folder)
        flock(folder->descriptor, LOCK_EX); /* a file system without locks is no reason to refuse */
    return folder;
}

bool storage_is_ours_alone(const OpenFile *file)
{
    return file->is_ours_alone;
}

static void sync_file(void *context)
{
    OpenFile *file = context;
    fdatasync(file->descriptor);
    if (!file->has_synced_name)
        file_sync_name(file->path);
    file->has_synced_name = true;
}

/* What a sync that is under way misses, the next one takes. */
bool storage_put(OpenFile *file, size_t offset, const void *data, size_t size)
{
    bool is_put = pwrite(file->descriptor, data, size, (off_t)offset) == (ssize_t)size;
    if (!file->syncing || loop_job_is_done(file->syncing)) {
        loop_end_job(file->syncing);
        file->syncing = loop_start_job(sync_file, file);
    }
    return is_put;
}

bool storage_append(OpenFile *file, const void *data, size_t size, Error *err)
{
    return file_write_all(file->descriptor, data, size) ||
           error_set(err, ERR_IO, "%s", strerror(errno));
}

void storage_close(OpenFile *file)
{
    if (!file)
        return;
    loop_end_job(file->syncing);
    close(file->descriptor);
    free(file);
}

/* ---- Files in and out ---- */

char *storage_whole_path(char out[PATH_SIZE], const char *path)
{
    return realpath(path, out) ? out : text_copy(out, PATH_SIZE, path);
}

char *storage_downloads(char out[PATH_SIZE])
{
    const char *home = getenv("HOME");
    home = home && storage_kind(home) == STORED_FOLDER ? home : "/";
    bool has_downloads =
        path_join(out, home, "Downloads", NULL) && storage_kind(out) == STORED_FOLDER;
    return has_downloads ? out : text_copy(out, PATH_SIZE, home);
}
