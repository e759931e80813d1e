/* A race's newest frame, prepared once for all who follow it. Most of them last heard of a rider
 * in the same earlier frame, so each rider's change is encoded once and then only copied. */
#pragma once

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

Broadcast *broadcast_create(void);
void broadcast_destroy(Broadcast *broadcast);
/* Takes the frame. */
void broadcast_show(Broadcast *broadcast, RaceFrame *frame);
const RaceFrame *broadcast_frame(const Broadcast *broadcast); /* NULL until one has come */
/* The `riders` of a snapshot for rider `you`, valid until the next call. `told` has for each rider
 * of the frame, by index, what this function last put there; all zero asks for everybody. */
ProtobufCBinaryData broadcast_riders(Broadcast *broadcast, RiderNumber you, uint32_t *told);
