#include "server/store/data_folder.h"

#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

bool data_folder_locate(DataFolder *folder, const char *path, Error *err)
{
    char usual[PATH_SIZE];
    folder->descriptor = -1;
    if (!path) {
        if (!path_data_home(usual, err) || !path_join(usual, usual, "server", err))
            return false;
        path = usual;
    }
    if (strlen(path) >= sizeof folder->path)
        return error_set(err, ERR_RANGE, "the data folder's path may be at most %zu bytes long",
                         sizeof folder->path - 1);
    text_copy(folder->path, sizeof folder->path, path);
    return true;
}

bool data_folder_open(DataFolder *folder, Error *err)
{
    if (!folder_make(folder->path, err))
        return false;
    folder->descriptor = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder->descriptor >= 0 || file_error(err, "open", folder->path);
}

void data_folder_close(DataFolder *folder)
{
    if (folder->descriptor >= 0)
        close(folder->descriptor);
    folder->descriptor = -1;
}

bool data_folder_lock(DataFolder *folder, Error *err)
{
    if (flock(folder->descriptor, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno != EWOULDBLOCK)
        return file_error(err, "lock", folder->path);
    return error_set(err, ERR_BUSY, "another paceline-server is already using %s", folder->path);
}

char *data_folder_database(const DataFolder *folder, char out[PATH_SIZE])
{
    return text_format(out, PATH_SIZE, "%s/" DATABASE_FILE, folder->path);
}

char *data_folder_races(const DataFolder *folder, char out[PATH_SIZE])
{
    return text_format(out, PATH_SIZE, "%s/" RACES_FOLDER, folder->path);
}

char *data_folder_race_log(const DataFolder *folder, EventId id, char out[PATH_SIZE])
{
    return text_format(out, PATH_SIZE, "%s/" RACES_FOLDER "/%u.log", folder->path, id);
}

char *data_folder_tls_identity(const DataFolder *folder, char out[PATH_SIZE])
{
    return text_format(out, PATH_SIZE, "%s/" TLS_IDENTITY_FILE, folder->path);
}

struct sockaddr_un data_folder_socket(const DataFolder *folder)
{
    /* A socket's path may have only 107 bytes, so it goes by way of the open folder. */
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    text_format(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/commands.sock",
                folder->descriptor);
    return address;
}

bool data_folder_read_race_log(const DataFolder *folder, EventId id, uint64_t offset, size_t size,
                               Buffer *out, Error *err)
{
    char path[PATH_SIZE];
    int log = open(data_folder_race_log(folder, id, path), O_RDONLY | O_CLOEXEC);
    ssize_t got = log < 0 ? -1 : pread(log, buffer_extend(out, size), size, (off_t)offset);
    if (log >= 0) {
        out->size -= size - (got > 0 ? got : 0);
        close(log);
    }
    /* Riders see this error, so it leaves the path out. */
    return got >= 0 || error_set(err, ERR_NOT_FOUND, "the server has no log of that race");
}
