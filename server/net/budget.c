#include "server/net/budget.h"

#include "common/base/clock.h"
#include "common/base/memory.h"

#include <string.h>

#define MB ((size_t)1000 * 1000)

enum {
    HEAD_START_MS = 1000, /* added to every age, so that size decides among new claims */
    COMPARISONS_MAX = 4,
};

void budgets_init(Budgets *budgets)
{
    *budgets = (Budgets){
        .incoming =
            {[TIER_VISITOR] = {10 * MB}, [TIER_MEMBER] = {50 * MB}, [TIER_ORGANISER] = {90 * MB}},
        .outgoing =
            {[TIER_VISITOR] = {90 * MB}, [TIER_MEMBER] = {90 * MB}, [TIER_ORGANISER] = {60 * MB}},
    };
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        pthread_mutex_init(&budgets->incoming[tier].lock, NULL);
        pthread_mutex_init(&budgets->outgoing[tier].lock, NULL);
    }
}

/* ---- With the lock held ---- */

/* What the budget would gain without this claim. */
static size_t own_bytes(const Claim *claim)
{
    if (claim->shared)
        for (const Claim *other = claim->budget->claims; other; other = other->next)
            if (other != claim && other->shared == claim->shared)
                return 0;
    return claim->bytes;
}

static void leave_list(Claim *claim)
{
    if (!claim->is_ousted)
        claim->budget->used_bytes -= own_bytes(claim);
    *claim->link = claim->next;
    if (claim->next)
        claim->next->link = claim->link;
}

static void join_list(Claim *claim, bool is_ousted)
{
    claim->is_ousted = is_ousted;
    claim->link = is_ousted ? &claim->budget->ousted : &claim->budget->claims;
    claim->next = *claim->link;
    if (claim->next)
        claim->next->link = &claim->next;
    *claim->link = claim;
    if (!is_ousted)
        claim->budget->used_bytes += own_bytes(claim);
}

static void begin(Claim *claim, Budget *budget)
{
    claim->budget = budget;
    claim->since_ms = clock_monotonic_ms();
    join_list(claim, false);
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

/* Releases the lock meanwhile, as the owner needs it to release its claims. */
static void cut_off_own(Budget *budget, const Claim *claim)
{
    pthread_mutex_unlock(&budget->lock);
    claim->cut_off(claim->owner);
    pthread_mutex_lock(&budget->lock);
}

static bool make_room(const Claim *claim)
{
    /* Saved, because cutting somebody off may release this claim. */
    Budget *budget = claim->budget;
    while (budget->used_bytes > budget->limit_bytes && !claim->is_ousted) {
        Claim *rival = find_costliest_rival(budget, claim);
        if (!rival)
            return false;
        leave_list(rival);
        join_list(rival, true);
        if (rival->doorbell == claim->doorbell)
            cut_off_own(budget, rival);
        else
            rival->doorbell->ring(rival->doorbell);
    }
    return !claim->is_ousted;
}

/* ---- For a claim's own thread, which alone writes its `budget` ---- */

static void cut_off_ousted(Budget *budget, const Doorbell *doorbell)
{
    pthread_mutex_lock(&budget->lock);
    for (const Claim *claim = budget->ousted; claim;)
        if (claim->doorbell == doorbell) {
            cut_off_own(budget, claim);
            claim = budget->ousted;
        } else {
            claim = claim->next;
        }
    pthread_mutex_unlock(&budget->lock);
}

void budgets_cut_off_ousted(Budgets *budgets, const Doorbell *doorbell)
{
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        cut_off_ousted(&budgets->incoming[tier], doorbell);
        cut_off_ousted(&budgets->outgoing[tier], doorbell);
    }
}

void claim_release(Claim *claim)
{
    Budget *budget = claim->budget;
    if (!budget)
        return;
    pthread_mutex_lock(&budget->lock);
    leave_list(claim);
    pthread_mutex_unlock(&budget->lock);
    *claim = (Claim){claim->owner, claim->cut_off, claim->doorbell};
}

bool claim_bytes(Claim *claim, Budget *budget, size_t bytes)
{
    bool is_new = claim->budget != budget;
    if (bytes <= BUDGET_FREE_BYTES || is_new)
        claim_release(claim);
    if (bytes <= BUDGET_FREE_BYTES)
        return true;
    pthread_mutex_lock(&budget->lock);
    if (is_new)
        begin(claim, budget);
    bool shrinks = bytes <= claim->bytes;
    if (!claim->is_ousted)
        budget->used_bytes = budget->used_bytes - claim->bytes + bytes;
    claim->bytes = bytes;
    bool fits = shrinks || make_room(claim);
    pthread_mutex_unlock(&budget->lock);
    return fits;
}

void claim_shared(Claim *claim, Budget *budget, SharedBytes *shared)
{
    if (shared->size <= BUDGET_FREE_BYTES || shared->unmap)
        return;
    claim->shared = shared;
    claim->bytes = shared->size;
    pthread_mutex_lock(&budget->lock);
    begin(claim, budget);
    make_room(claim);
    pthread_mutex_unlock(&budget->lock);
}

void claim_set_cut_off(Claim *claim, CutOff *cut_off)
{
    Budget *budget = claim->budget;
    if (budget)
        pthread_mutex_lock(&budget->lock);
    claim->cut_off = cut_off;
    if (budget && claim->is_ousted && !cut_off) { /* too late: the bytes stay, and so they count */
        leave_list(claim);
        join_list(claim, false);
    }
    if (budget)
        pthread_mutex_unlock(&budget->lock);
}

static int hold_candidates(Budget *budget, size_t size, SharedBytes *held[COMPARISONS_MAX])
{
    int count = 0;
    pthread_mutex_lock(&budget->lock);
    for (Claim *claim = budget->claims; claim && count < COMPARISONS_MAX; claim = claim->next) {
        bool is_candidate = claim->shared && claim->bytes == size;
        for (int i = 0; i < count; i++)
            is_candidate &= claim->shared != held[i];
        if (is_candidate)
            held[count++] = shared_bytes_hold(claim->shared);
    }
    pthread_mutex_unlock(&budget->lock);
    return count;
}

SharedBytes *budget_hold_equal(Budget *budget, const uint8_t *data, size_t size)
{
    SharedBytes *held[COMPARISONS_MAX], *equal = NULL;
    for (int i = 0, count = hold_candidates(budget, size, held); i < count; i++)
        if (!equal && memcmp(held[i]->data, data, size) == 0)
            equal = held[i];
        else
            shared_bytes_release(held[i]);
    return equal;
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
