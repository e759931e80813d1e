#include "common/base/random.h"

#include "common/base/clock.h"

#include <unistd.h>

#define GOLDEN_GAMMA UINT64_C(0x9E3779B97F4A7C15)

uint64_t random_mix(uint64_t value)
{
    value = (value ^ (value >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94D049BB133111EB);
    return value ^ (value >> 31);
}

Random random_stream(uint64_t seed, uint64_t key)
{
    return (Random){random_mix(random_mix(seed + GOLDEN_GAMMA) ^ (key * GOLDEN_GAMMA + 1))};
}

uint64_t random_next(Random *random)
{
    return random_mix(random->state += GOLDEN_GAMMA);
}

double random_unit(Random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

double random_between(Random *random, double low, double high)
{
    return low + (high - low) * random_unit(random);
}

int random_below(Random *random, int limit)
{
    return (int)((random_next(random) >> 32) * (uint64_t)limit >> 32);
}

uint64_t random_fresh_seed(void)
{
    uint64_t seed;
    if (getentropy(&seed, sizeof seed) != 0)
        seed = random_mix((uint64_t)clock_monotonic_ns());
    return (seed >> 16) + 1;
}

uint64_t random_hash(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = random_mix(hash + (uint8_t)*text + 1);
    return hash;
}
