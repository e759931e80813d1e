/* All that stands still, cut into chunks that can each be built alone. Only those in view are
 * ever built, so a route's length costs neither time nor memory here. */
#pragma once

#include "client/world/camera.h"
#include "client/world/land.h"
#include "client/world/mesh.h"

enum { CHUNKS_MAX = 384 };

typedef struct Scenery Scenery;

typedef enum { CHUNK_HALL, CHUNK_ROAD, CHUNK_TILE } ChunkKind;

/* The same id always gives the same mesh. */
typedef struct {
    ChunkKind kind;
    int level; /* 0 has the most detail */
    int column, row;
} ChunkId;

typedef struct {
    ChunkId ids[CHUNKS_MAX]; /* roughly nearest first */
    int count;
} ChunkList;

/* Keeps its own copy of the course. */
Scenery *scenery_create(const Course *course, const Weather *weather, Quality quality);
void scenery_destroy(Scenery *scenery);
const RoadCurve *scenery_road(const Scenery *scenery);
const Land *scenery_land(const Scenery *scenery);
Light scenery_light(const Scenery *scenery, double race_time_s);
/* The chunks that may be in view. */
void scenery_select(const Scenery *scenery, const View *view, ChunkList *list);
/* Both replace what the mesh held, and are safe on any thread. Clouds are measured from the eye,
 * wherever it is. */
void scenery_build(const Scenery *scenery, ChunkId id, Mesh *mesh);
void scenery_build_clouds(const Scenery *scenery, Mesh *mesh);
