/* One request on its way to one reply, and what the tasks of this folder work with. */
#pragma once

#include "common/base/bytes.h"
#include "proto/convert.h"
#include "server/api/api.h"
#include "server/club/hindsight.h"
#include "server/club/standings.h"
#include "server/club/throttle.h"
#include "server/club/worker.h"
#include "server/records/act.h"

typedef struct Call Call;

enum { STANDINGS_KEPT = 8, ACCOUNT_BUCKETS = 8192 };

typedef struct {
    Season season;
    bool leaders_only;
    RiderClass rider_class;
    Buffer reply;
    StandingTotals *totals; /* of every row */
    int count;
} KeptStandings;

/* A thread for reports, with its own connection to the club, so that reading a long history never
 * delays a race's start. If it is all zero, reports are made on the club's loop. */
typedef struct {
    Worker *worker;
    Club *club;
    KeptStandings standings[STANDINGS_KEPT];
    int oldest_standings;
} Reporter;

struct Api {
    ApiOptions options;
    Caller *callers;
    Caller *by_account[ACCOUNT_BUCKETS]; /* see caller_first_of */
    struct KeptEntry *entries;
    int passwords_waiting;
    Call *waiting; /* in the order of their turns */
    uv_timer_t poll;
    /* Two of them, so that members never wait behind visitors' reports. */
    Reporter for_visitors, for_members;
    Reporter for_rides; /* it writes them, so that neither races nor pages wait for the disk */
    Call *writing;      /* what it has in hand */
    struct {
        double full_at_ms;
        Throttle *by_address;
    } visitors;               /* how much they may still be sent */
    struct Receipt *receipts; /* newest first */
    int64_t revision, revision_read_ms;
    bool is_stopping;
};

struct Caller {
    Caller *next, **link;
    Caller *next_in_bucket, **bucket_link;
    AccountId filed_as;
    Api *api;
    CallerOptions options;
    char address[PEER_ADDRESS_SIZE];
    bool greeted;
    bool is_banned;      /* its last token was a banned account's */
    bool has_call, gone; /* a caller that goes during a call is freed after it */
    double requests_full_at_ms, words_full_at_ms, logs_full_at_ms;
    Session session; /* with no account until logged in */
    RaceId race;
    RiderNumber rider;
    bool watching;     /* it only follows that rider */
    bool is_spectator; /* it has been shown a race, and so need not log in */
    int seats_told, outcomes_told;
    Wire__Dashboard dashboard; /* the last that it showed its remote; it has no pointers */
    int64_t dashboard_ms;
};

/* Who asks, and so what they may be shown. */
typedef struct {
    AccountId account;
    Role role;
    bool is_owner;
} Asker;

struct Call {
    Call *next;
    Api *api;
    Caller *caller; /* not for a report, which may be on another thread */
    Club *club;     /* during a report, the reporter's */
    Reporter *reporter;
    Asker asker;
    int64_t began_ms;
    size_t request_bytes;
    Arena arena; /* holds the request and the reply */
    const Wire__Request *request;
    Wire__Reply reply; /* `done`, unless the task sets another... */
    Buffer packed;     /* ...or this, a packed Reply with no id */
    Bulk bulk;         /* if it has bytes, `packed` is the rest of the Reply, with its id */
    bool hang_up, fresh_snapshots;
    bool is_metered;         /* a visitor's, which waits for its turn */
    EventId event;           /* whose results report_results gives */
    RaceId results_follow;   /* an ended training, whose results go after the reply */
    RecalledRace *again;     /* in the arena */
    EventId enter_event;     /* for a failure to name */
    struct Receipt *receipt; /* that waits for its reply */
    const struct Task *task;
    Attempt attempt;
    uv_work_t hashing;
    WorkItem reporting;
    bool is_ok;
    Error err;
};

typedef bool TaskStep(Call *call, Error *err);

/* Sets a Reply's body: REPLY_WITH(&reply, EVENT, event) = message. */
#define REPLY_WITH(reply, CASE, field)                                                             \
    ((reply)->body_case = WIRE__REPLY__BODY_##CASE, (reply))->field

/* Fills `packed` from `reply`, unless the task has. */
void call_pack_reply(Call *call);
void kept_standings_free(KeptStandings *kept);
/* Adds what an organiser has just done to the club's log; see NewAct. Returns true. */
bool call_log_act(Call *call, AccountId member, const char *detail, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* For a task that reads a whole race log, which others' reports wait behind. */
bool caller_check_may_read_log(Caller *caller, Error *err);
/* For a task that answers with an Entry. */
void call_show_race(Call *call, const LiveView *live, RiderNumber rider, bool is_watching);
Asker caller_asker(const Caller *caller);
/* The callers that were logged in to an account at their last delivery; NULL after the last. */
Caller *caller_first_of(const Api *api, AccountId account);
Caller *caller_next_of(const Caller *caller, AccountId account);
/* Delivers the reply, which may be NULL, with the caller's current login and race. */
void caller_deliver(Caller *caller, const Wire__Reply *reply, Delivery delivery);
/* For a message that answers no request. */
void caller_send(Caller *caller, const Wire__Reply *reply);
void caller_hang_up(Caller *caller, ErrorCode code, const char *reason);
/* Out of its race, and unless `enter_event` is 0, on to that one. ERR_CONFLICT keeps a client from
 * coming back to the same race. An organiser who is also riding keeps the connection that gave the
 * order. */
void call_send_away(Call *call, Caller *rider, const char *reason, EventId enter_event);
/* Hangs up on all of the account's connections, except the one that made this call. */
void call_hang_up_member(Call *call, AccountId account, const char *reason);
