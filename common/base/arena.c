#include "common/base/arena.h"

#include "common/base/memory.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct ArenaBlock {
    struct ArenaBlock *next;
    max_align_t data[];
};

/* One block an allocation, so that sanitizers see every overrun. */
void *arena_zeroed(Arena *arena, size_t count, size_t item_size)
{
    assert(item_size > 0 && count < SIZE_MAX / 2 / item_size);
    struct ArenaBlock *block = memory_zeroed(1, sizeof *block + count * item_size);
    block->next = arena->blocks;
    arena->blocks = block;
    return block->data;
}

char *arena_text(Arena *arena, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(arena_zeroed(arena, size, 1), text, size);
}

void arena_free(Arena *arena)
{
    while (arena->blocks) {
        struct ArenaBlock *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
}
