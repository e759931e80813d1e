/* Each look lists the account, compares the history with it, brings summaries down, and sends rides
 * up. A step handles only a few files, so that a long history never holds up a watt. */
#include "client/ride/account_rides.h"

#include "client/link/wire_link.h"
#include "client/platform/loop.h"
#include "client/store/history.h"
#include "client/store/rides.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MEMBER_FILE "member"

enum {
    FILES_A_STEP = 5,
    /* Half of what a connection may ask, so that the rider's own requests are never refused. */
    REQUEST_GAP_MS = 200,
    /* While the link carries watts, only the newest ride goes up, and summaries trickle down. */
    RIDING_WITHIN_MS = 2000,
    RIDING_GAP_MS = 1000,
    RIDING_SUMMARIES_ASKED = 10,
    RETRY_FIRST_MS = 1000,
    RETRY_MAX_MS = 120000,
};

typedef enum {
    STAGE_LISTING,
    STAGE_COMPARING,
    STAGE_DOWNLOADING,
    STAGE_UPLOADING,
    STAGE_SETTLED
} Stage;

typedef struct {
    int64_t start_unix_s;
    double duration_s;
    bool is_deleted;
    bool is_here; /* its summary is in the history, or has been asked for */
} KnownRide;

typedef struct {
    int64_t start_unix_s;
    Error why;
} RefusedRide;

struct AccountRides {
    Profile profile;
    Link *link;
    Random jitter;
    char member[NAME_SIZE]; /* whose account all below is about; empty until there is a login */
    Error barred;           /* why nothing can be kept at all */
    Error trouble;          /* why it is taking longer */
    int losses, history_changes;

    Stage stage;
    bool wants_a_look;
    LinkRequest *request;
    int64_t next_ms;
    int retry_ms;

    KnownRide *known; /* the account's, newest first */
    size_t known_count, known_capacity;
    RefusedRide *refused;
    size_t refused_count, refused_capacity;

    /* Of the look in hand */
    char folder[PATH_SIZE];
    StoredEntry *files; /* the history's, oldest first */
    int file_count, files_left;
    int *unsent; /* indices into `files`, newest first */
    int unsent_count, sent_count;
    size_t asked_up_to, summaries_taken;
    bool has_downloaded;
    KnownRide sending;

    struct {
        LinkRequest *request;
        int64_t start_unix_s;
        char path[PATH_SIZE];
        Error failure; /* until it has been told */
    } fetch;
};

/* ---- Whose profile it is ---- */

/* Gives "" if it is nobody's. */
static void read_member(Profile profile, char out[NAME_SIZE])
{
    char path[PATH_SIZE];
    Buffer name = {0};
    bool is_taken = profile_data_path(profile, path, MEMBER_FILE, NULL) &&
                    storage_read(path, NAME_SIZE, &name, NULL);
    text_copy_clean(out, NAME_SIZE, is_taken ? (const char *)name.data : "");
    buffer_free(&name);
}

static bool claim_profile(Profile profile, const char *member, Error *err)
{
    char owner[NAME_SIZE], path[PATH_SIZE], folder[PATH_SIZE];
    read_member(profile, owner);
    if (owner[0])
        return strcmp(owner, member) == 0 ||
               error_set(err, ERR_DENIED, "the rides in this browser are another member's");
    return profile_data_path(profile, path, MEMBER_FILE, err) &&
           storage_make_folder(path_parent(folder, path), err) &&
           storage_write(path, member, strlen(member), err);
}

bool account_rides_find_profile(const char *member, Profile *out, Error *err)
{
    char owner[NAME_SIZE];
    *out = (Profile){0};
    for (int number = PROFILES_MAX; number >= 1; number--) {
        read_member((Profile){number}, owner);
        if (!owner[0] || strcmp(owner, member) == 0)
            out->number = number;
        if (strcmp(owner, member) == 0)
            break;
    }
    return out->number ? claim_profile(*out, member, err)
                       : error_set(err, ERR_RANGE,
                                   "this browser holds the rides of %d other members; clear its "
                                   "data for this site",
                                   PROFILES_MAX);
}

/* ---- What the account has, and what it has refused ---- */

static int compare_known(const void *left, const void *right)
{
    const KnownRide *a = left, *b = right;
    return (a->start_unix_s < b->start_unix_s) - (a->start_unix_s > b->start_unix_s);
}

