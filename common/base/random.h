/* Seeded random numbers (SplitMix64): the same on every machine. Never for secrets. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

/* Streams with different keys are independent, so one entrant's draws never move another's. */
Random random_stream(uint64_t seed, uint64_t key);
uint64_t random_next(Random *random);
double random_unit(Random *random); /* [0, 1) */
double random_between(Random *random, double low, double high);
int random_below(Random *random, int limit);
/* Scrambles a value; good for hashing coordinates. */
uint64_t random_mix(uint64_t value);
uint64_t random_hash(const char *text);
/* A different seed on every call, from the system, small enough to survive JSON. */
uint64_t random_fresh_seed(void);
