/* What lines an ordinary stretch of road: posts, rails, fences, signs, a bridge's parapets, or a
 * town's street. */
#pragma once

#include "client/world/land.h"
#include "client/world/mesh.h"

/* Adds all between two distances. Without detail, only what can be seen from afar. */
void furniture_build(const Land *land, double from_m, double to_m, bool detailed, Mesh *mesh);
