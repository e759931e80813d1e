/* Smoothing by three running means, which together come close to a Gaussian. */
#include "common/course/series.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { PASSES = 3 };

/* Also for an index up to count - 1 beyond either end. */
static double value_at(const double *values, Grid grid, int index, SeriesEnds ends)
{
    int last = grid.count - 1;
    if (index >= 0 && index <= last)
        return values[index];
    if (grid.loop)
        return values[index < 0 ? index + last : index - last];
    int end = index < 0 ? 0 : last;
    double mirrored = values[2 * end - index];
    return ends == ENDS_PINNED ? 2 * values[end] - mirrored : mirrored;
}

void series_smooth(double *values, Grid grid, double spread_m, SeriesEnds ends)
{
    /* Three means over `reach` steps each way have a variance of reach * (reach + 1). */
    double spread = spread_m / grid.spacing_m;
    int reach = clamp_int(lround(sqrt(spread * spread + 0.25) - 0.5), 1, grid.count - 1);
    double *sums = memory_zeroed(grid.count + 2 * reach + 1, sizeof *sums);
    for (int pass = 0; pass < PASSES; pass++) {
        for (int i = 0; i < grid.count + 2 * reach; i++)
            sums[i + 1] = sums[i] + value_at(values, grid, i - reach, ends);
        for (int i = 0; i < grid.count; i++)
            values[i] = (sums[i + 2 * reach + 1] - sums[i]) / (2 * reach + 1);
    }
    free(sums);
}

double series_slope(const double *values, Grid grid, int index)
{
    return (value_at(values, grid, index + 1, ENDS_PINNED) -
            value_at(values, grid, index - 1, ENDS_PINNED)) /
           (2 * grid.spacing_m);
}