static KnownRide *find_known(const AccountRides *rides, int64_t start_unix_s)
{
    return rides->known_count ? bsearch(&(KnownRide){start_unix_s}, rides->known,
                                        rides->known_count, sizeof(KnownRide), compare_known)
                              : NULL;
}

static void append_known(AccountRides *rides, KnownRide ride)
{
    rides->known =
        memory_reserve(rides->known, &rides->known_capacity, rides->known_count + 1, sizeof ride);
    rides->known[rides->known_count++] = ride;
}

static void sort_known(AccountRides *rides)
{
    if (rides->known_count > 1)
        qsort(rides->known, rides->known_count, sizeof(KnownRide), compare_known);
}

static const Error *find_refusal(const AccountRides *rides, int64_t start_unix_s)
{
    for (size_t i = 0; i < rides->refused_count; i++)
        if (rides->refused[i].start_unix_s == start_unix_s)
            return &rides->refused[i].why;
    return NULL;
}

static void note_refusal(AccountRides *rides, int64_t start_unix_s, const Error *why)
{
    rides->refused = memory_reserve(rides->refused, &rides->refused_capacity,
                                    rides->refused_count + 1, sizeof *rides->refused);
    rides->refused[rides->refused_count++] = (RefusedRide){start_unix_s, *why};
}

/* ---- Requests, one at a time ---- */

static void end_request(AccountRides *rides)
{
    link_request_destroy(rides->request);
    rides->request = NULL;
}

static void note_success(AccountRides *rides)
{
    end_request(rides);
    rides->trouble = (Error){0};
    rides->retry_ms = 0;
}

/* The jitter keeps a field that finished together from asking again together. */
static void retry_later(AccountRides *rides, const Error *why, int64_t now_ms)
{
    end_request(rides);
    rides->trouble = *why;
    rides->retry_ms = clamp_int(2 * rides->retry_ms, RETRY_FIRST_MS, RETRY_MAX_MS);
    rides->next_ms = now_ms + (int64_t)(rides->retry_ms * random_between(&rides->jitter, 0.5, 1));
}

static bool is_worth_repeating(const Error *why)
{
    return why->code == ERR_BUSY || why->code == ERR_IO || why->code == ERR_DENIED;
}

/* ---- Listing and comparing ---- */

static void take_list(AccountRides *rides, const Wire__Rides *list)
{
    rides->known_count = 0;
    for (size_t i = 0; i < list->n_rides; i++)
        append_known(rides, (KnownRide){list->rides[i]->start_unix_s, list->rides[i]->duration_s});
    for (size_t i = 0; i < list->n_deleted; i++)
        append_known(rides, (KnownRide){list->deleted[i]->start_unix_s,
                                        list->deleted[i]->duration_s, .is_deleted = true});
    sort_known(rides);

    free(rides->files);
    rides->files = history_list(rides->profile, rides->folder, &rides->file_count);
    rides->files_left = rides->file_count;
    rides->unsent = memory_resize(rides->unsent, rides->file_count + 1, sizeof *rides->unsent);
    rides->unsent_count = rides->sent_count = 0;
    rides->asked_up_to = 0;
    rides->has_downloaded = false;
    rides->stage = STAGE_COMPARING;
}

static bool read_file(const AccountRides *rides, int index, char path[PATH_SIZE], RideSummary *ride)
{
    return path_join(path, rides->folder, rides->files[index].name, NULL) &&
           history_read(path, ride);
}

/* Of a ride that the account has. */
static void drop_fit_file(const AccountRides *rides, int index, const RideSummary *ride)
{
    if (index < rides->file_count - LOCAL_FIT_FILES &&
        ride->start_unix_s != rides->fetch.start_unix_s &&
        storage_kind(ride->fit_path) == STORED_FILE)
        storage_remove(ride->fit_path);
}

