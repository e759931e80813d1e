/* A limit on the memory that many connections hold together. Only bytes that exist count, never
 * bytes that are announced. When the limit is passed, whoever has held the most for the longest is
 * cut off, so that a slow peer cannot keep a quick one out. For the network thread alone. */
#pragma once

#include "server/web/exchange.h"

/* A claim this small is never counted or refused, so logins, inputs and orders always get
 * through. */
enum { BUDGET_FREE_BYTES = 8192 };

typedef struct Claim Claim;

typedef struct {
    size_t limit_bytes, used_bytes;
    Claim *claims; /* the newest first */
} Budget;

typedef struct {
    Budget incoming[TIER_COUNT], outgoing[TIER_COUNT];
} Budgets;

/* Must release the claim for which it is called. */
typedef void CutOff(void *owner);

/* All zero, with the first two members set, claims nothing. */
struct Claim {
    void *owner;
    CutOff *cut_off; /* NULL while the bytes cannot be taken back */
    Budget *budget;
    Claim *next, **link;
    size_t bytes;
    SharedBytes *shared;
    int64_t since_ms;
};

Budgets budgets_create(void);

/* Sets the size of a claim, and cuts other owners off to make room. False if that was not enough;
 * the claim stands even so. */
bool claim_bytes(Claim *claim, Budget *budget, size_t bytes);
/* The same for a new claim on bytes that count once, however many claim them. They are borrowed. */
void claim_shared(Claim *claim, Budget *budget, SharedBytes *shared);
void claim_release(Claim *claim);
/* Shared bytes that were claimed of late and equal these, or NULL. */
SharedBytes *budget_find_equal(const Budget *budget, const uint8_t *data, size_t size);

/* As buffer_append, but with little to spare, so that the size is a fair count of the memory. */
void budget_append(Buffer *buffer, const void *data, size_t size);
