/* A file's bytes, which take memory only as they are read. */
#pragma once

#include "common/base/error.h"
#include "common/base/shared_bytes.h"

/* The file may then be replaced or removed, but not cut short. An empty one gives NULL and 0; any
 * other is released with munmap. */
bool mapped_file_map(const char *path, void **data, size_t *size, Error *err);
/* The same as one hold on its bytes. NULL also if it is empty. */
SharedBytes *mapped_file_open(const char *path, Error *err);
