#include "common/event/kit.h"

#include "common/base/memory.h"
#include "common/base/random.h"

Kit kit_from_seed(uint64_t seed)
{
    static const uint32_t jerseys[] = {0xE5484D, 0xF76B15, 0xFFC53D, 0x46A758, 0x12A594, 0x00A2C7,
                                       0x3E63DD, 0x8E4EC6, 0xD6409F, 0xF4F4F2, 0x1C2A4A, 0xBDEE63};
    static const uint32_t plain[] = {0xF4F4F2, 0x202328, 0x8B9098};
    Random random = random_stream(seed, 0);
    Kit kit;
    kit.figure = random_below(&random, KIT_FIGURE_COUNT);
    kit.bike = random_below(&random, KIT_BIKE_COUNT);
    kit.jersey = jerseys[random_below(&random, COUNT_OF(jerseys))];
    kit.helmet = random_below(&random, 3) ? plain[random_below(&random, 2)] : kit.jersey;
    kit.frame = random_below(&random, 2) ? plain[random_below(&random, COUNT_OF(plain))]
                                         : jerseys[random_below(&random, COUNT_OF(jerseys))];
    return kit;
}
