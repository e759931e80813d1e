/* What the tasks of this folder work with. */
#pragma once

#include "proto/convert.h"
#include "server/api/api.h"

struct Api {
    ApiOptions options;
    Races *races;
    Caller *callers;
    int passwords_waiting;
};

struct Caller {
    Caller *next, **link;
    Api *api;
    CallerOptions options;
    char address[PEER_ADDRESS_SIZE];
    bool greeted;
    bool waiting, gone; /* a caller that goes while a password is hashed is freed afterwards */
    double requests_full_at_ms, words_full_at_ms;
    Session session; /* with no account until logged in */
    RaceId race;
    RiderNumber rider;
    bool watching; /* it only follows that rider */
};

/* One request on its way to one reply. */
typedef struct Call {
    Api *api;
    Caller *caller;
    Store *store;
    Arena arena; /* holds the request and the reply */
    const Wire__Request *request;
    Wire__Reply reply; /* `done`, unless the task sets another */
    bool hang_up, fresh_snapshots;
    const LiveRace *results_follow; /* an ended training, whose results go after the reply */
    const struct Task *task;
    Attempt attempt;
    uv_work_t work;
} Call;

typedef bool TaskStep(Call *call, Error *err);

/* Sets a Reply's body: REPLY_WITH(&reply, EVENT, event) = message. */
#define REPLY_WITH(reply, CASE, field)                                                             \
    ((reply)->body_case = WIRE__REPLY__BODY_##CASE, (reply))->field

/* For what the server says by itself. */
void caller_send(Caller *caller, const Wire__Reply *reply);
void caller_hang_up(Caller *caller, ErrorCode code, const char *reason);
