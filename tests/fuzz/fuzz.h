/* What libFuzzer calls, and what the targets share. */
#pragma once

#include "common/base/memory.h"
#include "common/formats/fit.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* A copy to free(). If it is a FIT file, its length and checksum are put right, as mutations would
 * otherwise never get past them. */
static inline uint8_t *fuzz_mend_fit(const uint8_t *data, size_t size)
{
    enum { HEADER_BYTES = 12, CRC_BYTES = 2 };
    uint8_t *copy = memory_zeroed(size + !size, 1);
    memcpy(copy, data, size);
    if (size < HEADER_BYTES + CRC_BYTES || memcmp(data + 8, ".FIT", 4) != 0)
        return copy;
    uint32_t body_bytes = (uint32_t)(size - copy[0] - CRC_BYTES);
    memcpy(copy + 4, &body_bytes, sizeof body_bytes);
    if (copy[0] > HEADER_BYTES)
        memset(copy + HEADER_BYTES, 0, CRC_BYTES);
    uint16_t crc = fit_crc(copy, size - CRC_BYTES);
    memcpy(copy + size - CRC_BYTES, &crc, sizeof crc);
    return copy;
}
