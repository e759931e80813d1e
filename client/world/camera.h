/* Where the race is seen from. Cameras travel along the road, so the land never comes between
 * them and the rider, and the horizon stays level. */
#pragma once

#include "client/world/frame.h"
#include "client/world/road.h"

enum { VIEW_RANGE_M = 8000 };

/* What a camera remembers between frames. All zero is new. */
typedef struct {
    RiderNumber followed;
    double offset_m; /* trails the rider's, so that a change of line is seen as one */
    double flown_m;
} Camera;

typedef struct {
    Position eye;
    mat4s to_clip;     /* from a vector that starts at the eye */
    vec4s planes[6];   /* of what is in view, likewise */
    double distance_m; /* the part of the road that is being looked at */
    CameraKind kind;
    const SceneRider *followed; /* in the frame, or NULL */
} View;

View camera_view(Camera *camera, const Road *road, const SceneFrame *frame, double aspect);
bool view_sees_ball(const View *view, Position centre, double radius_m);
bool view_sees_box(const View *view, Position low, Position high);
/* To the right and down from the top left corner, each from 0 to 1. False when out of view. */
bool view_project(const View *view, Position place, vec2s *spot);
