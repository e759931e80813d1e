/* The client's speed against its targets: 100 riders at 1280x720, with the HUD. */
#include "client/platform/gl.h"
#include "client/render/overlay_painter.h"
#include "common/base/log.h"
#include "common/base/maths.h"
#include "common/base/options.h"
#include "tests/support/frame_rig.h"

#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

typedef struct {
    double start_s, frame_ms, worst_frame_ms;
    int draw_calls, chunks_awaited;
} Figures;

static double now_ms(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static Figures time_frames(FrameRig *rig, OverlayPainter *painter, double opened_ms)
{
    Figures figures = {0};
    for (int i = 0; i < RIG_STRETCHES * RIG_FRAMES; i++) {
        double began_ms = now_ms(CLOCK_MONOTONIC);
        SceneFrame frame = frame_rig_move(rig, i);
        scene_draw(rig->shown_ride.scene, &frame);
        frame_rig_lay_out_hud(rig);
        overlay_painter_draw(painter, rig->ui.overlay);
        glFinish();
        double ended_ms = now_ms(CLOCK_MONOTONIC);
        DrawCost cost = scene_cost(rig->shown_ride.scene);
        figures.draw_calls = (int)greater(figures.draw_calls, cost.draw_calls + 1);
        if (i == 0)
            figures.start_s = (ended_ms - opened_ms) / 1000;
        if (i % RIG_FRAMES == 0) /* a jump along the course, which no ride makes */
            continue;
        figures.frame_ms += (ended_ms - began_ms) / (RIG_STRETCHES * (RIG_FRAMES - 1));
        figures.worst_frame_ms = greater(figures.worst_frame_ms, ended_ms - began_ms);
        figures.chunks_awaited += cost.chunks_awaited;
    }
    return figures;
}

static double thread_ms(void)
{
    return now_ms(CLOCK_THREAD_CPUTIME_ID);
}

static bool measure(FrameRig *rig, OverlayPainter *painter, const char *course, Error *err)
{
    double opened_ms = now_ms(CLOCK_MONOTONIC);
    if (!frame_rig_ride(rig, course, err))
        return false;
    Figures figures = time_frames(rig, painter, opened_ms);
    double own_ms = frame_rig_own_ms(rig, thread_ms);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%-16.16s %7.2f %6d %6.1f %9.0f %7d %8.2f %8ld\n", rig->course->name, own_ms,
           figures.draw_calls, 1000 / figures.frame_ms, figures.worst_frame_ms,
           figures.chunks_awaited, figures.start_s, usage.ru_maxrss / 1024);
    return true;
}

int main(int argc, char **argv)
{
    static FrameRig rig;
    Error err;
    OverlayPainter *painter = frame_rig_open(&rig, &err) ? overlay_painter_create(&err) : NULL;
    bool ok = painter != NULL;
    if (ok)
        printf("%s\ncourse            own ms  calls    fps  worst ms  stalls  start s  peak MB\n"
               "target              <= 4 <= 100  >= 30                 0     <= 3    < 400\n",
               (const char *)glGetString(GL_RENDERER));
    for (int i = 1; ok && i < argc; i++)
        ok = measure(&rig, painter, argv[i], &err);
    overlay_painter_destroy(painter);
    frame_rig_close(&rig);
    return ok ? EXIT_DONE : log_failure(&err);
}
