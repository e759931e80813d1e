#include "server/club/mapped_log.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool mapped_log_open(MappedLog *log, const DataFolder *folder, EventId id, Error *err)
{
    char path[PATH_SIZE];
    struct stat status;
    *log = (MappedLog){(const uint8_t *)""};
    int descriptor = open(data_folder_race_log(folder, id, path), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file_error(err, "read", path);
    bool ok = fstat(descriptor, &status) == 0;
    if (ok && status.st_size > 0) {
        void *data = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        ok = data != MAP_FAILED;
        *log = ok ? (MappedLog){data, status.st_size} : *log;
    }
    ok = ok || file_error(err, "read", path);
    close(descriptor);
    return ok;
}

void mapped_log_close(MappedLog *log)
{
    if (log->size)
        munmap((void *)log->data, log->size);
    *log = (MappedLog){0};
}