/* A ride that went on after its first part was deleted stays here: nobody has deleted the rest. */
static void compare_file(AccountRides *rides, int index)
{
    char path[PATH_SIZE];
    RideSummary ride;
    if (!read_file(rides, index, path, &ride))
        return;
    KnownRide *known = find_known(rides, ride.start_unix_s);
    double duration_s = floor(ride.duration_s);
    if (!known || duration_s > known->duration_s) {
        if (known)
            known->is_here = true;
        if (!(known && known->is_deleted) && !find_refusal(rides, ride.start_unix_s))
            rides->unsent[rides->unsent_count++] = index;
    } else if (known->is_deleted || duration_s < known->duration_s) {
        storage_remove(ride.fit_path);
        storage_remove(path);
        rides->history_changes++;
    } else {
        known->is_here = true;
        drop_fit_file(rides, index, &ride);
    }
}

static void compare_some(AccountRides *rides)
{
    for (int i = 0; i < FILES_A_STEP && rides->files_left > 0; i++)
        compare_file(rides, --rides->files_left);
    if (rides->files_left == 0)
        rides->stage = STAGE_DOWNLOADING;
}

/* ---- Down ---- */

static void ask_for_summaries(AccountRides *rides, size_t most)
{
    int64_t starts[SUMMARIES_ASKED_MAX];
    Wire__RideStarts message = WIRE__RIDE_STARTS__INIT;
    message.starts_unix_s = starts;
    size_t next = 0;
    for (; next < rides->known_count && message.n_starts_unix_s < most; next++)
        if (!rides->known[next].is_here && !rides->known[next].is_deleted)
            starts[message.n_starts_unix_s++] = rides->known[next].start_unix_s;
    rides->asked_up_to = next;
    rides->summaries_taken = 0;
    if (message.n_starts_unix_s == 0)
        rides->stage = STAGE_UPLOADING;
    else
        rides->request = LINK_SUBMIT(rides->link, get_ride_summaries, GET_RIDE_SUMMARIES, &message,
                                     RIDE_SUMMARIES);
}

/* A summary that cannot be stored must not keep a new ride from going up, so it waits for the next
 * look. */
static void take_some_summaries(AccountRides *rides, const Wire__RideSummaries *reply)
{
    for (int i = 0; i < FILES_A_STEP && rides->summaries_taken < reply->n_summaries; i++) {
        RideSummary ride;
        if (summary_decode(reply->summaries[rides->summaries_taken++], &ride, NULL) &&
            rides_usual_path(rides->profile, &ride, ride.fit_path, NULL) &&
            !history_has(rides->profile, &ride) && /* it may just have been saved again */
            history_put(rides->profile, &ride, NULL)) {
            rides->has_downloaded = true;
            rides->history_changes++;
        }
    }
    if (rides->summaries_taken < reply->n_summaries)
        return;
    for (size_t i = 0; i < rides->asked_up_to; i++)
        rides->known[i].is_here = true;
    note_success(rides);
}

/* ---- Up ---- */

static bool read_fit_file(const RideSummary *ride, Buffer *fit, Error *err)
{
    if (storage_kind(ride->fit_path) != STORED_FILE)
        return error_set(err, ERR_NOT_FOUND, "this browser no longer has its FIT file");
    return storage_read(ride->fit_path, MESSAGE_MAX_BYTES, fit, err) &&
           ride_check_fit_size(fit->size, err);
}

/* A ride that was saved before the account's summaries came had nothing, or too little, to beat. */
static void mark_bests_again(AccountRides *rides, RideSummary *ride)
{
    if (!rides->has_downloaded || ride->start_unix_s < rides->known[0].start_unix_s)
        return;
    rides->has_downloaded = false;
    rides->history_changes += history_add(rides->profile, ride, NULL);
}

static void send_next(AccountRides *rides)
{
    char path[PATH_SIZE];
    RideSummary ride;
    Buffer fit = {0};
    Error why;
    if (!read_file(rides, rides->unsent[rides->sent_count], path, &ride)) {
        rides->sent_count++;
    } else if (!read_fit_file(&ride, &fit, &why)) {
        note_refusal(rides, ride.start_unix_s, &why);
        rides->sent_count++;
    } else {
        mark_bests_again(rides, &ride);
        Wire__KeptRide message = WIRE__KEPT_RIDE__INIT;
        message.summary = summary_encode(&ride);
        message.fit = (ProtobufCBinaryData){fit.size, fit.data};
        rides->sending = (KnownRide){ride.start_unix_s, floor(ride.duration_s), .is_here = true};
        rides->request = LINK_SUBMIT(rides->link, keep_ride, KEEP_RIDE, &message, DONE);
        free(message.summary);
    }
    buffer_free(&fit);
}

