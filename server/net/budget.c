#include "server/net/budget.h"

#include "common/base/clock.h"
#include "common/base/memory.h"

#include <string.h>

#define MB ((size_t)1000 * 1000)

enum {
    HEAD_START_MS = 1000, /* added to every age, so that size decides among new claims */
    COMPARISONS_MAX = 4,
};

Budgets budgets_create(void)
{
    return (Budgets){
        .incoming =
            {[TIER_VISITOR] = {10 * MB}, [TIER_MEMBER] = {50 * MB}, [TIER_ORGANISER] = {90 * MB}},
        .outgoing =
            {[TIER_VISITOR] = {90 * MB}, [TIER_MEMBER] = {90 * MB}, [TIER_ORGANISER] = {60 * MB}},
    };
}

/* What the budget would gain without this claim. */
static size_t own_bytes(const Claim *claim)
{
    if (claim->shared)
        for (const Claim *other = claim->budget->claims; other; other = other->next)
            if (other != claim && other->shared == claim->shared)
                return 0;
    return claim->bytes;
}

void claim_release(Claim *claim)
{
    if (!claim->budget)
        return;
    claim->budget->used_bytes -= own_bytes(claim);
    *claim->link = claim->next;
    if (claim->next)
        claim->next->link = claim->link;
    *claim = (Claim){claim->owner, claim->cut_off};
}

static void join(Claim *claim, Budget *budget)
{
    *claim = (Claim){claim->owner,   claim->cut_off,  budget,
                     budget->claims, &budget->claims, .since_ms = clock_monotonic_ms()};
    if (claim->next)
        claim->next->link = &claim->next;
    budget->claims = claim;
}

static Claim *find_costliest_rival(const Budget *budget, const Claim *claim)
{
    Claim *costliest = NULL;
    double highest_cost = 0;
    int64_t now_ms = clock_monotonic_ms();
    for (Claim *other = budget->claims; other; other = other->next) {
        double cost = (double)other->bytes * (double)(now_ms - other->since_ms + HEAD_START_MS);
        bool is_rival =
            other->owner != claim->owner && !(claim->shared && other->shared == claim->shared);
        if (is_rival && other->cut_off && cost > highest_cost) {
            costliest = other;
            highest_cost = cost;
        }
    }
    return costliest;
}

static bool make_room(const Claim *claim)
{
    /* Saved, because cutting somebody off may release this claim. */
    const Budget *budget = claim->budget;
    while (budget->used_bytes > budget->limit_bytes) {
        Claim *rival = find_costliest_rival(budget, claim);
        if (!rival)
            return false;
        rival->cut_off(rival->owner);
    }
    return true;
}

bool claim_bytes(Claim *claim, Budget *budget, size_t bytes)
{
    bool is_new = claim->budget != budget;
    if (bytes <= BUDGET_FREE_BYTES || is_new)
        claim_release(claim);
    if (bytes <= BUDGET_FREE_BYTES)
        return true;
    if (is_new)
        join(claim, budget);
    bool shrinks = bytes <= claim->bytes;
    budget->used_bytes = budget->used_bytes - claim->bytes + bytes;
    claim->bytes = bytes;
    return shrinks || make_room(claim);
}

void claim_shared(Claim *claim, Budget *budget, SharedBytes *shared)
{
    if (shared->size <= BUDGET_FREE_BYTES || shared->unmap)
        return;
    join(claim, budget);
    claim->shared = shared;
    claim->bytes = shared->size;
    budget->used_bytes += own_bytes(claim);
    make_room(claim);
}

SharedBytes *budget_find_equal(const Budget *budget, const uint8_t *data, size_t size)
{
    const SharedBytes *unequal[COMPARISONS_MAX];
    int count = 0;
    for (Claim *claim = budget->claims; claim && count < COMPARISONS_MAX; claim = claim->next) {
        bool is_candidate = claim->shared && claim->bytes == size;
        for (int i = 0; i < count; i++)
            is_candidate &= claim->shared != unequal[i];
        if (!is_candidate)
            continue;
        if (memcmp(claim->shared->data, data, size) == 0)
            return claim->shared;
        unequal[count++] = claim->shared;
    }
    return NULL;
}

void budget_append(Buffer *buffer, const void *data, size_t size)
{
    size_t needed = buffer->size + size;
    if (needed > buffer->capacity) {
        buffer->capacity = needed + needed / 8;
        buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
    }
    buffer_append(buffer, data, size);
}
