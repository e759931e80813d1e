/* A fixed number of chunks are kept; the one unwanted for longest makes room. */
#include "client/render/chunk_store.h"

#include "client/platform/loop.h"
#include "common/base/memory.h"

#include <stdlib.h>

enum { SLOTS = 3 * CHUNKS_MAX, CHUNKS_A_JOB = 2, PLAN_EVERY_M = 6, AHEAD_M = 30 };

typedef struct {
    ChunkId id;
    WeldedMesh mesh;
    Position origin, low, high;
} BuiltChunk;

typedef struct {
    ChunkId id;
    enum { SLOT_EMPTY, SLOT_ORDERED, SLOT_LOADED } state;
    int64_t wanted_in_frame;
    Chunk chunk;
} ChunkSlot;

struct ChunkStore {
    const Scenery *scenery;
    ChunkSlot slots[SLOTS];
    int64_t frame;
    Mesh scratch;

    ChunkList plans[2]; /* for here, and for further on */
    int planned;        /* how much of both has been seen to */
    Position planned_at;

    BackgroundJob *job; /* while there is one, the rest is its own */
    BuiltChunk batch[CHUNKS_A_JOB];
    int batch_count;
    Mesh batch_scratch;
};

static BuiltChunk build(const Scenery *scenery, ChunkId id, Mesh *scratch)
{
    scenery_build(scenery, id, scratch);
    vec3s low = glms_vec3_fill(FLT_MAX), high = glms_vec3_fill(-FLT_MAX);
    for (size_t i = 0; i < scratch->count; i++) {
        low = glms_vec3_minv(low, scratch->vertices[i].position);
        high = glms_vec3_maxv(high, scratch->vertices[i].position);
    }
    return (BuiltChunk){id, welded_mesh_of(scratch), scratch->origin,
                        position_step(scratch->origin, low, 1),
                        position_step(scratch->origin, high, 1)};
}

static void build_batch(void *context)
{
    ChunkStore *store = context;
    for (int i = 0; i < store->batch_count; i++)
        store->batch[i] = build(store->scenery, store->batch[i].id, &store->batch_scratch);
}

ChunkStore *chunk_store_create(const Scenery *scenery)
{
    ChunkStore *store = memory_zeroed(1, sizeof *store);
    store->scenery = scenery;
    return store;
}

void chunk_store_destroy(ChunkStore *store)
{
    if (!store)
        return;
    loop_end_job(store->job);
    for (int i = 0; i < store->batch_count; i++)
        welded_mesh_free(&store->batch[i].mesh);
    for (int i = 0; i < SLOTS; i++)
        gpu_mesh_free(&store->slots[i].chunk.mesh);
    mesh_free(&store->scratch);
    mesh_free(&store->batch_scratch);
    free(store);
}

/* The slot that holds this chunk, or else the one unwanted for longest, emptied for it. */
static ChunkSlot *slot_for(ChunkStore *store, ChunkId id)
{
    ChunkSlot *found = store->slots;
    for (ChunkSlot *slot = store->slots; slot < store->slots + SLOTS; slot++) {
        if (slot->state != SLOT_EMPTY && slot->id.column == id.column && slot->id.row == id.row &&
            slot->id.level == id.level && slot->id.kind == id.kind) {
            slot->wanted_in_frame = store->frame;
            return slot;
        }
        if (slot->wanted_in_frame < found->wanted_in_frame)
            found = slot;
    }
    found->id = id;
    found->state = SLOT_EMPTY;
    found->wanted_in_frame = store->frame;
    return found;
}

static void load(ChunkSlot *slot, BuiltChunk *built)
{
    if (slot->state != SLOT_LOADED) {
        gpu_mesh_upload_welded(&slot->chunk.mesh, &built->mesh);
        slot->chunk = (Chunk){slot->chunk.mesh, built->origin, built->low, built->high};
        slot->state = SLOT_LOADED;
    }
    welded_mesh_free(&built->mesh);
}

static void plan(ChunkStore *store, const View *view)
{
    const RoadCurve *road = scenery_road(store->scenery);
    vec3s onward = position_from(road_curve_position(road, view->distance_m + AHEAD_M, 0),
                                 road_curve_position(road, view->distance_m, 0));
    for (int i = 0; i < 2; i++) {
        double share = i ? 1 : 0.3;
        View all_round = view_all_round(position_step(view->eye, onward, share),
                                        view->distance_m + share * AHEAD_M);
        scenery_select(store->scenery, &all_round, &store->plans[i]);
    }
    store->planned = 0;
    store->planned_at = view->eye;
}

void chunk_store_look_ahead(ChunkStore *store, const View *view)
{
    if (store->frame++ == 0 ||
        glms_vec3_norm(position_from(view->eye, store->planned_at)) > PLAN_EVERY_M)
        plan(store, view);
    if (store->job && !loop_job_is_done(store->job))
        return;
    loop_end_job(store->job);
    for (int i = 0; i < store->batch_count; i++)
        load(slot_for(store, store->batch[i].id), &store->batch[i]);
    store->batch_count = 0;
    int first_count = store->plans[0].count, count = first_count + store->plans[1].count;
    for (; store->planned < count && store->batch_count < CHUNKS_A_JOB; store->planned++) {
        bool is_later = store->planned >= first_count;
        ChunkSlot *slot =
            slot_for(store, store->plans[is_later].ids[store->planned - is_later * first_count]);
        if (slot->state == SLOT_EMPTY) {
            slot->state = SLOT_ORDERED;
            store->batch[store->batch_count++].id = slot->id;
        }
    }
    store->job = store->batch_count ? loop_start_job(build_batch, store) : NULL;
}

const Chunk *chunk_store_get(ChunkStore *store, ChunkId id, DrawCost *cost)
{
    ChunkSlot *slot = slot_for(store, id);
    if (slot->state != SLOT_LOADED) {
        BuiltChunk built = build(store->scenery, id, &store->scratch);
        load(slot, &built);
        cost->chunks_awaited++;
    }
    return &slot->chunk;
}
