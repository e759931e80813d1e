/* The shapes of buildings. Each reaches well below its foot, to meet a slope. */
#pragma once

#include "client/world/props.h"

typedef struct {
    vec3s foot, along;
    float length_m, depth_m, eaves_m;
    Colour wall, roof;
} House;

/* With `detailed`, it has doors, windows and a chimney. */
void house_build(const House *house, bool detailed, Mesh *mesh);
/* For a prop from PROP_HOUSE on, whose foot is at `foot` in the mesh. */
void building_build(const Prop *prop, vec3s foot, CourseScenery face, bool detailed, Mesh *mesh);
