/* A limit on the memory that many connections hold together. Only bytes that exist count, never
 * bytes that are announced. When the limit is passed, whoever has held the most for the longest is
 * cut off, so that a slow peer cannot keep a quick one out. All network threads share the
 * budgets, and each claim belongs to one of them. */
#pragma once

#include "server/net/doorbell.h"
#include "server/web/exchange.h"

#include <pthread.h>

/* A claim this small is never counted or refused, so logins, inputs and orders always get
 * through. */
enum { BUDGET_FREE_BYTES = 8192 };

typedef struct Claim Claim;

typedef struct {
    size_t limit_bytes, used_bytes;
    Claim *claims; /* the newest first */
    Claim *ousted; /* no longer counted, and soon to be cut off by their own threads */
    pthread_mutex_t lock;
} Budget;

typedef struct {
    Budget incoming[TIER_COUNT], outgoing[TIER_COUNT];
} Budgets;

/* Must release the claim for which it is called. */
typedef void CutOff(void *owner);

/* All zero, with the first three members set, claims nothing. */
struct Claim {
    void *owner;
    CutOff *cut_off;    /* NULL while the bytes cannot be taken back */
    Doorbell *doorbell; /* of the owner's thread */
    Budget *budget;
    bool is_ousted;
    Claim *next, **link;
    size_t bytes;
    SharedBytes *shared;
    int64_t since_ms;
};

void budgets_init(Budgets *budgets);
/* For a thread whose doorbell has rung: cuts off its owners whose room other threads have taken. */
void budgets_cut_off_ousted(Budgets *budgets, const Doorbell *doorbell);

/* Sets the size of a claim, and cuts other owners off to make room. False if that was not enough,
 * or it is about to be cut off itself; the claim stands even so. */
bool claim_bytes(Claim *claim, Budget *budget, size_t bytes);
/* The same for a new claim on bytes that count once, however many claim them. They are borrowed. */
void claim_shared(Claim *claim, Budget *budget, SharedBytes *shared);
void claim_set_cut_off(Claim *claim, CutOff *cut_off);
void claim_release(Claim *claim);
/* A hold on shared bytes that were claimed of late and equal these, or NULL. */
SharedBytes *budget_hold_equal(Budget *budget, const uint8_t *data, size_t size);

/* As buffer_append, but with little to spare, so that the size is a fair count of the memory. */
void budget_append(Buffer *buffer, const void *data, size_t size);
