/* Measures the 3D view offscreen at 1280x720, or saves single frames of it to look at. */
#include "client/render/scene.h"
#include "client/world/peloton.h"
#include "client/world/scenery.h"
#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/options.h"
#include "common/formats/route.h"
#include "server/courses/builtin.h"

#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum { FRAMES = 61, FRAME_HZ = 30, RIDERS_MAX = 500, ABREAST = 5 };

typedef struct {
    const char *course, *folder;
    OptionList shares;
    int riders, quality, camera;
    double speed_mps;
} Settings;

/* A loose bunch, with your rider at `distance_m` and a fifth of the others behind. */
static SceneFrame place_bunch(const Settings *settings, const Course *course, double distance_m,
                              SceneRider *riders)
{
    int you = settings->riders / 5 / ABREAST * ABREAST + ABREAST / 2;
    you = clamp_int(you, 0, settings->riders - 1);
    double lane_m = (course_at(course, distance_m).width_m - 1) / ABREAST;
    for (int i = 0; i < settings->riders; i++) {
        Random random = random_stream(1, i);
        int rows_ahead = i / ABREAST - you / ABREAST;
        double stagger_m = i == you ? 0 : random_between(&random, -0.6, 0.6);
        riders[i] = (SceneRider){
            .number = i + 1,
            .distance_m = distance_m + 3.2 * rows_ahead + stagger_m,
            .offset_m =
                lane_m * (i % ABREAST + 0.5 - ABREAST / 2.0 + random_between(&random, -0.3, 0.3)),
            .speed_mps = settings->speed_mps,
            .cadence_rpm = i % 11 == 5 ? 0 : 80 + i % 20,
            .flags = i % 7 == 3 ? RIDER_SPRINTING : 0,
            .you = i == you,
        };
    }
    return (SceneFrame){riders, settings->riders, you + 1, settings->camera, 1.0 / FRAME_HZ};
}

static double clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int rising(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double values[FRAMES])
{
    qsort(values, FRAMES, sizeof values[0], rising);
    return values[FRAMES / 2];
}

/* The work that is ours whatever draws it: posing riders, and choosing and building chunks. */
static void measure_world(const Settings *settings, const Course *course, SceneRider *riders)
{
    Scenery *scenery = scenery_create(course, settings->quality);
    Peloton *peloton = peloton_create();
    Light light = scenery_light(scenery);
    Camera camera = {0};
    ChunkList list;
    double frame_ms[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        SceneFrame frame = place_bunch(settings, course, course->length_m * i / FRAMES, riders);
        double start_ms = clock_ms(CLOCK_THREAD_CPUTIME_ID);
        View view = camera_view(&camera, scenery_road(scenery), &frame, 16.0 / 9);
        peloton_update(peloton, scenery_road(scenery), &frame, &view, &light);
        scenery_select(scenery, &view, &list);
        frame_ms[i] = clock_ms(CLOCK_THREAD_CPUTIME_ID) - start_ms;
    }
    Mesh mesh = {0};
    double slowest_ms = 0;
    for (int i = 0; i < list.count; i++) {
        double start_ms = clock_ms(CLOCK_THREAD_CPUTIME_ID);
        scenery_build(scenery, list.ids[i], &mesh);
        slowest_ms = greater(slowest_ms, clock_ms(CLOCK_THREAD_CPUTIME_ID) - start_ms);
    }
    printf("  posing and choosing %.2f ms a frame; slowest chunk %.1f ms\n", median(frame_ms),
           slowest_ms);
    mesh_free(&mesh);
    peloton_destroy(peloton);
    scenery_destroy(scenery);
}

