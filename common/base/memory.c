#include "common/base/memory.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_exit(void *memory)
{
    if (!memory) {
        fputs("error: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *memory_zeroed(size_t count, size_t item_size)
{
    return or_exit(calloc(count ? count : 1, item_size ? item_size : 1));
}

void *memory_resize(void *items, size_t count, size_t item_size)
{
    size_t size;
    bool overflows = __builtin_mul_overflow(count, item_size, &size);
    return or_exit(overflows ? NULL : realloc(items, size ? size : 1));
}

void *memory_copy(const void *data, size_t size)
{
    void *copy = or_exit(malloc(size ? size : 1));
    return size ? memcpy(copy, data, size) : copy;
}

char *memory_copy_text(const char *text)
{
    return memory_copy(text, strlen(text) + 1);
}

void *memory_reserve(void *items, size_t *capacity, size_t count, size_t item_size)
{
    if (items && count <= *capacity)
        return items;
    size_t doubled = *capacity < 8 ? 16 : 2 * *capacity;
    *capacity = count > doubled ? count : doubled;
    return memory_resize(items, *capacity, item_size);
}

void *memory_reserve_zeroed(void *items, size_t *capacity, size_t count, size_t item_size)
{
    size_t had = *capacity;
    char *grown = memory_reserve(items, capacity, count, item_size);
    memset(grown + had * item_size, 0, (*capacity - had) * item_size);
    return grown;
}