static void note_kept(AccountRides *rides)
{
    KnownRide *known = find_known(rides, rides->sending.start_unix_s);
    if (known)
        known->duration_s = greater(known->duration_s, rides->sending.duration_s);
    else
        append_known(rides, rides->sending);
    sort_known(rides);

    /* It is read again, since it may have grown while it was on its way. */
    char path[PATH_SIZE];
    RideSummary ride;
    int index = rides->unsent[rides->sent_count++];
    if (read_file(rides, index, path, &ride) && floor(ride.duration_s) <= rides->sending.duration_s)
        drop_fit_file(rides, index, &ride);
}

/* ---- Fetching a file back ---- */

static void watch_fetch(AccountRides *rides)
{
    char folder[PATH_SIZE];
    Error *failure = &rides->fetch.failure;
    if (!rides->fetch.request ||
        link_request_poll(rides->fetch.request, failure) == REQUEST_PENDING)
        return;
    const Wire__Reply *reply = link_request_reply(rides->fetch.request);
    if (reply && storage_kind(rides->fetch.path) == STORED_NOTHING &&
        storage_make_folder(path_parent(folder, rides->fetch.path), failure))
        storage_write(rides->fetch.path, reply->kept_ride->fit.data, reply->kept_ride->fit.len,
                      failure);
    link_request_destroy(rides->fetch.request);
    rides->fetch.request = NULL;
    rides->wants_a_look = true; /* which drops the one that was fetched before */
}

LinkRequestState account_rides_fetch(AccountRides *rides, const RideSummary *ride, Error *err)
{
    bool is_in_hand = rides->fetch.start_unix_s == ride->start_unix_s;
    if (storage_kind(ride->fit_path) == STORED_FILE)
        return REQUEST_DONE;
    if (is_in_hand && rides->fetch.request)
        return REQUEST_PENDING;
    Error failure = rides->fetch.failure;
    rides->fetch.failure = (Error){0};
    if (is_in_hand && failure.code) {
        error_set(err, failure.code, "%s", failure.message);
        return REQUEST_FAILED;
    }
    Wire__RideStart message = WIRE__RIDE_START__INIT;
    message.start_unix_s = rides->fetch.start_unix_s = ride->start_unix_s;
    text_copy(rides->fetch.path, sizeof rides->fetch.path, ride->fit_path);
    link_request_destroy(rides->fetch.request);
    rides->fetch.request = LINK_SUBMIT(rides->link, get_ride, GET_RIDE, &message, KEPT_RIDE);
    return REQUEST_PENDING;
}

/* ---- The step ---- */

static void take_failure(AccountRides *rides, const Error *why, int64_t now_ms)
{
    if (is_worth_repeating(why)) {
        retry_later(rides, why, now_ms);
        return;
    }
    note_success(rides);
    if (rides->stage == STAGE_UPLOADING) {
        note_refusal(rides, rides->sending.start_unix_s, why);
        rides->sent_count++;
    } else {
        rides->barred = *why;
        rides->stage = STAGE_SETTLED;
    }
}

static void watch_request(AccountRides *rides, int64_t now_ms)
{
    Error why;
    LinkRequestState state = link_request_poll(rides->request, &why);
    const Wire__Reply *reply = link_request_reply(rides->request);
    if (state == REQUEST_FAILED) {
        take_failure(rides, &why, now_ms);
    } else if (reply && rides->stage == STAGE_DOWNLOADING) {
        take_some_summaries(rides, reply->ride_summaries);
    } else if (reply) {
        if (rides->stage == STAGE_LISTING)
            take_list(rides, reply->rides);
        else
            note_kept(rides);
        note_success(rides);
    }
}

static void ask_next(AccountRides *rides, bool is_riding, int64_t now_ms)
{
    if (rides->stage == STAGE_LISTING)
        rides->request = LINK_SUBMIT(rides->link, list_rides, LIST_RIDES,
                                     &(Wire__ListRides)WIRE__LIST_RIDES__INIT, RIDES);
    else if (rides->stage == STAGE_DOWNLOADING)
        ask_for_summaries(rides, is_riding ? RIDING_SUMMARIES_ASKED : SUMMARIES_ASKED_MAX);
    else if (rides->sent_count == rides->unsent_count)
        rides->stage = STAGE_SETTLED;
    else if (!is_riding || rides->unsent[rides->sent_count] == rides->file_count - 1)
        send_next(rides);
    if (rides->request)
        rides->next_ms = now_ms + (is_riding ? RIDING_GAP_MS : REQUEST_GAP_MS);
}

