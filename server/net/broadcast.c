#include "server/net/broadcast.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    HISTORY = 64, /* in frames; a rider last sent before these is sent in full */
    WORD_BITS = 64,
    MOVES_A_RIDER_MAX = 32,
    AHEAD_PCT = 70, /* of a crowd's nearest, since the camera looks forwards */
};

/* A RiderChange. Nearly all are this short, and at this size a crowd's stay in the cache. */
typedef struct {
    uint8_t mask, size; /* the second may be more than fits */
    uint8_t bytes[10];
    uint32_t frame; /* that it was encoded for */
} KeptChange;

/* By rising position on the road: on a loop, a lapped rider is as near as they look. */
typedef struct {
    double along_m;
    int index;
} RoadSpot;

/* A range of spots. On a loop it may wrap from the last to the first. */
typedef struct {
    int first, count;
} SpotRange;

struct Broadcast {
    SharedBytes *held;
    const RaceFrame *frame; /* in it */
    uint32_t number;        /* of the frame; from HISTORY, so that frame 0 is always too long ago */
    int count, capacity;
    RiderState *history[HISTORY];
    KeptChange *changes[HISTORY + 1]; /* by age; the last is the whole state */
    RoadSpot *spots;
    int spot_count;        /* those who are out come after these */
    int *due, *due_before; /* riders with a NEXT_EVERY turn in this frame, in order; and by spot */
    uint64_t *for_everybody, *chosen;
    uint8_t *bytes;
};

Broadcast *broadcast_create(void)
{
    Broadcast *broadcast = memory_zeroed(1, sizeof *broadcast);
    broadcast->number = HISTORY;
    return broadcast;
}

void broadcast_destroy(Broadcast *broadcast)
{
    if (!broadcast)
        return;
    for (int i = 0; i < HISTORY; i++)
        free(broadcast->history[i]);
    for (int i = 0; i <= HISTORY; i++)
        free(broadcast->changes[i]);
    shared_bytes_release(broadcast->held);
    free(broadcast->spots);
    free(broadcast->due);
    free(broadcast->due_before);
    free(broadcast->for_everybody);
    free(broadcast->chosen);
    free(broadcast->bytes);
    free(broadcast);
}

const RaceFrame *broadcast_frame(const Broadcast *broadcast)
{
    return broadcast->frame;
}

static int word_count(int riders)
{
    return (riders + WORD_BITS - 1) / WORD_BITS;
}

static void choose(uint64_t *set, unsigned index)
{
    set[index / WORD_BITS] |= UINT64_C(1) << (index % WORD_BITS);
}

static void make_room(Broadcast *broadcast, int count)
{
    if (count <= broadcast->capacity)
        return;
    int words = word_count(count), capacity = broadcast->capacity = words * WORD_BITS;
    for (int i = 0; i < HISTORY; i++)
        broadcast->history[i] = memory_resize(broadcast->history[i], capacity, sizeof(RiderState));
    for (int i = 0; i <= HISTORY; i++) {
        free(broadcast->changes[i]);
        broadcast->changes[i] = memory_zeroed(capacity, sizeof(KeptChange));
    }
    broadcast->spots = memory_resize(broadcast->spots, capacity, sizeof(RoadSpot));
    broadcast->due = memory_resize(broadcast->due, capacity, sizeof(int));
    broadcast->due_before = memory_resize(broadcast->due_before, capacity, sizeof(int));
    broadcast->for_everybody = memory_resize(broadcast->for_everybody, words, sizeof(uint64_t));
    broadcast->chosen = memory_resize(broadcast->chosen, words, sizeof(uint64_t));
    broadcast->bytes = memory_resize(broadcast->bytes, capacity, SNAPSHOT_RIDER_MAX_BYTES);
}

static RiderState quantise(const RaceFrame *frame, int index)
{
    const RiderView *rider = &frame->riders[index];
    return (RiderState){.distance_cm = (int32_t)lrint(rider->distance_m * 100),
                        .speed_cmps = (int32_t)lrintf(rider->speed_mps * 100),
                        .offset_cm = (int32_t)lrintf(rider->offset_m * 100),
                        .effort_dwkg = (int32_t)lrintf(rider->power_wkg * 10),
                        .cadence_rpm = (int32_t)lrintf(rider->cadence_rpm),
                        .flags = rider->flags,
                        .tick = frame->tick,
                        .number = (RiderNumber)(index + 1)};
}

