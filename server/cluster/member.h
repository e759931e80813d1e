/* What the hub and every node do alike: they watch the stream, take the races that fall to them,
 * and relay inputs and frames. */
#pragma once

#include "server/cluster/relay.h"
#include "server/cluster/roster.h"
#include "server/cluster/stream.h"

typedef struct Member Member;

typedef struct {
    BrokerAddress address;
    const char *name;
    Vitals *vitals;
    /* The hub's, which it sets. NULL on a node, which waits for them. */
    const Terms *terms;
    /* On a node: it has been drained, or can no longer work with the hub. From any thread. */
    void (*stop)(void *context);
    /* On a node, from the member's thread: it has been out of touch for so long that the others
     * have gone on without it, and has given up its races; or it is back. */
    void (*note_cut_off)(void *context, bool is_cut_off);
    void *context;
} MemberOptions;

/* Waits a while for JetStream. */
Member *member_join(const MemberOptions *options, Error *err);
Broker *member_broker(const Member *member);
Relay *member_relay(const Member *member);
Terms member_terms(const Member *member);
NodeDirectory member_directory(const Member *member);

/* Called on the member's thread with what the stream holds, twice a second. It may wait for NATS.
 */
typedef struct {
    void (*see)(void *context, const Contents *contents);
    void *context;
} ContentsWatcher;

/* From now on it takes races. */
bool member_start(Member *member, Runner *runner, FrameSink network, ContentsWatcher watcher,
                  Error *err);
/* Hands its races over, and takes no more. False, with why, if it stopped of its own accord, or
 * if some racing could not be journaled. Stop the runner next. */
bool member_drain(Member *member, Error *err);
/* After that. */
void member_stop(Member *member);
/* Once nothing uses its broker or relay. */
void member_destroy(Member *member);
