/* A race's log, mapped for reading: it may be far larger than the memory that the server may take.
 */
#pragma once

#include "server/store/data_folder.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} MappedLog;

/* ERR_NOT_FOUND if there is none. Closing one that is all zero does nothing. */
bool mapped_log_open(MappedLog *log, const DataFolder *folder, EventId id, Error *err);
void mapped_log_close(MappedLog *log);