static void begin_look(AccountRides *rides)
{
    rides->wants_a_look = false;
    rides->barred = (Error){0};
    rides->stage = claim_profile(rides->profile, rides->member, &rides->barred) ? STAGE_LISTING
                                                                                : STAGE_SETTLED;
}

static void follow_link(AccountRides *rides, const LinkStatus *link)
{
    if (strcmp(rides->member, link->name) != 0) {
        text_copy(rides->member, sizeof rides->member, link->name);
        end_request(rides);
        rides->known_count = 0;
        rides->stage = STAGE_SETTLED;
        account_rides_look_again(rides);
    }
    /* The server may have been restored from a backup while it was away. */
    if (rides->losses != link->losses) {
        rides->losses = link->losses;
        rides->wants_a_look = true;
        rides->next_ms = rides->retry_ms = 0;
    }
}

static void step(void *context, int64_t now_ms)
{
    AccountRides *rides = context;
    LinkStatus link = link_status(rides->link);
    follow_link(rides, &link);
    watch_fetch(rides);
    if (rides->request) {
        watch_request(rides, now_ms);
        return;
    }
    if (!link.logged_in || link.state != LINK_UP)
        return;
    if (rides->wants_a_look)
        begin_look(rides);
    if (rides->stage == STAGE_COMPARING)
        compare_some(rides);
    else if (rides->stage != STAGE_SETTLED && now_ms >= rides->next_ms)
        ask_next(rides, link.input_ms && now_ms - link.input_ms < RIDING_WITHIN_MS, now_ms);
}

AccountRides *account_rides_start(Profile profile, Link *link)
{
    AccountRides *rides = memory_zeroed(1, sizeof *rides);
    rides->profile = profile;
    rides->link = link;
    rides->jitter = random_stream(loop_fresh_seed(), 0);
    rides->wants_a_look = true;
    loop_add(step, rides);
    return rides;
}

void account_rides_stop(AccountRides *rides)
{
    if (!rides)
        return;
    loop_remove(rides);
    end_request(rides);
    link_request_destroy(rides->fetch.request);
    free(rides->known);
    free(rides->refused);
    free(rides->files);
    free(rides->unsent);
    free(rides);
}

void account_rides_look_again(AccountRides *rides)
{
    rides->wants_a_look = true;
    rides->refused_count = 0;
    rides->barred = rides->trouble = (Error){0};
    rides->next_ms = rides->retry_ms = 0;
    loop_wake();
}

static AccountRideStatus say(AccountRideState state, const char *words, const char *cause)
{
    AccountRideStatus status = {state};
    text_format(status.sentence, sizeof status.sentence, "%s%s%s.", words, *cause ? ": " : "",
                cause);
    return status;
}

AccountRideStatus account_rides_status(const AccountRides *rides, const RideSummary *ride)
{
    LinkStatus link = link_status(rides->link);
    const KnownRide *known = find_known(rides, ride->start_unix_s);
    const Error *refusal = find_refusal(rides, ride->start_unix_s);
    if (known && !known->is_deleted && known->duration_s >= floor(ride->duration_s))
        return say(ACCOUNT_RIDE_KEPT, "Kept in your account", "");
    const char *cause = known && known->is_deleted ? "you have deleted it there"
                        : refusal                  ? refusal->message
                                                   : rides->barred.message;
    if (*cause)
        return say(ACCOUNT_RIDE_REFUSED, "Not kept in your account", cause);
    cause = link.error.code                            ? link.error.message
            : link.state == LINK_UP && !link.logged_in ? "log in first"
                                                       : rides->trouble.message;
    return say(ACCOUNT_RIDE_ON_ITS_WAY,
               *cause ? "Not in your account yet" : "On its way to your account", cause);
}

bool account_rides_is_settled(const AccountRides *rides)
{
    return rides->stage == STAGE_SETTLED && !rides->wants_a_look;
}

int account_rides_history_changes(const AccountRides *rides)
{
    return rides->history_changes;
}