static void measure(const Settings *settings, const Course *course, Scene *scene,
                    SceneRider *riders)
{
    double elapsed_ms[FRAMES], cpu_ms[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        double distance_m = course->length_m * 0.3 + settings->speed_mps * i / FRAME_HZ;
        SceneFrame frame = place_bunch(settings, course, distance_m, riders);
        elapsed_ms[i] = -clock_ms(CLOCK_MONOTONIC);
        cpu_ms[i] = -clock_ms(CLOCK_PROCESS_CPUTIME_ID);
        scene_draw(scene, &frame);
        glFinish();
        elapsed_ms[i] += clock_ms(CLOCK_MONOTONIC);
        cpu_ms[i] += clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    }
    double first_ms = elapsed_ms[0];
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    DrawCost cost = scene_cost(scene);
    printf("render %s, %d riders: %d triangles in %d draw calls; peak memory %ld MB\n",
           course->name, settings->riders, cost.triangles, cost.draw_calls, usage.ru_maxrss / 1024);
    printf("  a frame takes %.1f ms, and %.1f ms of processor time; the first %.0f ms\n",
           median(elapsed_ms), median(cpu_ms), first_ms);
    measure_world(settings, course, riders);
}

static bool save_frames(const Settings *settings, const Course *course, const Display *display,
                        Scene *scene, SceneRider *riders, Error *err)
{
    for (int i = 0; i < settings->shares.count; i++) {
        const char *share = settings->shares.items[i];
        SceneFrame frame =
            place_bunch(settings, course, strtod(share, NULL) * course->length_m, riders);
        scene_draw(scene, &frame);
        char name[64];
        char path[PATH_SIZE];
        snprintf(name, sizeof name, "at-%s.png", share);
        if (!path_join(path, settings->folder, name, err) || !display_save_png(display, path, err))
            return false;
        DrawCost cost = scene_cost(scene);
        printf("%s: %d triangles in %d draw calls\n", path, cost.triangles, cost.draw_calls);
    }
    return true;
}

static bool run(const Settings *settings, Error *err)
{
    SceneRider riders[RIDERS_MAX];
    RouteWarnings warnings = {0};
    Course *course = builtin_course_create(settings->course);
    if (!course)
        course = route_load(settings->course, &warnings, err);
    Display *display =
        course ? display_create(&(DisplayOptions){1280, 720, .offscreen = true}, err) : NULL;
    Scene *scene = display ? scene_create_at(display, course, settings->quality, err) : NULL;
    bool done = scene != NULL;
    if (scene && settings->shares.count > 0)
        done = folder_make(settings->folder, err) &&
               save_frames(settings, course, display, scene, riders, err);
    else if (scene)
        measure(settings, course, scene, riders);
    scene_destroy(scene);
    display_destroy(display);
    course_destroy(course);
    return done;
}

int main(int argc, char **argv)
{
    static const char *const qualities[] = {"low", "standard", NULL};
    static const char *const cameras[] = {"chase", "first-person", "helicopter", NULL};
    Settings settings = {.course = "lake", .folder = ".", .riders = 100, .speed_mps = 11};
    const Option options[] = {
        {"--course", "COURSE", "a built-in course or a route file (default lake)",
         .text = &settings.course},
        {"--riders", "N", "the size of the bunch (default 100)", .integer = &settings.riders,
         .max = RIDERS_MAX},
        {"--speed", "M_PER_S", "their speed (default 11)", .number = &settings.speed_mps,
         .max = 30},
        {"--quality", "QUALITY", "(default low)", .choice = &settings.quality,
         .choices = qualities},
        {"--camera", "CAMERA", "(default chase)", .choice = &settings.camera, .choices = cameras},
        {"--save-at", "SHARE", "save the frame this far round, from 0 to 1",
         .list = &settings.shares},
        {"--into", "FOLDER", "where frames are saved (default here)", .text = &settings.folder},
        {0},
    };
    Usage usage = {"render", "Measures the 3D view, or saves frames of it.",
                   "render --course island --quality standard --save-at 0.25", options};
    int exit_code;
    if (!options_parse(&usage, argc - 1, argv + 1, &exit_code))
        return exit_code;
    Error err;
    if (run(&settings, &err))
        return EXIT_DONE;
    fprintf(stderr, "render: %s\n", err.message);
    return EXIT_FAILED;
}
