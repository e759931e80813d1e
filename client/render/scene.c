/* Draws a frame of the 3D view: scenery, then riders, then onto the display. */
#include "client/render/scene.h"

#include "client/platform/loop.h"
#include "client/render/canvas.h"
#include "client/render/governor.h"
#include "client/render/rider_pass.h"
#include "client/render/scenery_pass.h"
#include "common/base/maths.h"
#include "common/base/memory.h"

#include <stdlib.h>

enum { LOW_QUALITY_LINES = 540, ADAPTING_LINES_MAX = 1440 };

struct Scene {
    const Display *display;
    SceneOptions options;
    ShotBuilder *shot_builder;
    Canvas canvas;
    Governor governor;
    SceneryPass *scenery_pass;
    RiderPass *rider_pass;

    /* Of the last frame. */
    DisplaySize size;
    const Shot *shot;
    DrawCost cost;
};

Quality scene_usual_quality(const Display *display)
{
    /* A screenshot has no frame rate to keep up. */
    return display_is_software(display) && !display_is_offscreen(display) ? QUALITY_LOW
                                                                          : QUALITY_STANDARD;
}

Scene *scene_create(const Display *display, const Course *course, const Weather *weather,
                    SceneOptions options, Error *err)
{
    if (!course_check(course, err))
        return NULL;
    Scene *scene = memory_zeroed(1, sizeof *scene);
    scene->display = display;
    scene->options = options;
    if (options.quality == QUALITY_LOW && !options.lines_max)
        scene->options.lines_max = LOW_QUALITY_LINES;
    else if (options.adapts && !options.lines_max)
        scene->options.lines_max = ADAPTING_LINES_MAX;
    scene->shot_builder = shot_builder_create(course, weather, options.quality);
    scene->scenery_pass = scenery_pass_create(shot_builder_scenery(scene->shot_builder), err);
    scene->rider_pass = rider_pass_create(options.quality, err);
    if (!scene->scenery_pass || !scene->rider_pass) {
        scene_destroy(scene);
        return NULL;
    }
    return scene;
}

void scene_destroy(Scene *scene)
{
    if (!scene)
        return;
    rider_pass_destroy(scene->rider_pass);
    scenery_pass_destroy(scene->scenery_pass);
    canvas_free(&scene->canvas);
    shot_builder_destroy(scene->shot_builder);
    free(scene);
}

/* Lines are counted across the shorter side, which on a phone held upright is the width. */
static DisplaySize canvas_size(const Scene *scene)
{
    DisplaySize size = scene->size;
    int side = (int)lesser(size.width, size.height), most = scene->options.lines_max;
    int lines = governor_lines(&scene->governor, most && most < side ? most : side);
    return (DisplaySize){size.width * lines / side, size.height * lines / side};
}

void scene_draw(Scene *scene, const SceneFrame *frame)
{
    scene->size = display_size(scene->display);
    const Shot *shot = scene->shot = shot_builder_build(
        scene->shot_builder, frame, (double)scene->size.width / scene->size.height);
    scene->cost = (DrawCost){0};

    if (scene->options.adapts)
        governor_take_frame(&scene->governor, loop_now_ms());
    canvas_begin(&scene->canvas, canvas_size(scene),
                 scene->options.quality == QUALITY_STANDARD && scene->governor.level == 0);
    glDisable(GL_BLEND);
    glEnable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    scenery_pass_draw(scene->scenery_pass, shot, &scene->cost);
    rider_pass_draw(scene->rider_pass, shot->riders, &shot->view, &shot->light, &scene->cost);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    canvas_finish(&scene->canvas, scene->size);
}

bool scene_locate_rider(const Scene *scene, RiderNumber rider, SceneSpot *spot)
{
    for (int i = 0; scene->shot && i < scene->shot->riders.count; i++) {
        const PosedRider *posed = &scene->shot->riders.riders[i];
        if (posed->number != rider)
            continue;
        vec3s above = vec_step(posed->bones[BONE_HEAD].origin, UP, 0.25);
        vec2s share;
        if (posed->opacity < 0.5F ||
            !view_project(&scene->shot->view, position_step(scene->shot->view.eye, above, 1),
                          &share))
            return false;
        *spot =
            (SceneSpot){share.x * scene->size.width, share.y * scene->size.height, posed->range_m};
        return true;
    }
    return false;
}

DrawCost scene_cost(const Scene *scene)
{
    return scene->cost;
}

double scene_cheer(const Scene *scene)
{
    return scene->shot ? scene->shot->cheer : 0;
}
