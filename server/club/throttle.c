#include "server/club/throttle.h"

#include "common/base/memory.h"
#include "common/base/random.h"

#include <stdlib.h>

enum { SET_COUNT = 1024, SET_SIZE = 8 };

typedef struct {
    uint64_t key;
    double full_at_ms;
} Allowance;

struct Throttle {
    uint64_t salt; /* so that nobody can choose names that share a set */
    Allowance sets[SET_COUNT][SET_SIZE];
};

Throttle *throttle_create(void)
{
    Throttle *throttle = memory_zeroed(1, sizeof *throttle);
    throttle->salt = random_fresh_seed();
    return throttle;
}

void throttle_destroy(Throttle *throttle)
{
    free(throttle);
}

double *throttle_allowance(Throttle *throttle, const char *name)
{
    uint64_t key = throttle->salt;
    for (; *name; name++)
        key = random_mix(key ^ (uint8_t)*name);
    Allowance *set = throttle->sets[key % SET_COUNT], *fullest = set;
    for (Allowance *allowance = set; allowance < set + SET_SIZE; allowance++) {
        if (allowance->key == key)
            return &allowance->full_at_ms;
        if (allowance->full_at_ms < fullest->full_at_ms)
            fullest = allowance;
    }
    *fullest = (Allowance){.key = key};
    return &fullest->full_at_ms;
}
