/* The input is a kind of message, and bytes: read as they are, and then as changes to a real
 * message of that kind, each a place and a byte. */
#include "server/api/roll.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/cluster_samples.h"

/* Whatever is read can be written, and read again. */
static void copy_twice(SampleKind kind, const uint8_t *bytes, size_t size)
{
    Buffer first = {0}, second = {0};
    if (cluster_sample_copy(kind, bytes, size, &first))
        REQUIRE(cluster_sample_copy(kind, first.data, first.size, &second));
    buffer_free(&first);
    buffer_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    SampleKind kind = data[0] % SAMPLE_KIND_COUNT;
    roll_destroy(roll_read(&(Buffer){(uint8_t *)data, size}));
    copy_twice(kind, data + 1, size - 1);
    Buffer sample = cluster_sample(kind);
    for (size_t i = 1; i + 1 < size; i += 2)
        sample.data[data[i] % sample.size] = data[i + 1];
    copy_twice(kind, sample.data, sample.size);
    buffer_free(&sample);
    return 0;
}
