/* The race's own riders and light, seen by a camera that circles a rider who goes nowhere. */
#include "client/render/turntable.h"

#include "client/render/canvas.h"
#include "client/render/rider_pass.h"
#include "common/base/memory.h"

#include <stdlib.h>

static const double TURN_S = 14, CADENCE_RPM = 70, RANGE_M = 4.6, FIELD_RAD = 0.46;

struct Turntable {
    const Display *display;
    Canvas canvas;
    RiderPass *rider_pass;
    double time_s;
};

Turntable *turntable_create(const Display *display, Error *err)
{
    RiderPass *rider_pass = rider_pass_create(QUALITY_HIGH, err);
    if (!rider_pass)
        return NULL;
    Turntable *turntable = memory_zeroed(1, sizeof *turntable);
    *turntable = (Turntable){.display = display, .rider_pass = rider_pass};
    return turntable;
}

void turntable_destroy(Turntable *turntable)
{
    if (!turntable)
        return;
    rider_pass_destroy(turntable->rider_pass);
    canvas_free(&turntable->canvas);
    free(turntable);
}

static View view_of_stand(double aspect)
{
    double half_height = tan(FIELD_RAD / 2) * greater(1, 1.05 / aspect);
    mat4s lens = glms_perspective((float)(2 * atan(half_height)), (float)aspect, 1, 10);
    return (View){.to_clip = glms_mat4_mul(lens, glms_look(vec(0, 0, 0), vec(0, 1, -0.16), UP))};
}

static PosedRider pose_on_stand(const Kit *kit, double time_s)
{
    double turn_rad = -0.5 + 2 * PI * time_s / TURN_S;
    vec3s forward = vec(cos(turn_rad), sin(turn_rad), 0);
    Bone bike = {glms_vec3_cross(forward, UP), forward, UP,
                 vec_step(vec(0, RANGE_M, -1.48), forward, -0.08)};
    PosedRider rider = {.opacity = 1, .outfit = outfit_of(&(SceneRider){.you = true, .kit = *kit})};
    pose_solve(&(Posture){.crank_rad = CADENCE_RPM * PI / 30 * time_s}, &bike, rider.bones);
    rider.bones[BONE_SHADOW] = (Bone){glms_vec3_scale(bike.x, 0.4F), forward, UP, bike.origin};
    return rider;
}

static void copy_to_display(const Turntable *turntable, SDL_Rect area)
{
    const Canvas *canvas = &turntable->canvas;
    DisplaySize display = display_size(turntable->display);
    int bottom = display.height - area.y - area.h;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->resolved_framebuffer);
    glBlitFramebuffer(0, 0, area.w, area.h, 0, 0, area.w, area.h, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->resolved_framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, area.w, area.h, area.x, bottom, area.x + area.w, bottom + area.h,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, display.width, display.height);
}

void turntable_draw(Turntable *turntable, const Kit *kit, SDL_Rect area, uint32_t background,
                    double elapsed_s)
{
    if (area.w < 1 || area.h < 1)
        return;
    turntable->time_s += elapsed_s;
    View view = view_of_stand((double)area.w / area.h);
    Light light = light_outdoors();
    PosedRider rider = pose_on_stand(kit, turntable->time_s);

    canvas_begin(&turntable->canvas, (DisplaySize){area.w, area.h}, true);
    glClearBufferfv(GL_COLOR, 0, glms_vec4(colour_levels(background), 1).raw);
    glDisable(GL_BLEND);
    glEnable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    rider_pass_draw(turntable->rider_pass, (PosedRiders){&rider, 1}, &view, &light, &(DrawCost){0});
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    copy_to_display(turntable, area);
}
