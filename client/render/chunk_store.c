/* A fixed number of chunks are kept; the one unwanted for longest makes room. */
#include "client/render/chunk_store.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/queue.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { SLOTS = 3 * CHUNKS_MAX, ORDERS_MAX = 6, UPLOADS_A_FRAME = 2, IDLE_MS = 5, PLAN_EVERY_M = 6 };
enum { AHEAD_M = 30 };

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

    Queue *orders, *deliveries;
    int outstanding;
    pthread_t builder;
    bool has_builder;
    atomic_bool stopping;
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

static void *keep_building(void *argument)
{
    ChunkStore *store = argument;
    Mesh scratch = {0};
    for (ChunkId id; !store->stopping;) {
        if (!queue_pop(store->orders, &id)) {
            clock_sleep_ms(IDLE_MS);
            continue;
        }
        BuiltChunk built = build(store->scenery, id, &scratch);
        queue_push(store->deliveries, &built); /* there is room for every order */
    }
    mesh_free(&scratch);
    return NULL;
}

ChunkStore *chunk_store_create(const Scenery *scenery)
{
    ChunkStore *store = memory_zeroed(1, sizeof *store);
    store->scenery = scenery;
    store->orders = queue_create(sizeof(ChunkId), ORDERS_MAX);
    store->deliveries = queue_create(sizeof(BuiltChunk), ORDERS_MAX);
    store->has_builder = pthread_create(&store->builder, NULL, keep_building, store) == 0;
    return store;
}

void chunk_store_destroy(ChunkStore *store)
{
    if (!store)
        return;
    store->stopping = true;
    if (store->has_builder)
        pthread_join(store->builder, NULL);
    for (BuiltChunk built; queue_pop(store->deliveries, &built);)
        welded_mesh_free(&built.mesh);
    for (int i = 0; i < SLOTS; i++)
        gpu_mesh_free(&store->slots[i].chunk.mesh);
    queue_destroy(store->orders);
    queue_destroy(store->deliveries);
    mesh_free(&store->scratch);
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
    BuiltChunk built;
    if (store->frame++ == 0 ||
        glms_vec3_norm(position_from(view->eye, store->planned_at)) > PLAN_EVERY_M)
        plan(store, view);
    for (int i = 0; i < UPLOADS_A_FRAME && queue_pop(store->deliveries, &built); i++) {
        store->outstanding--;
        load(slot_for(store, built.id), &built);
    }
    int first_count = store->plans[0].count, count = first_count + store->plans[1].count;
    for (; store->has_builder && store->planned < count && store->outstanding < ORDERS_MAX;
         store->planned++) {
        bool is_later = store->planned >= first_count;
        ChunkSlot *slot =
            slot_for(store, store->plans[is_later].ids[store->planned - is_later * first_count]);
        if (slot->state == SLOT_EMPTY && queue_push(store->orders, &slot->id)) {
            slot->state = SLOT_ORDERED;
            store->outstanding++;
        }
    }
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
