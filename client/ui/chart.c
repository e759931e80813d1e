#include "client/ui/chart.h"

#include "common/athlete/body.h"
#include "common/base/maths.h"

#include <math.h>

#define INK_DONE 0x66748FFFU

Ink chart_zone_ink(int zone)
{
    static const Ink inks[POWER_ZONE_COUNT] = {INK_LABEL,  0x5BA8F5FF, INK_GOOD,  INK_CAUTION,
                                               0xFF9440FF, INK_DANGER, 0xD98CFFFF};
    return inks[clamp_int(zone, 1, POWER_ZONE_COUNT) - 1];
}

static double drawn_power_w(const Player *player, const WorkoutStep *step, double share)
{
    if (step_has_target(step))
        return player_power_w(player, step, share);
    return (step->kind == STEP_FREE ? 0.6 : 1.4) * player->ftp_w;
}

/* A column at a time, so that the work does not grow with the steps. Each shows the hardest step
 * in it, or a short sprint could fall between two. */
void chart_workout(Overlay *overlay, Box box, const Player *player, double now_s)
{
    const Workout *workout = &player->workout;
    const Body body = {.ftp_w = player->ftp_w};
    double top_w = 1.3 * player->ftp_w, start_s = 0;
    for (int i = 0; i < workout->step_count; i++)
        top_w = greater(top_w, greater(drawn_power_w(player, &workout->steps[i], 0),
                                       drawn_power_w(player, &workout->steps[i], 1)));
    int columns = (int)(box.width / 2), index = 0;
    float floor_y = box.y + box.height, width = box.width / (float)columns;
    for (int column = 0; column < columns; column++) {
        double time_s = workout->duration_s * column / columns, power_w = 0;
        double end_s = workout->duration_s * (column + 1) / columns;
        bool has_target = true;
        for (;; start_s += workout->steps[index++].duration_s) {
            const WorkoutStep *step = &workout->steps[index];
            double own_w = drawn_power_w(
                player, step, clamp((time_s - start_s) / greater(step->duration_s, 0.01), 0, 1));
            has_target = own_w > power_w ? step_has_target(step) : has_target;
            power_w = greater(power_w, step->duration_s > 0 ? own_w : 0);
            if (start_s + step->duration_s > end_s + 0.001 || index + 1 == workout->step_count)
                break;
        }
        Point left = {box.x + width * (float)column,
                      floor_y - box.height * (float)greater(power_w / top_w, 0.03)};
        overlay_slope(overlay, left, (Point){left.x + width, left.y}, floor_y,
                      end_s <= now_s ? INK_DONE
                      : has_target   ? chart_zone_ink(body_power_zone(&body, power_w))
                                     : INK_TRACK);
    }
    overlay_box(overlay,
                (Box){box.x, floor_y - box.height * (float)(player->ftp_w / top_w), box.width, 1},
                0, ink_faded(INK_TEXT, 0.4F));
    if (now_s >= 0)
        overlay_box(
            overlay,
            (Box){box.x + box.width * (float)lesser(now_s / greater(workout->duration_s, 1), 1) -
                      1.5F,
                  box.y, 3, box.height},
            0, INK_TEXT);
}

Series chart_series(const double *values, int count, bool from_zero, double span, Ink ink)
{
    Series series = {values, count, from_zero ? 0 : INFINITY, -INFINITY, ink};
    for (int i = 0; i < count; i++) {
        series.low = lesser(series.low, values[i]);
        series.high = greater(series.high, values[i]);
    }
    series.high = greater(series.high, series.low + span);
    return series;
}

static Point point_of(Box box, const Series *series, int index)
{
    double share =
        clamp((series->values[index] - series->low) / (series->high - series->low), 0.02, 1);
    return (Point){box.x + box.width * (float)index / (float)(series->count - 1),
                   box.y + box.height * (float)(1 - share)};
}

void chart_area(Overlay *overlay, Box box, Series series)
{
    for (int i = 1; i < series.count; i++)
        overlay_slope(overlay, point_of(box, &series, i - 1), point_of(box, &series, i),
                      box.y + box.height, series.ink);
}

void chart_line(Overlay *overlay, Box box, Series series)
{
    for (int i = 1; i < series.count; i++)
        if (series.values[i - 1] != 0 && series.values[i] != 0)
            overlay_line(overlay, point_of(box, &series, i - 1), point_of(box, &series, i), 3,
                         series.ink);
}

void chart_bars(Overlay *overlay, Box box, Series series)
{
    float pitch = (box.width + 4) / (float)series.count;
    for (int i = 0; i < series.count; i++) {
        float top = point_of(box, &series, i).y;
        overlay_box(overlay,
                    (Box){box.x + pitch * (float)i, top, pitch - 4, box.y + box.height - top}, 2,
                    series.ink);
    }
}
