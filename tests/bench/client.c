/* The client's speed against its targets: 100 riders at 1280x720, with the HUD. */
#include "client/hud/hud.h"
#include "client/life/shot.h"
#include "client/render/overlay_painter.h"
#include "common/base/log.h"
#include "common/base/options.h"
#include "tests/support/bunch_scene.h"

#include "client/platform/gl.h"
#include "common/base/maths.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

enum { WIDTH = 1280, HEIGHT = 720, RIDERS = 100, FRAME_HZ = 30, STRETCHES = 4, FRAMES = 150 };

#define DESCENT_MPS 20.0 /* brings new chunks as fast as a race ever does */

typedef struct {
    Display *display;
    OverlayPainter *painter;
    Ui ui;
    ShownRide shown_ride;
    RideView view;
    Chat chat;
    BotThoughts thoughts;
    FieldRider field[RIDERS];
    SceneRider riders[RIDERS];
} Rig;

typedef struct {
    double start_s, own_ms, frame_ms, worst_frame_ms;
    int draw_calls, chunks_awaited;
} Figures;

static double now_ms(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

/* The stretches are spread along the course, and the first begins at its start line. */
static SceneFrame frame_at(Rig *rig, int index)
{
    const Course *course = rig->view.course;
    int stretch = index / FRAMES;
    double distance_m =
        course->length_m * stretch / STRETCHES + DESCENT_MPS * (index % FRAMES) / FRAME_HZ;
    SceneFrame frame = bunch_scene(course, distance_m, RIDERS, rig->riders);
    for (int i = 0; i < RIDERS; i++) {
        rig->field[i] = (FieldRider){.number = i + 1,
                                     .name = "A long name",
                                     .distance_m = rig->riders[i].distance_m,
                                     .speed_mps = rig->riders[i].speed_mps};
    }
    rig->view.you = &rig->field[frame.followed - 1];
    rig->view.numbers = ride_numbers_of(rig->view.you, course, &rig->view.event, 0);
    rig->ui.now_ms = 1000L * index / FRAME_HZ;
    return frame;
}

static void lay_out_hud(Rig *rig)
{
    readout_update(&rig->shown_ride.readout, &rig->view, rig->ui.now_ms);
    ui_begin(&rig->ui, WIDTH, HEIGHT, (UiInput){0});
    hud_draw(&rig->ui, &rig->shown_ride, 0);
}

static void time_frames(Rig *rig, double opened_ms, Figures *figures)
{
    for (int i = 0; i < STRETCHES * FRAMES; i++) {
        double began_ms = now_ms(CLOCK_MONOTONIC);
        SceneFrame frame = frame_at(rig, i);
        scene_draw(rig->shown_ride.scene, &frame);
        lay_out_hud(rig);
        overlay_painter_draw(rig->painter, rig->ui.overlay);
        glFinish();
        double ended_ms = now_ms(CLOCK_MONOTONIC);
        DrawCost cost = scene_cost(rig->shown_ride.scene);
        figures->draw_calls = (int)greater(figures->draw_calls, cost.draw_calls + 1);
        if (i == 0)
            figures->start_s = (ended_ms - opened_ms) / 1000;
        if (i % FRAMES == 0) /* a jump along the course, which no ride makes */
            continue;
        figures->frame_ms += (ended_ms - began_ms) / (STRETCHES * (FRAMES - 1));
        figures->worst_frame_ms = greater(figures->worst_frame_ms, ended_ms - began_ms);
        figures->chunks_awaited += cost.chunks_awaited;
    }
}

/* The same frames without OpenGL, whose work a software driver does on our thread. */
static double time_own_work(Rig *rig)
{
    ShotBuilder *builder =
        shot_builder_create(rig->view.course, &WEATHER_DEFAULT, QUALITY_STANDARD);
    double worst_ms = 0;
    for (int stretch = 0; stretch < STRETCHES; stretch++) {
        double began_ms = now_ms(CLOCK_THREAD_CPUTIME_ID);
        for (int i = 0; i < FRAMES; i++) {
            SceneFrame frame = frame_at(rig, stretch * FRAMES + i);
            shot_builder_build(builder, &frame, (double)WIDTH / HEIGHT);
            lay_out_hud(rig);
        }
        worst_ms = greater(worst_ms, (now_ms(CLOCK_THREAD_CPUTIME_ID) - began_ms) / FRAMES);
    }
    shot_builder_destroy(builder);
    return worst_ms;
}

static bool measure(Rig *rig, const char *name, Error *err)
{
    double opened_ms = now_ms(CLOCK_MONOTONIC);
    Course *course = bunch_scene_course(name, err);
    Scene *scene = course ? scene_create(rig->display, course, &WEATHER_DEFAULT,
                                         (SceneOptions){QUALITY_LOW}, err)
                          : NULL;
    if (scene) {
        Figures figures = {0};
        rig->view = (RideView){RIDE_RACING,
                               .body = BODY_DEFAULT,
                               .event = {.laps = 1, .distance_m = course->length_m},
                               .course = course,
                               .riders = rig->field,
                               .rider_count = RIDERS,
                               .thoughts = &rig->thoughts,
                               .chat = &rig->chat};
        rig->shown_ride = (ShownRide){.view = &rig->view,
                                      .scene = scene,
                                      .profile = elevation_of_course(course),
                                      .map = map_of_course(course)};
        time_frames(rig, opened_ms, &figures);
        figures.own_ms = time_own_work(rig);
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        printf("%-16.16s %7.2f %6d %6.1f %9.0f %7d %8.2f %8ld\n", course->name, figures.own_ms,
               figures.draw_calls, 1000 / figures.frame_ms, figures.worst_frame_ms,
               figures.chunks_awaited, figures.start_s, usage.ru_maxrss / 1024);
    }
    scene_destroy(scene);
    course_destroy(course);
    return scene != NULL;
}

int main(int argc, char **argv)
{
    static Rig rig;
    Error err;
    rig.display = display_create(&(DisplayOptions){WIDTH, HEIGHT, .offscreen = true}, &err);
    rig.painter = rig.display ? overlay_painter_create(&err) : NULL;
    rig.ui.overlay = rig.painter ? overlay_create(&err) : NULL;
    rig.ui.units = units_of(false);
    bool ok = rig.ui.overlay != NULL;
    if (ok)
        printf("%s\ncourse            own ms  calls    fps  worst ms  stalls  start s  peak MB\n"
               "target              <= 4 <= 100  >= 30                 0     <= 3    < 400\n",
               (const char *)glGetString(GL_RENDERER));
    for (int i = 1; ok && i < argc; i++)
        ok = measure(&rig, argv[i], &err);
    overlay_destroy(rig.ui.overlay);
    overlay_painter_destroy(rig.painter);
    display_destroy(rig.display);
    return ok ? EXIT_DONE : log_failure(&err);
}
