/* Arithmetic on colours. */
#include "client/world/palette.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

static Colour weigh(Colour first, double first_weight, Colour second, double second_weight)
{
    Colour sum = first & 0xFF000000;
    for (int shift = 0; shift < 24; shift += 8) {
        double level =
            (first >> shift & 0xFF) * first_weight + (second >> shift & 0xFF) * second_weight;
        sum |= (Colour)clamp(level + 0.5, 0, 255) << shift;
    }
    return sum;
}

Colour colour_mix(Colour from, Colour to, double share)
{
    return weigh(from, 1 - share, to, share);
}

Colour colour_scale(Colour colour, double brightness)
{
    return weigh(colour, brightness, 0, 0);
}

Colour colour_of_clothes(uint64_t choice)
{
    static const Colour clothes[] = {COLOUR_BLUE,   COLOUR_YELLOW, COLOUR_PINK, COLOUR_TEAL,
                                     COLOUR_VIOLET, COLOUR_WHITE,  COLOUR_NAVY};
    return clothes[choice % COUNT_OF(clothes)];
}

vec3s colour_levels(Colour colour)
{
    return glms_vec3_divs(vec(colour >> 16 & 0xFF, colour >> 8 & 0xFF, colour & 0xFF), 255);
}
