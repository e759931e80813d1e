/* Draws a frame of the 3D view. */
#include "client/render/scene.h"

#include "common/base/memory.h"

#include <epoxy/gl.h>
#include <stdlib.h>

struct Scene {
    const Display *display;
};

Scene *scene_create(const Display *display, const Course *course, Error *err)
{
    if (!course_check(course, err))
        return NULL;
    Scene *scene = memory_zeroed(1, sizeof *scene);
    scene->display = display;
    return scene;
}

void scene_destroy(Scene *scene)
{
    free(scene);
}

void scene_draw(Scene *scene, const SceneFrame *frame)
{
    (void)frame;
    DisplaySize size = display_size(scene->display);
    glViewport(0, 0, size.width, size.height);
    glClearColor(0.33F, 0.6F, 0.87F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

bool scene_locate_rider(const Scene *scene, RiderNumber rider, SceneSpot *spot)
{
    (void)scene;
    (void)rider;
    (void)spot;
    return false;
}
