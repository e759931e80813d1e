/* Draws a frame of the 3D view: scenery, then riders, then onto the display. */
#include "client/render/scene.h"

#include "client/render/canvas.h"
#include "client/render/rider_pass.h"
#include "client/render/scenery_pass.h"
#include "common/base/memory.h"

#include <stdlib.h>

enum { LOW_QUALITY_PIXELS = 1280 * 720 };

struct Scene {
    const Display *display;
    Quality quality;
    Scenery *scenery;
    Peloton *peloton;
    Camera camera;
    Canvas canvas;
    SceneryPass *scenery_pass;
    RiderPass *rider_pass;

    /* Of the last frame. */
    DisplaySize size;
    View view;
    PosedRiders posed;
    DrawCost cost;
};

Scene *scene_create(const Display *display, const Course *course, Error *err)
{
    /* A screenshot has no frame rate to keep up. */
    bool hurried = display_is_software(display) && !display_is_offscreen(display);
    return scene_create_at(display, course, hurried ? QUALITY_LOW : QUALITY_STANDARD, err);
}

Scene *scene_create_at(const Display *display, const Course *course, Quality quality, Error *err)
{
    if (!course_check(course, err))
        return NULL;
    Scene *scene = memory_zeroed(1, sizeof *scene);
    scene->display = display;
    scene->quality = quality;
    scene->scenery = scenery_create(course, quality);
    scene->peloton = peloton_create();
    scene->scenery_pass = scenery_pass_create(scene->scenery, err);
    scene->rider_pass = rider_pass_create(quality, err);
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
    peloton_destroy(scene->peloton);
    scenery_destroy(scene->scenery);
    free(scene);
}

static DisplaySize canvas_size(const Scene *scene)
{
    DisplaySize size = scene->size;
    double scale = sqrt((double)LOW_QUALITY_PIXELS / size.width / size.height);
    if (scene->quality == QUALITY_STANDARD || scale >= 1)
        return size;
    return (DisplaySize){(int)ceil(size.width * scale), (int)ceil(size.height * scale)};
}

void scene_draw(Scene *scene, const SceneFrame *frame)
{
    const Road *road = scenery_road(scene->scenery);
    Light light = scenery_light(scene->scenery);
    scene->size = display_size(scene->display);
    scene->view =
        camera_view(&scene->camera, road, frame, (double)scene->size.width / scene->size.height);
    scene->posed = peloton_update(scene->peloton, road, frame, &scene->view, &light);
    scene->cost = (DrawCost){0};

    canvas_begin(&scene->canvas, canvas_size(scene), scene->quality == QUALITY_STANDARD);
    glDisable(GL_BLEND);
    glEnable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    scenery_pass_draw(scene->scenery_pass, &scene->view, frame->elapsed_s, &scene->cost);
    rider_pass_draw(scene->rider_pass, scene->posed, &scene->view, &light, &scene->cost);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    canvas_finish(&scene->canvas, scene->size);
}

bool scene_locate_rider(const Scene *scene, RiderNumber rider, SceneSpot *spot)
{
    for (int i = 0; i < scene->posed.count; i++) {
        const PosedRider *posed = &scene->posed.riders[i];
        if (posed->number != rider)
            continue;
        vec3s above = vec_step(posed->bones[BONE_HEAD].origin, UP, 0.25);
        vec2s share;
        if (posed->opacity < 0.5F ||
            !view_project(&scene->view, position_step(scene->view.eye, above, 1), &share))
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
