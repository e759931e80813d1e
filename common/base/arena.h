/* Many small allocations with one lifetime, such as the parts of a message. All zero is empty. */
#pragma once

#include <stddef.h>

typedef struct {
    struct ArenaBlock *blocks;
} Arena;

void *arena_zeroed(Arena *arena, size_t count, size_t item_size);
char *arena_text(Arena *arena, const char *text);
void arena_free(Arena *arena);
