#include "common/base/shared_bytes.h"

#include "common/base/memory.h"

#include <stdlib.h>

SharedBytes *shared_bytes_take(Buffer *buffer)
{
    SharedBytes *bytes = memory_zeroed(1, sizeof *bytes);
    *bytes = (SharedBytes){memory_resize(buffer->data, buffer->size, 1), buffer->size, 1};
    *buffer = (Buffer){0};
    return bytes;
}

SharedBytes *shared_bytes_copy(const void *data, size_t size)
{
    return shared_bytes_take(&(Buffer){memory_copy(data, size), size, size});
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
