#include "common/base/file.h"

#include "common/base/random.h"
#include "common/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_CHUNK_BYTES = 64 * 1024 };

bool file_error(Error *err, const char *action, const char *path)
{
    ErrorCode code = errno == ENOENT ? ERR_NOT_FOUND : ERR_IO;
    error_set(err, code, "%s", strerror(errno));
    return error_prefix(err, "cannot %s %s", action, path);
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static bool too_large(const char *path, size_t limit_bytes, Error *err)
{
    error_set(err, ERR_RANGE, "the file is larger than the limit of %.3g MB", limit_bytes / 1e6);
    return error_prefix(err, "%s", path);
}

static bool read_to_end(int descriptor, const char *path, size_t limit_bytes, Buffer *out,
                        Error *err)
{
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
        (size_t)status.st_size > limit_bytes)
        return too_large(path, limit_bytes, err);
    for (;;) {
        ssize_t got = read(descriptor, buffer_extend(out, READ_CHUNK_BYTES), READ_CHUNK_BYTES);
        out->size -= READ_CHUNK_BYTES - (got > 0 ? got : 0);
        if (got == 0) {
            out->data[out->size] = '\0';
            return true;
        }
        if (got < 0 && errno != EINTR)
            return file_error(err, "read", path);
        if (out->size > limit_bytes)
            return too_large(path, limit_bytes, err);
    }
}

bool file_read(const char *path, size_t limit_bytes, Buffer *out, Error *err)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file_error(err, "read", path);
    bool ok = read_to_end(descriptor, path, limit_bytes, out, err);
    close(descriptor);
    if (!ok)
        buffer_free(out);
    return ok;
}

bool file_write_all(int descriptor, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t wrote = write(descriptor, (const char *)data + done, size - done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += wrote > 0 ? wrote : 0;
    }
    return true;
}

void file_sync_name(const char *path)
{
    char parent[PATH_SIZE];
    int folder = open(path_parent(parent, path), O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

/* For a device or a pipe, such as /dev/stdout, which a rename would replace with a file. */
static bool write_in_place(const char *path, const void *data, size_t size, Error *err)
{
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file_error(err, "write", path);
    bool ok = file_write_all(descriptor, data, size) || file_error(err, "write", path);
    close(descriptor);
    return ok;
}

bool file_replace(const char *path, const void *data, size_t size, mode_t mode, Error *err)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return write_in_place(path, data, size, err);

    /* People link their settings from elsewhere, and the link must survive. */
    char resolved[PATH_SIZE], draft[PATH_SIZE + 32];
    const char *target = realpath(path, resolved) ? resolved : path;
    text_format(draft, sizeof draft, "%s.%" PRIx64 ".tmp", target, random_fresh_seed());
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0)
        return file_error(err, "write", path);
    bool ok = (file_write_all(descriptor, data, size) && fsync(descriptor) == 0 &&
               rename(draft, target) == 0) ||
              file_error(err, "write", path);
    close(descriptor);
    if (ok)
        file_sync_name(target);
    else
        unlink(draft);
    return ok;
}

bool folder_make(const char *path, Error *err)
{
    char partial[PATH_SIZE];
    text_copy(partial, sizeof partial, path);
    for (char *end = partial; *end;) {
        end = strchrnul(end + 1, '/');
        char separator = *end;
        *end = '\0';
        if (mkdir(partial, 0700) != 0 && errno != EEXIST)
            return file_error(err, "make the folder", partial);
        *end = separator;
    }
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return error_set(err, ERR_IO, "\"%s\" is not a folder", path);
    return true;
}

static int remove_entry(const char *path, const struct stat *entry, int kind, struct FTW *walk)
{
    (void)entry, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    enum { OPEN_FOLDERS_MAX = 8 };
    nftw(path, remove_entry, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);
}

int folder_visit(const char *folder, const char *pattern, FolderVisitor *visit, void *context)
{
    /* ThreadSanitizer takes opendir's descriptor for the last socket that had its number. */
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    DIR *entries = fdopendir(descriptor);
    if (!entries) {
        close(descriptor);
        return 0;
    }
    int count = 0;
    char path[PATH_SIZE];
    for (const struct dirent *entry; (entry = readdir(entries));) {
        if (fnmatch(pattern, entry->d_name, FNM_PERIOD) != 0)
            continue;
        count++;
        if (visit && path_join(path, folder, entry->d_name, NULL))
            visit(path, context);
    }
    closedir(entries);
    return count;
}

void folder_remove_visited(const char *path, void *context)
{
    (void)context;
    folder_remove(path);
}

bool path_join(char out[PATH_SIZE], const char *folder, const char *name, Error *err)
{
    if (strlen(folder) + strlen(name) + 2 > PATH_SIZE)
        return error_set(err, ERR_RANGE, "a path may be at most %d bytes long", PATH_SIZE - 1);
    char joined[PATH_SIZE];
    text_copy(out, PATH_SIZE, text_format(joined, sizeof joined, "%s/%s", folder, name));
    return true;
}

char *path_parent(char out[PATH_SIZE], const char *path)
{
    char copy[PATH_SIZE];
    return text_copy(out, PATH_SIZE, dirname(text_copy(copy, sizeof copy, path)));
}

static bool xdg_folder(char out[PATH_SIZE], const char *variable, const char *under_home,
                       Error *err)
{
    const char *base = getenv(variable), *home = getenv("HOME");
    if (base && *base == '/')
        return path_join(out, base, "paceline", err);
    if (!home || !*home)
        return error_set(err, ERR_NOT_FOUND, "neither %s nor HOME is set", variable);
    return path_join(out, home, under_home, err);
}

bool path_data_home(char out[PATH_SIZE], Error *err)
{
    return xdg_folder(out, "XDG_DATA_HOME", ".local/share/paceline", err);
}

bool path_config_home(char out[PATH_SIZE], Error *err)
{
    return xdg_folder(out, "XDG_CONFIG_HOME", ".config/paceline", err);
}
