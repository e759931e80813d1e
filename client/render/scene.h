/* The 3D view of one course and its riders. It needs a Display for as long as it lives. */
#pragma once

#include "client/render/display.h"
#include "client/render/draw_cost.h"
#include "client/world/frame.h"
#include "common/course/course.h"

typedef struct Scene Scene;

/* Where a rider's head was drawn, in pixels from the top left corner. */
typedef struct {
    float x, y;
    float range_m; /* from the camera */
} SceneSpot;

/* Keeps a copy of the course. NULL on failure. The first picks the quality to suit the display. */
Scene *scene_create(const Display *display, const Course *course, Error *err);
Scene *scene_create_at(const Display *display, const Course *course, Quality quality, Error *err);
void scene_destroy(Scene *scene);
/* Fills the whole display. Any frame is complete, the first too, so one makes a screenshot.
 * Leaves the display's framebuffer bound with a full viewport, and with depth testing, culling
 * and blending off, ready for an overlay. */
void scene_draw(Scene *scene, const SceneFrame *frame);
/* Just above a rider's helmet in the last frame. False when the rider was not in view. */
bool scene_locate_rider(const Scene *scene, RiderNumber rider, SceneSpot *spot);
/* Of the last frame. */
DrawCost scene_cost(const Scene *scene);
