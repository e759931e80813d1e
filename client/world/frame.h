/* All that the 3D view is told about one moment of a race. */
#pragma once

#include "common/event/rules.h"

typedef struct {
    double distance_m; /* of the front wheel, from the start line over all laps */
    float offset_m;    /* positive to the right of the centre line */
    float speed_mps;
    float cadence_rpm;  /* 0 is coasting */
    unsigned flags;     /* RIDER_* */
    RiderNumber number; /* also chooses the kit */
    bool you;
} SceneRider;

typedef enum { QUALITY_LOW, QUALITY_STANDARD } Quality;
typedef enum { CAMERA_CHASE, CAMERA_FIRST_PERSON, CAMERA_HELICOPTER, CAMERA_COUNT } CameraKind;

typedef struct {
    const SceneRider *riders; /* in any order */
    int rider_count;
    RiderNumber followed; /* nobody, or a rider not listed: a slow flight along the course */
    CameraKind camera;
    double elapsed_s; /* since the last frame; 0 holds everything still */
} SceneFrame;
