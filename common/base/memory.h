/* Allocation that cannot fail: every size is bounded by a stated limit before it gets here,
 * so running out of memory ends the program with a message. Release with free(). */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Asks the processor to bring this into its cache, for a write that is soon to come. */
static inline void memory_prefetch(const void *start, size_t size)
{
    const size_t line_size = 64;
#pragma GCC unroll 16
    for (size_t offset = 0; offset < size; offset += line_size)
        __builtin_prefetch((const char *)start + offset, 1);
}

__attribute__((returns_nonnull)) void *memory_zeroed(size_t count, size_t item_size);
__attribute__((returns_nonnull)) void *memory_resize(void *items, size_t count, size_t item_size);
__attribute__((returns_nonnull)) void *memory_copy(const void *data, size_t size);
__attribute__((returns_nonnull)) char *memory_copy_text(const char *text);
/* Returns `items`, grown if needed so that `count` of them fit. */
__attribute__((returns_nonnull)) void *memory_reserve(void *items, size_t *capacity, size_t count,
                                                      size_t item_size);
/* The same, with the items that it gains set to zero. */
__attribute__((returns_nonnull)) void *memory_reserve_zeroed(void *items, size_t *capacity,
                                                             size_t count, size_t item_size);
