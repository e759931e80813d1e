/* A large field's results: each rider is sent their own bytes, and what they share counts once. */
#include "common/base/memory.h"
#include "common/base/random.h"
#include "server/net/outbox.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum { RIDERS = 1000, ROW_BYTES = 170, HEAD_BYTES = 4, OWN_BYTES = ROW_BYTES + 9 };

static void append_noise(Buffer *out, size_t size, Random *random)
{
    for (size_t i = 0; i < size; i++)
        write_u8(out, (uint8_t)random_next(random));
}

static void cut_off(void *owner)
{
    (void)owner;
    fail_msg("a rider was cut off");
}

static Buffer own_part(int rider)
{
    Buffer message = {0};
    Random random = random_stream(2, rider);
    append_noise(&message, HEAD_BYTES + OWN_BYTES, &random);
    return message;
}

static void each_gets_their_own_row_among_the_shared_ones(void **state)
{
    (void)state;
    Random random = random_stream(1, 0);
    Buffer rows = {0};
    append_noise(&rows, (size_t)RIDERS * ROW_BYTES, &random);
    SharedBytes *shared = shared_bytes_take(&rows);
    Budget budget = {.limit_bytes = 2 * shared->size};
    Outbox *outboxes = memory_zeroed(RIDERS, sizeof *outboxes);
    for (int i = 0; i < RIDERS; i++) {
        size_t row_start = (size_t)i * ROW_BYTES;
        outboxes[i].claim = (Claim){&outboxes[i], cut_off};
        outbox_push(&outboxes[i], own_part(i),
                    (Bulk){shared_bytes_hold(shared), HEAD_BYTES, row_start, row_start + ROW_BYTES},
                    &budget);
    }
    assert_int_equal(budget.used_bytes, shared->size);

    for (int i = 0; i < RIDERS; i++) {
        size_t row_start = (size_t)i * ROW_BYTES, row_end = row_start + ROW_BYTES;
        Buffer own = own_part(i), wanted = {0}, sent = {0};
        buffer_append(&wanted, own.data, HEAD_BYTES);
        buffer_append(&wanted, shared->data, row_start);
        buffer_append(&wanted, own.data + HEAD_BYTES, OWN_BYTES);
        buffer_append(&wanted, shared->data + row_end, shared->size - row_end);
        while (!outbox_take(&outboxes[i], 1 + random_below(&random, 9000), &sent).is_last)
            continue;
        assert_int_equal(sent.size, wanted.size);
        assert_int_equal(memcmp(sent.data, wanted.data, wanted.size), 0);
        assert_int_equal(outboxes[i].bytes, 0);
        buffer_free(&own);
        buffer_free(&wanted);
        buffer_free(&sent);
    }
    assert_int_equal(budget.used_bytes, 0);
    assert_int_equal(shared->holder_count, 1);
    shared_bytes_release(shared);
    free(outboxes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_gets_their_own_row_among_the_shared_ones),
    };
    return cmocka_run_group_tests_name("outbox", tests, NULL, NULL);
}
