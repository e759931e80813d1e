/* Bytes that never change, for any number of holders on any thread. The last to let go frees them.
 */
#pragma once

#include "common/base/bytes.h"

#include <stdatomic.h>

typedef struct {
    uint8_t *data;
    size_t size;
    atomic_int holder_count;
    void (*unmap)(void *data, size_t size); /* for a mapped file, which takes no memory; or NULL */
} SharedBytes;

/* Each of these gives one hold. Taking leaves the buffer empty. */
SharedBytes *shared_bytes_take(Buffer *buffer);
SharedBytes *shared_bytes_adopt(void *block, size_t size); /* from malloc; it does not move */
SharedBytes *shared_bytes_copy(const void *data, size_t size);
SharedBytes *shared_bytes_hold(SharedBytes *bytes);
void shared_bytes_release(SharedBytes *bytes); /* accepts NULL */
