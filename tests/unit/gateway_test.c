/* What the network threads share: ids, the way back for a delivery, and memory. */
#include "common/base/memory.h"
#include "proto/convert.h"
#include "server/api/gateway.h"
#include "server/net/budget.h"
#include "tests/support/unit.h"

static uint32_t open_on(const GatewayQueues *queues, int thread)
{
    uint32_t id = 0;
    assert_true(gateway_send_opening(queues, thread, "127.0.0.1", (Cookie){0}, &id));
    return id;
}

static void a_freed_place_gets_a_new_id_whose_deliveries_go_to_its_thread(void **state)
{
    (void)state;
    GatewayQueues queues = gateway_queues_create(3);
    uint32_t first = open_on(&queues, 0), second = open_on(&queues, 1), id;
    for (int i = 2; i < CONNECTIONS_MAX; i++)
        open_on(&queues, 0);
    assert_false(gateway_send_opening(&queues, 2, "127.0.0.1", (Cookie){0}, &id));
    gateway_send_closing(&queues, second);
    id = open_on(&queues, 2);
    assert_true(id != second && id % CONNECTIONS_MAX == second % CONNECTIONS_MAX);

    Delivery delivery;
    gateway_deliver(&queues, &(Delivery){id});
    gateway_deliver(&queues, &(Delivery){first});
    assert_false(gateway_take_delivery(&queues, 1, &delivery));
    assert_true(gateway_take_delivery(&queues, 0, &delivery) && delivery.connection == first);
    assert_true(gateway_take_delivery(&queues, 2, &delivery) && delivery.connection == id);
    gateway_queues_destroy(&queues);
}

static void count_wake(void *count)
{
    ++*(int *)count;
}

static void arrivals_wait_while_too_much_is_undelivered(void **state)
{
    (void)state;
    GatewayQueues queues = gateway_queues_create(1);
    uint32_t id = open_on(&queues, 0);
    int wakes = 0;
    queue_set_wake(queues.arrivals, count_wake, &wakes);
    for (int i = 0; i < 3; i++) {
        Buffer message = {memory_zeroed(MESSAGE_MAX_BYTES, 1), MESSAGE_MAX_BYTES * 9 / 10};
        gateway_deliver(&queues, &(Delivery){id, message});
    }
    Arrival arrival;
    Delivery delivery;
    assert_false(gateway_take_arrival(&queues, &arrival));
    wakes = 0;
    assert_true(gateway_take_delivery(&queues, 0, &delivery));
    assert_int_equal(wakes, 1);
    assert_true(gateway_take_arrival(&queues, &arrival) && arrival.connection == id);
    delivery_free(&delivery);
    gateway_queues_destroy(&queues);
}

typedef struct {
    Doorbell doorbell; /* first, so that a ring can find the rest */
    Claim claim;
    bool has_rung, is_cut_off;
} Holder;

static void ring(Doorbell *doorbell)
{
    ((Holder *)doorbell)->has_rung = true;
}

static void cut_off(void *context)
{
    Holder *holder = context;
    holder->is_cut_off = true;
    claim_release(&holder->claim);
}

static void only_its_own_thread_cuts_a_claim_off_and_not_once_it_is_too_late(void **state)
{
    (void)state;
    for (int is_too_late = 0; is_too_late < 2; is_too_late++) {
        Budgets budgets;
        budgets_init(&budgets);
        Budget *budget = &budgets.incoming[TIER_VISITOR];
        size_t bytes = budget->limit_bytes * 2 / 3;
        Holder old = {{ring}, {&old, cut_off, &old.doorbell}};
        Holder new = {{ring}, {&new, cut_off, &new.doorbell}};
        assert_true(claim_bytes(&old.claim, budget, bytes));
        assert_true(claim_bytes(&new.claim, budget, bytes));
        budgets_cut_off_ousted(&budgets, &new.doorbell);
        assert_true(old.has_rung && !old.is_cut_off);
        assert_false(claim_bytes(&old.claim, budget, bytes + 1));
        if (is_too_late)
            claim_set_cut_off(&old.claim, NULL);
        budgets_cut_off_ousted(&budgets, &old.doorbell);
        assert_true(old.is_cut_off == !is_too_late && !new.is_cut_off);
        assert_int_equal(budget->used_bytes, is_too_late ? 2 * bytes + 1 : bytes);
        claim_release(&old.claim);
        claim_release(&new.claim);
        assert_int_equal(budget->used_bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_freed_place_gets_a_new_id_whose_deliveries_go_to_its_thread),
        cmocka_unit_test(arrivals_wait_while_too_much_is_undelivered),
        cmocka_unit_test(only_its_own_thread_cuts_a_claim_off_and_not_once_it_is_too_late),
    };
    return cmocka_run_group_tests_name("gateway", tests, NULL, NULL);
}
