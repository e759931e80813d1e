/* A backup in the data folder. */
#pragma once

#include "common/base/file.h"

#include <stdint.h>

typedef struct {
    char name[64], path[PATH_SIZE];
    int64_t time_ms, size_bytes;
    bool is_nightly; /* or else an admin asked for it */
} KeptBackup;
