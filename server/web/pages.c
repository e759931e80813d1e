#include "server/web/pages.h"

#include "common/base/memory.h"

#include <string.h>

/* The table's own hold is never released, so nothing tries to free the bytes. */
#define PAGE(path, text)                                                                           \
    {                                                                                              \
        path,                                                                                      \
        {                                                                                          \
            (uint8_t *)(text), sizeof(text) - 1, .holder_count = 1                                 \
        }                                                                                          \
    }

static struct {
    const char *path;
    SharedBytes bytes;
} files[] = {
#include "pages.inc"
};

SharedBytes *pages_find(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (strcmp(path, files[i].path) == 0)
            return shared_bytes_hold(&files[i].bytes);
    return NULL;
}
