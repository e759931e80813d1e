/* A race's newest frame, prepared once for all who follow it. Most of them last heard of a rider
 * in the same earlier frame, so each rider's change is encoded once and then only copied. */
#pragma once

#include "common/base/shared_bytes.h"
#include "proto/paceline.pb-c.h"
#include "proto/snapshot.h"
#include "server/race/runner.h"

enum {
    NEAR_M = 300,
    NEAR_RIDERS_MAX = 100,
    NEXT_RIDERS_MAX = 300, /* the nearest so many come at least every NEXT_EVERY frames */
    NEXT_EVERY = 10,
    FAR_EVERY = 60,
};

typedef struct Broadcast Broadcast;

/* When one connection last heard of each rider. All zero is never. */
typedef struct {
    uint8_t *frames; /* the low byte of a frame's number, as a crowd's would not fit the cache */
    size_t capacity;
    int count;
    uint32_t checked_frame;
} Told;

Broadcast *broadcast_create(void);
void broadcast_destroy(Broadcast *broadcast);
/* Takes the hold on a RaceFrame. */
void broadcast_show(Broadcast *broadcast, SharedBytes *held);
const RaceFrame *broadcast_frame(const Broadcast *broadcast); /* NULL until one has come */
/* The `riders` of a snapshot for rider `you`, valid until the next call. */
ProtobufCBinaryData broadcast_riders(Broadcast *broadcast, RiderNumber you, Told *told);
