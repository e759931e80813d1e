#include "server/net/broadcast.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    HISTORY = 64, /* frames; a rider last told of before these is sent whole */
    WORD_BITS = 64,
    AHEAD_PCT = 70, /* of a crowd's nearest, since the camera looks forwards */
};

/* The changes that are kept: those of the three rates, and the whole state. */
enum { SINCE_OTHER, SINCE_LAST, SINCE_NEXT_TURN, SINCE_FAR_TURN, SINCE_NOTHING, SINCE_COUNT };

static const uint8_t since_of_age[HISTORY + 1] = {[1] = SINCE_LAST,
                                                  [NEXT_EVERY] = SINCE_NEXT_TURN,
                                                  [FAR_EVERY] = SINCE_FAR_TURN,
                                                  [HISTORY] = SINCE_NOTHING};

typedef struct {
    uint32_t frame; /* that it was encoded for */
    RiderChange change;
} KeptChange;

/* By rising position on the road: on a loop, a lapped rider is as near as they look. */
typedef struct {
    double along_m;
    int index;
} Spot;

/* Of spots. On a loop it may go past the last, and on from the first. */
typedef struct {
    int first, count;
} Span;

struct Broadcast {
    RaceFrame *frame;
    uint32_t number; /* of the frame; from HISTORY, so that frame 0 is always too long ago */
    int count, capacity;
    RiderState *history[HISTORY];
    KeptChange *changes[SINCE_COUNT];
    Spot *spots;
    int spot_count; /* those who are out come after these */
    int *ranks;     /* each rider's spot */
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
    for (int i = 0; i < SINCE_COUNT; i++)
        free(broadcast->changes[i]);
    free(broadcast->frame);
    free(broadcast->spots);
    free(broadcast->ranks);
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
    for (int i = 0; i < SINCE_COUNT; i++) {
        free(broadcast->changes[i]);
        broadcast->changes[i] = memory_zeroed(capacity, sizeof(KeptChange));
    }
    broadcast->spots = memory_resize(broadcast->spots, capacity, sizeof(Spot));
    broadcast->ranks = memory_resize(broadcast->ranks, capacity, sizeof(int));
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

/* An insertion sort, as few riders change places between two frames. */
static void sort_spots(Broadcast *broadcast)
{
    const RaceFrame *frame = broadcast->frame;
    Spot *spots = broadcast->spots;
    broadcast->spot_count = 0;
    for (int i = 0; i < frame->rider_count; i++) {
        int index = i < broadcast->count ? spots[i].index : i, slot = i;
        bool is_drawn = !(frame->riders[index].flags & (RIDER_OUT | RIDER_IN_PEN));
        Spot spot = {is_drawn ? along_m(frame, index) : INFINITY, index};
        for (; slot > 0 && spots[slot - 1].along_m > spot.along_m; slot--)
            spots[slot] = spots[slot - 1];
        spots[slot] = spot;
        broadcast->spot_count += is_drawn;
    }
    for (int i = 0; i < frame->rider_count; i++)
        broadcast->ranks[spots[i].index] = i;
}

void broadcast_show(Broadcast *broadcast, RaceFrame *frame)
{
    free(broadcast->frame);
    broadcast->frame = frame;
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

/* At most `most` of the spots within `range_m` of a point. */
static Span span_around(const Broadcast *broadcast, double point_m, double range_m, int most)
{
    int total = broadcast->spot_count;
    int low = spots_before(broadcast, point_m - range_m);
    int high = spots_before(broadcast, point_m + range_m);
    int count = clamp_int(high - low, 0, total < most ? total : most);
    int wanted = spots_before(broadcast, point_m) - count * (100 - AHEAD_PCT) / 100;
    int first = clamp_int(wanted, low, high - count);
    return (Span){count ? (first % total + total) % total : 0, count};
}

static void choose_for(Broadcast *broadcast, int you)
{
    uint64_t *chosen = broadcast->chosen;
    int total = broadcast->spot_count;
    double point_m = along_m(broadcast->frame, you);
    memcpy(chosen, broadcast->for_everybody, word_count(broadcast->count) * sizeof *chosen);
    choose(chosen, you);
    Span near = span_around(broadcast, point_m, NEAR_M, NEAR_RIDERS_MAX);
    for (int i = near.first; i < near.first + near.count; i++)
        choose(chosen, broadcast->spots[i < total ? i : i - total].index);

    Span next = span_around(broadcast, point_m, RACE_DISTANCE_MAX_M, NEXT_RIDERS_MAX);
    int due = (int)((NEXT_EVERY - broadcast->number % NEXT_EVERY) % NEXT_EVERY);
    for (; due < broadcast->count; due += NEXT_EVERY) {
        int rank = broadcast->ranks[due], into = rank - next.first;
        uint64_t is_next = (rank < total) & (into + (into < 0) * total < next.count);
        chosen[due / WORD_BITS] |= is_next << (due % WORD_BITS); /* a branch would guess badly */
    }
}

static void encode(Broadcast *broadcast, int index, uint32_t age, KeptChange *kept)
{
    uint32_t now = broadcast->number;
    const RiderState *before =
        age < HISTORY ? &broadcast->history[(now - age) % HISTORY][index] : NULL;
    kept->change = snapshot_change(before, &broadcast->history[now % HISTORY][index]);
    kept->frame = since_of_age[age] == SINCE_OTHER ? 0 : now;
}

ProtobufCBinaryData broadcast_riders(Broadcast *broadcast, RiderNumber you, uint32_t *told)
{
    choose_for(broadcast, you - 1);
    for (int i = told[0] ? broadcast->count : 0; i < broadcast->count; i++)
        choose(broadcast->chosen, i);
    uint8_t *end = broadcast->bytes;
    const uint32_t now = broadcast->number;
    for (int word = 0, words = word_count(broadcast->count), expected = 0; word < words; word++)
        for (uint64_t left = broadcast->chosen[word]; left; left &= left - 1) {
            int index = word * WORD_BITS + __builtin_ctzll(left);
            uint32_t age = now - told[index] < HISTORY ? now - told[index] : HISTORY;
            KeptChange *kept = &broadcast->changes[since_of_age[age]][index];
            if (kept->frame != now)
                encode(broadcast, index, age, kept);
            end = snapshot_put(end, &kept->change, index - expected);
            told[index] = now;
            expected = index + 1;
        }
    return (ProtobufCBinaryData){end - broadcast->bytes, broadcast->bytes};
}
