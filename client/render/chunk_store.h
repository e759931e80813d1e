/* The chunks that are on the graphics card. Background jobs build those that will soon be needed,
 * in every direction, so that a frame seldom has to. */
#pragma once

#include "client/render/gpu_mesh.h"
#include "client/world/scenery.h"

typedef struct ChunkStore ChunkStore;

typedef struct {
    GpuMesh mesh;
    Position origin, low, high;
} Chunk;

/* `scenery` is borrowed. */
ChunkStore *chunk_store_create(const Scenery *scenery);
void chunk_store_destroy(ChunkStore *store);
/* Call once a frame: takes in what has been built, and orders what comes next. */
void chunk_store_look_ahead(ChunkStore *store, const View *view);
/* Builds the chunk now if it is not ready, and counts that in `cost`. It is valid until the next
 * call. */
const Chunk *chunk_store_get(ChunkStore *store, ChunkId id, DrawCost *cost);
