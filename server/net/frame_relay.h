/* Which network threads have an audience for which race, so that a frame wakes only those. They
 * all read the one copy. Any thread may call these. */
#pragma once

#include "common/base/queue.h"
#include "server/race/runner.h"

typedef struct FrameRelay FrameRelay;

FrameRelay *frame_relay_create(int thread_count);
void frame_relay_destroy(FrameRelay *relay);
/* Of `SharedBytes *`, each a hold on a RaceFrame, or NULL. Frames are dropped while it is full. */
Queue *frame_relay_queue(const FrameRelay *relay, int thread);
void frame_relay_follow(FrameRelay *relay, int thread, RaceId race, bool follows);
/* Takes the frame. */
void frame_relay_send(FrameRelay *relay, RaceFrame *frame);
