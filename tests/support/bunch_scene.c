#include "tests/support/bunch_scene.h"

#include "common/base/maths.h"
#include "common/base/random.h"
#include "common/formats/route.h"
#include "server/courses/builtin.h"

enum { ABREAST = 5 };

Course *bunch_scene_course(const char *name, Error *err)
{
    Course *course = builtin_course_create(name);
    return course ? course : route_load(name, &(Warnings){0}, err);
}

SceneFrame bunch_scene(const Course *course, double distance_m, int count, SceneRider *riders)
{
    int you = clamp_int(count / 5 / ABREAST * ABREAST + ABREAST / 2, 0, count - 1);
    double lane_m = (course_at(course, distance_m).width_m - 1) / ABREAST;
    for (int i = 0; i < count; i++) {
        Random random = random_stream(1, i);
        int rows_ahead = i / ABREAST - you / ABREAST;
        double stagger_m = i == you ? 0 : random_between(&random, -0.6, 0.6);
        riders[i] = (SceneRider){
            .number = i + 1,
            .distance_m = distance_m + 3.2 * rows_ahead + stagger_m,
            .offset_m =
                lane_m * (i % ABREAST + 0.5 - ABREAST / 2.0 + random_between(&random, -0.3, 0.3)),
            .speed_mps = BUNCH_SCENE_MPS,
            .cadence_rpm = i % 11 == 5 ? 0 : 80 + i % 20,
            .flags = i % 7 == 3 ? RIDER_SPRINTING : 0,
            .you = i == you,
            .look = {i % BUILD_COUNT, i / 2 % WHEELS_COUNT},
        };
    }
    return (SceneFrame){riders, count, you + 1, CAMERA_CHASE, 1.0 / 30};
}
