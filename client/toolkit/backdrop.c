/* Ridges are rows of heights stretched across the canvas and measured up from its bottom edge. */
#include "client/toolkit/backdrop.h"

#include "client/toolkit/theme.h"
#include "common/base/memory.h"

#include <math.h>

#define RIDER_UNITS_PER_M 104.0F
#define ROAD_SLOPE 0.07F

static void draw_ridge(Overlay *overlay, const float *shape, int count, float base, float relief,
                       Ink lit, Ink shaded)
{
    float step = overlay->width / (count - 1), bottom = overlay->height;
    for (int i = 0; i + 1 < count; i++) {
        Point left = {i * step, bottom - base - shape[i] * relief};
        Point right = {(i + 1) * step, bottom - base - shape[i + 1] * relief};
        overlay_slope(overlay, left, right, bottom, lit);
        if (shaded == lit || right.y < left.y)
            continue;
        /* The side away from the sun: shade under the slope, cut back to a facet. */
        Point foot = {left.x + step * 0.35F, bottom - base * 0.6F};
        overlay_slope(overlay, left, right, bottom, shaded);
        overlay_slope(overlay, left, foot, bottom, lit);
        overlay_slope(overlay, foot, right, bottom, lit);
    }
}

static const float peaks[] = {.3F, .7F,  .4F, .9F,  .5F, .7F, .2F,
                              .6F, .35F, 1,   .45F, .8F, .3F, .55F};
static const float hills[] = {.8F, 1, .7F, .4F, .5F, .3F, .1F, .35F, .7F, .55F, .9F, 1};

void backdrop_dusk(Overlay *overlay)
{
    overlay_gradient(overlay, (Box){0, 0, overlay->width, overlay->height}, 0x10162AFF, 0x22304FFF);
    draw_ridge(overlay, peaks, COUNT_OF(peaks), 90, 130, 0x19233CFF, 0x19233CFF);
    draw_ridge(overlay, hills, COUNT_OF(hills), 62, 50, INK_NIGHT, INK_NIGHT);
}

static void draw_pine(Overlay *overlay, Point foot, float height)
{
    overlay_box(overlay, (Box){foot.x - 3, foot.y - height / 4, 6, height / 4}, 0, 0x6B4A35FF);
    for (int tier = 0; tier < 3; tier++) {
        float half = height * (0.26F - 0.06F * tier),
              skirt = foot.y - height * (0.15F + 0.22F * tier);
        Point tip = {foot.x, skirt - height * 0.42F};
        overlay_slope(overlay, (Point){foot.x - half, skirt}, tip, skirt, 0x38795AFF);
        overlay_slope(overlay, tip, (Point){foot.x + half, skirt}, skirt, 0x285C45FF);
    }
}

/* From metres (forward, up) above the ground under the bottom bracket, tilted with the road. */
static Point on_bike(Point ground, Point at_m)
{
    return (Point){ground.x + (at_m.x - at_m.y * ROAD_SLOPE) * RIDER_UNITS_PER_M,
                   ground.y - (at_m.y + at_m.x * ROAD_SLOPE) * RIDER_UNITS_PER_M};
}

static void draw_limb(Overlay *overlay, Point ground, Point from_m, Point to_m, float thickness_m,
                      Ink ink)
{
    overlay_line(overlay, on_bike(ground, from_m), on_bike(ground, to_m),
                 thickness_m * RIDER_UNITS_PER_M, ink);
}

