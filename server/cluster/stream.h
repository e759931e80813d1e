/* The cluster's one JetStream stream: what must outlive any one machine. It holds a few tapes for
 * each open race, and in its description the terms that every machine must share. Each call waits
 * for NATS, at most a few seconds.
 *
 * One stream for each race would be simpler, but NATS makes none while one server of three is
 * down. */
#pragma once

#include "server/cluster/broker.h"
#include "server/race/runner.h"

/* Goes up whenever machines of the version before would misread what this one sends or stores. */
enum { CLUSTER_VERSION = 1 };

typedef struct {
    int64_t rules, cluster_version;
    int64_t state_layout; /* of the structs that are copied as they lie */
    int64_t club;         /* a random key of the hub's database */
    double time_scale;
    int64_t snapshot_hz;
} Terms;

typedef enum {
    TAPE_ORDERS,  /* from the hub to whoever runs the race */
    TAPE_JOURNAL, /* and back: its log, outcomes and end */
    TAPE_STATE,   /* the whole race, as of the journal's entry that its version names */
    TAPE_ROLL,    /* who may come back to it while the hub is down; the highest version counts */
    TAPE_KIND_COUNT,
} TapeKind;

typedef struct {
    TapeKind kind;
    RaceId race;
    uint64_t version;
} TapeName;

typedef struct {
    Terms terms;
    int replicas;
    TapeName *tapes; /* by race, then kind, then from the highest version down */
    int count;
} Contents;

typedef enum {
    STREAM_YES,
    STREAM_NO,      /* NATS says so */
    STREAM_UNKNOWN, /* no answer, as during an election; ask again */
} StreamAnswer;

/* With this program's rules and formats. */
Terms terms_of_this_program(int64_t club, double time_scale, int snapshot_hz);
/* False, with why, if this program cannot work under them. */
bool terms_check(const Terms *terms, Error *err);
bool terms_are_equal(const Terms *a, const Terms *b);

/* Changes the terms of the stream that has so many replicas, or with 0, makes it. ERR_BUSY is worth
 * another try. */
bool stream_set_terms(Broker *broker, const Terms *terms, int replicas, Error *err);
/* STREAM_NO if there is no stream yet. */
StreamAnswer stream_list(Broker *broker, Contents *contents, Error *err);
void contents_free(Contents *contents);
/* The highest version, or NULL. */
const TapeName *contents_find(const Contents *contents, TapeKind kind, RaceId race);

/* Unless `last` is 0, NATS is asked to refuse it if the tape's last message has another
 * sequence. */
StreamAnswer stream_put(Broker *broker, TapeName tape, uint64_t last, const Buffer *message);
/* The tape's first message after `*sequence`, which moves on to it. */
StreamAnswer stream_get(Broker *broker, TapeName tape, uint64_t *sequence, Buffer *message);
bool stream_erase(Broker *broker, TapeName tape);
