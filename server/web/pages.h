/* The site's files, compiled in, each with a terminator after its bytes. Their bytes are shared and
 * never copied, so a large file counts once in the memory budget, however many people are
 * downloading it. */
#pragma once

#include "common/base/shared_bytes.h"

/* One hold on the file, or NULL if there is none at this path. */
SharedBytes *pages_find(const char *path);
