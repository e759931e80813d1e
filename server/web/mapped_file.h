/* A file's bytes, which take memory only as they are sent. */
#pragma once

#include "common/base/error.h"
#include "common/base/shared_bytes.h"

/* One hold on them, or NULL. The file may then be replaced or removed, but not cut short. */
SharedBytes *mapped_file_open(const char *path, Error *err);