static double along_m(const RaceFrame *frame, int index)
{
    double distance_m = frame->riders[index].distance_m;
    return frame->loop_m > 0 ? distance_m - frame->loop_m * floor(distance_m / frame->loop_m)
                             : distance_m;
}

static int compare_spots(const void *first, const void *second)
{
    const RoadSpot *a = first, *b = second;
    return a->along_m != b->along_m ? (a->along_m > b->along_m ? 1 : -1) : a->index - b->index;
}

/* An insertion sort, as few riders change places between two frames. It gives up when many do, as
 * at the gun or in an audience's first frame. */
static void sort_spots(Broadcast *broadcast)
{
    const RaceFrame *frame = broadcast->frame;
    RoadSpot *spots = broadcast->spots;
    int moves_left = MOVES_A_RIDER_MAX * frame->rider_count;
    broadcast->spot_count = 0;
    for (int i = 0; i < frame->rider_count; i++) {
        int index = i < broadcast->count ? spots[i].index : i, slot = i;
        bool is_drawn = !(frame->riders[index].flags & (RIDER_OUT | RIDER_IN_PEN));
        RoadSpot spot = {is_drawn ? along_m(frame, index) : INFINITY, index};
        for (; moves_left >= 0 && slot > 0 && spots[slot - 1].along_m > spot.along_m; slot--)
            spots[slot] = spots[slot - 1];
        moves_left -= i - slot;
        spots[slot] = spot;
        broadcast->spot_count += is_drawn;
    }
    if (moves_left < 0)
        qsort(spots, frame->rider_count, sizeof *spots, compare_spots);
}

static void list_due(Broadcast *broadcast)
{
    int count = 0;
    for (int i = 0; i < broadcast->spot_count; i++) {
        broadcast->due_before[i] = count;
        if ((broadcast->number + broadcast->spots[i].index) % NEXT_EVERY == 0)
            broadcast->due[count++] = broadcast->spots[i].index;
    }
    broadcast->due_before[broadcast->spot_count] = count;
}

void broadcast_show(Broadcast *broadcast, SharedBytes *held)
{
    shared_bytes_release(broadcast->held);
    broadcast->held = held;
    const RaceFrame *frame = broadcast->frame = (const RaceFrame *)held->data;
    make_room(broadcast, frame->rider_count + 1);
    const RiderState *before = broadcast->history[broadcast->number % HISTORY];
    RiderState *now = broadcast->history[++broadcast->number % HISTORY];
    memset(broadcast->for_everybody, 0, word_count(frame->rider_count) * sizeof(uint64_t));
    for (int i = 0; i < frame->rider_count; i++) {
        now[i] = quantise(frame, i);
        bool is_news = i >= broadcast->count || (now[i].flags ^ before[i].flags) &
                                                    (RIDER_FINISHED | RIDER_OUT | RIDER_IN_PEN);
        if (is_news || (broadcast->number + i) % FAR_EVERY == 0)
            choose(broadcast->for_everybody, i);
    }
    sort_spots(broadcast);
    list_due(broadcast);
    broadcast->count = frame->rider_count;
}

/* How many spots lie before a point. On a loop it counts on, or back, over the line. */
static int spots_before(const Broadcast *broadcast, double point_m)
{
    double loop_m = broadcast->frame->loop_m, laps = loop_m > 0 ? floor(point_m / loop_m) : 0;
    int low = 0, high = broadcast->spot_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (broadcast->spots[middle].along_m < point_m - laps * loop_m)
            low = middle + 1;
        else
            high = middle;
    }
    return low + (int)laps * broadcast->spot_count;
}

/* At most `most` of the spots from `low` up to `high`, around the one at `middle`. */
static SpotRange span_around(const Broadcast *broadcast, int middle, int low, int high, int most)
{
    int total = broadcast->spot_count;
    int count = clamp_int(high - low, 0, total < most ? total : most);
    int first = clamp_int(middle - count * (100 - AHEAD_PCT) / 100, low, high - count);
    return (SpotRange){count ? (first % total + total) % total : 0, count};
}

