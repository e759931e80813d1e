#include "common/base/shared_bytes.h"

#include "common/base/memory.h"

#include <stdlib.h>

SharedBytes *shared_bytes_adopt(void *block, size_t size)
{
    SharedBytes *bytes = memory_zeroed(1, sizeof *bytes);
    *bytes = (SharedBytes){block, size, 1};
    return bytes;
}

SharedBytes *shared_bytes_take(Buffer *buffer)
{
    Buffer taken = *buffer;
    *buffer = (Buffer){0};
    return shared_bytes_adopt(memory_resize(taken.data, taken.size, 1), taken.size);
}

SharedBytes *shared_bytes_copy(const void *data, size_t size)
{
    return shared_bytes_adopt(memory_copy(data, size), size);
}

SharedBytes *shared_bytes_hold(SharedBytes *bytes)
{
    bytes->holder_count++;
    return bytes;
}

void shared_bytes_release(SharedBytes *bytes)
{
    if (!bytes || --bytes->holder_count > 0)
        return;
    if (bytes->unmap)
        bytes->unmap(bytes->data, bytes->size);
    else
        free(bytes->data);
    free(bytes);
}
