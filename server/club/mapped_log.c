#include "server/club/mapped_log.h"

#include "server/club/mapped_file.h"

#include <sys/mman.h>

bool mapped_log_open(MappedLog *log, const DataFolder *folder, EventId id, Error *err)
{
    char path[PATH_SIZE];
    void *data;
    bool ok = mapped_file_map(data_folder_race_log(folder, id, path), &data, &log->size, err);
    log->data = data ? data : (const uint8_t *)"";
    return ok;
}

void mapped_log_close(MappedLog *log)
{
    if (log->size)
        munmap((void *)log->data, log->size);
    *log = (MappedLog){0};
}