static void choose_due(Broadcast *broadcast, int first_spot, int end_spot)
{
    for (int i = broadcast->due_before[first_spot]; i < broadcast->due_before[end_spot]; i++)
        choose(broadcast->chosen, broadcast->due[i]);
}

static void choose_for(Broadcast *broadcast, int you)
{
    uint64_t *chosen = broadcast->chosen;
    int total = broadcast->spot_count;
    double point_m = along_m(broadcast->frame, you);
    int middle = spots_before(broadcast, point_m);
    memcpy(chosen, broadcast->for_everybody, word_count(broadcast->count) * sizeof *chosen);
    choose(chosen, you);
    SpotRange near = span_around(broadcast, middle, spots_before(broadcast, point_m - NEAR_M),
                                 spots_before(broadcast, point_m + NEAR_M), NEAR_RIDERS_MAX);
    for (int i = near.first; i < near.first + near.count; i++)
        choose(chosen, broadcast->spots[i < total ? i : i - total].index);

    int beyond = broadcast->frame->loop_m > 0 ? 2 * total : 0;
    SpotRange next = span_around(broadcast, middle, -beyond, total + beyond, NEXT_RIDERS_MAX);
    int end = next.first + next.count;
    choose_due(broadcast, next.first, end < total ? end : total);
    if (end > total)
        choose_due(broadcast, 0, end - total);
}

static RiderChange change_of(const Broadcast *broadcast, int index, uint32_t age)
{
    uint32_t now = broadcast->number;
    const RiderState *before =
        age < HISTORY ? &broadcast->history[(now - age) % HISTORY][index] : NULL;
    return snapshot_change(before, &broadcast->history[now % HISTORY][index]);
}

static uint8_t *put_afresh(Broadcast *broadcast, uint8_t *out, int index, uint32_t age, int skipped)
{
    RiderChange change = change_of(broadcast, index, age);
    KeptChange *kept = &broadcast->changes[age][index];
    *kept = (KeptChange){change.mask, change.size, .frame = broadcast->number};
    memcpy(kept->bytes, change.bytes, sizeof kept->bytes);
    return snapshot_put(out, &change, skipped);
}

/* Frame numbers wrap in a byte, so those that are too old to matter are moved up now and then. */
static void keep_from_wrapping(Told *told, uint32_t now)
{
    uint32_t since = now - told->checked_frame;
    if (since < HISTORY)
        return;
    for (int i = 0; i < told->count; i++)
        if (since > UINT8_MAX - HISTORY || (uint8_t)(now - told->frames[i]) > HISTORY)
            told->frames[i] = (uint8_t)(now - HISTORY);
    told->checked_frame = now;
}

ProtobufCBinaryData broadcast_riders(Broadcast *broadcast, RiderNumber you, Told *told)
{
    const uint32_t now = broadcast->number;
    uint8_t *frames = told->frames =
        memory_reserve(told->frames, &told->capacity, broadcast->count, 1);
    choose_for(broadcast, you - 1);
    keep_from_wrapping(told, now);
    for (; told->count < broadcast->count; told->count++) {
        frames[told->count] = (uint8_t)(now - HISTORY);
        choose(broadcast->chosen, told->count);
    }
    uint8_t *end = broadcast->bytes;
    for (int word = 0, words = word_count(broadcast->count), expected = 0; word < words; word++)
        for (uint64_t left = broadcast->chosen[word]; left; left &= left - 1) {
            int index = word * WORD_BITS + __builtin_ctzll(left);
            uint8_t age = (uint8_t)(now - frames[index]);
            age = age < HISTORY ? age : HISTORY;
            const KeptChange *kept = &broadcast->changes[age][index];
            if (kept->frame == now && kept->size <= sizeof kept->bytes) {
                end = snapshot_put_head(end, kept->mask, index - expected);
                memcpy(end, kept->bytes, sizeof kept->bytes);
                end += kept->size;
            } else {
                end = put_afresh(broadcast, end, index, age, index - expected);
            }
            frames[index] = (uint8_t)now;
            expected = index + 1;
        }
    return (ProtobufCBinaryData){end - broadcast->bytes, broadcast->bytes};
}