static void draw_rider(Overlay *overlay, Point ground, Ink jersey, Ink skin)
{
    const Point rear = {-.41F, .335F}, front = {.58F, .335F}, bracket = {0, .27F};
    const Point seat = {-.16F, .82F}, head_tube = {.41F, .84F}, hands = {.60F, .93F};
    const Point hip = {-.20F, 1.03F}, shoulder = {.25F, 1.26F}, elbow = {.36F, 1.02F};
    const Point far_knee = {.02F, .68F}, far_foot = {-.13F, .24F};
    const Point knee = {.19F, .85F}, foot = {.08F, .42F};
    const struct {
        Point from, to;
        float thickness_m;
        Ink ink;
    } limbs[] = {
        {far_knee, far_foot, .09F, skin},
        {far_foot, {-.03F, .18F}, .07F, INK_LABEL},
        {hip, far_knee, .14F, INK_NIGHT},
        {rear, bracket, .035F, jersey},
        {rear, seat, .035F, jersey},
        {bracket, hip, .045F, jersey},
        {seat, head_tube, .045F, jersey},
        {bracket, head_tube, .055F, jersey},
        {head_tube, front, .04F, jersey},
        {head_tube, hands, .04F, INK_NIGHT},
        {knee, foot, .10F, skin},
        {foot, {.19F, .38F}, .07F, INK_TEXT},
        {hip, knee, .16F, INK_NIGHT},
        {{-.13F, 1.10F}, shoulder, .23F, jersey},
        {elbow, hands, .07F, skin},
        {shoulder, elbow, .09F, jersey},
        {{.45F, 1.39F}, {.45F, 1.39F}, .19F, skin},
        {{.36F, 1.47F}, {.49F, 1.46F}, .14F, INK_TEXT},
    };
    overlay_circle(overlay, on_bike(ground, rear), .335F * RIDER_UNITS_PER_M, 6, INK_NIGHT);
    overlay_circle(overlay, on_bike(ground, front), .335F * RIDER_UNITS_PER_M, 6, INK_NIGHT);
    for (size_t i = 0; i < COUNT_OF(limbs); i++)
        draw_limb(overlay, ground, limbs[i].from, limbs[i].to, limbs[i].thickness_m, limbs[i].ink);
}

/* A point `rise` above the road's middle, `back` from the right edge. */
static Point by_road(const Overlay *overlay, float back, float rise)
{
    return (Point){overlay->width - back, overlay->height - 130 - rise + back * ROAD_SLOPE};
}

static void draw_band(Overlay *overlay, float rise, Ink ink)
{
    overlay_slope(overlay, by_road(overlay, overlay->width, rise), by_road(overlay, 0, rise),
                  overlay->height + overlay->width * ROAD_SLOPE, ink);
}

void backdrop_morning(Overlay *overlay)
{
    static const struct {
        float back, rise, height;
    } pines[] = {{40, 50, 170}, {105, 70, 120}, {610, 60, 130}, {680, 46, 160}, {800, 60, 120}};
    float horizon = overlay->height - 300;
    Point sun = {overlay->width - 560, horizon - 250};
    overlay_gradient(overlay, (Box){0, 0, overlay->width, overlay->height}, 0xEDEBDEFF, 0xEDEBDEFF);
    overlay_gradient(overlay, (Box){0, 0, overlay->width, horizon}, 0x5499DEFF, 0xEDEBDEFF);
    overlay_circle(overlay, sun, 70, 0, 0xFFF6D840);
    overlay_circle(overlay, sun, 44, 0, 0xFFF9E6FF);
    draw_ridge(overlay, peaks, COUNT_OF(peaks), 330, 190, 0xC9D6EAFF, 0x9FB3D3FF);
    draw_ridge(overlay, hills, COUNT_OF(hills), 250, 90, 0x77A892FF, 0x77A892FF);
    draw_band(overlay, 120, 0x9DBE62FF);
    draw_band(overlay, 60, 0x86AE55FF);
    for (size_t i = 0; i < COUNT_OF(pines); i++)
        draw_pine(overlay, by_road(overlay, pines[i].back, pines[i].rise), pines[i].height);
    draw_band(overlay, 28, 0xF2EFE6FF);
    draw_band(overlay, 24, 0x5B606CFF);
    draw_band(overlay, -34, 0xF2EFE6FF);
    draw_band(overlay, -39, 0x6FA54EFF);
    draw_rider(overlay, by_road(overlay, 525, -8), 0x2D7DD2FF, 0x9A6844FF);
    draw_rider(overlay, by_road(overlay, 338, -8), INK_CAUTION, 0xF0C2A0FF);
    draw_rider(overlay, by_road(overlay, 151, -8), INK_YOU, 0xD9A47CFF);
}
