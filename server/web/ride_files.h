/* The browser client: the folder `ride` beside the program, or its share/paceline/ride. */
#pragma once

#include "common/base/shared_bytes.h"

#define RIDE_PATH "/ride/"

typedef struct RideFiles RideFiles;

typedef struct {
    SharedBytes *bytes; /* one hold; NULL if there is no such file */
    bool is_versioned;  /* it is compressed with gzip, and its path never has other contents */
} RideFile;

/* The files as they are now, so that an upgrade under a running server mixes no versions. They are
 * mapped, and take memory only as they are sent. */
RideFiles *ride_files_open(void);
void ride_files_close(RideFiles *files);
/* `name` is what follows RIDE_PATH. */
RideFile ride_files_find(RideFiles *files, const char *name);
