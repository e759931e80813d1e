/* The picture has a least height range, so that a flat road does not look like a mountain. */
#include "client/ui/profile.h"

#include "client/ui/theme.h"
#include "common/base/maths.h"

#define RANGE_MIN_M 40.0
#define INK_RIDDEN 0x66748FFFU

enum { STEPS = PROFILE_POINTS - 1 };

Profile profile_of_course(const Course *course)
{
    Profile profile = {.length_m = course->length_m};
    for (int i = 0; i < PROFILE_POINTS; i++)
        profile.heights_m[i] = course_at(course, course->length_m * i / STEPS).elevation_m;
    return profile;
}

static double height_at(const float *heights_m, int count, double share)
{
    double place = clamp(share, 0, 1) * (count - 1);
    int index = clamp_int((int)place, 0, count - 2);
    return lerp(heights_m[index], heights_m[index + 1], place - index);
}

Profile profile_of_heights(const float *heights_m, int count, double length_m)
{
    Profile profile = {.length_m = length_m};
    for (int i = 0; count > 1 && i < PROFILE_POINTS; i++)
        profile.heights_m[i] = height_at(heights_m, count, (double)i / STEPS);
    return profile;
}

Ink profile_grade_ink(double grade)
{
    if (grade < 0.025)
        return INK_GOOD;
    return grade < 0.055 ? INK_CAUTION : grade < 0.085 ? 0xFF9440FFU : INK_DANGER;
}

void profile_draw(Overlay *overlay, Box box, const Profile *profile, double ridden)
{
    const float *heights_m = profile->heights_m;
    double low_m = heights_m[0], high_m = low_m;
    for (int i = 1; i < PROFILE_POINTS; i++) {
        low_m = lesser(low_m, heights_m[i]);
        high_m = greater(high_m, heights_m[i]);
    }
    float floor_y = box.y + box.height, base_y = floor_y - 12, step = box.width / STEPS;
    float units_per_m = (base_y - box.y) / greater(high_m - low_m, RANGE_MIN_M);
    for (int i = 0; i < STEPS; i++) {
        double grade = (heights_m[i + 1] - heights_m[i]) / (profile->length_m / STEPS);
        Point left = {box.x + i * step, base_y - (heights_m[i] - low_m) * units_per_m};
        Point right = {box.x + (i + 1) * step, base_y - (heights_m[i + 1] - low_m) * units_per_m};
        overlay_slope(overlay, left, right, floor_y,
                      i + 0.5 < ridden * STEPS ? INK_RIDDEN : profile_grade_ink(grade));
    }
    if (ridden < 0)
        return;
    Point you = {box.x + ridden * box.width,
                 base_y - (height_at(heights_m, PROFILE_POINTS, ridden) - low_m) * units_per_m};
    overlay_box(overlay, (Box){you.x - 1.5F, box.y, 3, box.height}, 0, INK_TEXT);
    overlay_circle(overlay, you, 10, 0, INK_TEXT);
    overlay_circle(overlay, you, 7, 0, INK_YOU);
}
