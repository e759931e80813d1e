#include "server/club/kept_rides.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "common/formats/fit_reader.h"
#include "server/club/parts.h"
#include "server/store/account_rows.h"
#include "server/store/reserve.h"
#include "server/store/ride_files.h"
#include "server/store/ride_rows.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utf8proc.h>

enum { DELETED_REMEMBERED_MAX = 2 * KEPT_RIDES_MAX };

/* ---- Checking what is sent ---- */

enum {
    FILE_TYPE_FIELD = 0,
    FILE_TYPE_ACTIVITY = 4,
    LOCAL_TIME_FIELD = 5,
    DAY_S = 24 * 3600,
};

typedef struct {
    bool is_activity;
    int record_count;
    int64_t first_unix_s, last_unix_s;
    int utc_offset_s;
} FitFacts;

static bool note_message(void *context, const FitMessage *message, Error *err)
{
    (void)err;
    FitFacts *facts = context;
    int64_t value;
    if (message->number == FIT_FILE_ID) {
        facts->is_activity =
            fit_integer(message, FILE_TYPE_FIELD, &value) && value == FILE_TYPE_ACTIVITY;
    } else if (message->number == FIT_RECORD && message->timed) {
        facts->last_unix_s = FIT_EPOCH_UNIX_S + (int64_t)message->time_s;
        if (facts->record_count++ == 0)
            facts->first_unix_s = facts->last_unix_s;
    } else if (message->number == FIT_ACTIVITY && message->timed &&
               fit_integer(message, LOCAL_TIME_FIELD, &value) &&
               llabs(value - message->time_s) < DAY_S) {
        facts->utc_offset_s = (int)(value - message->time_s);
    }
    return true;
}

/* A summary leaves pauses out, even one before the first second, so it only has to fit inside. */
static bool check_ride(const RideSummary *summary, Reader fit, KeptRide *ride, Error *err)
{
    FitFacts facts = {0};
    if (!ride_check_fit_size(fit.size, err) ||
        !fit_read(fit.data, fit.size, note_message, &facts, err))
        return false;
    if (!facts.is_activity || facts.record_count < 2)
        return error_set(err, ERR_MALFORMED, "the FIT file holds no recorded ride");
    if (llabs(summary->start_unix_s - facts.first_unix_s) > DAY_S ||
        summary->duration_s > (double)(facts.last_unix_s - facts.first_unix_s))
        return error_set(err, ERR_MALFORMED,
                         "the summary's start and duration are not those of the FIT file");
    *ride = (KeptRide){.start_unix_s = summary->start_unix_s,
                       .duration_s = (int)summary->duration_s,
                       .distance_m = summary->distance_m,
                       .avg_power_w = summary->avg_power_w,
                       .fit_bytes = (int)fit.size,
                       .utc_offset_s = facts.utc_offset_s};
    text_copy(ride->title, sizeof ride->title, summary->title);
    return true;
}

/* ---- Keeping and deleting ---- */

/* The cause names a path on the server, which is for its owner and not for members. */
static bool report_disk_failure(const Error *cause, const char *action, Error *err)
{
    log_warning("a member's ride: %s", cause->message);
    return error_set(err, ERR_IO, "the server cannot %s this ride; its log says why", action);
}

static bool check_has_folder(const Club *club, Error *err)
{
    return !club_is_in_memory(club) ||
           error_set(err, ERR_UNSUPPORTED, "a private server keeps no rides");
}

/* `earlier` is the version that it replaces, or all zero. */
static bool check_room(Club *club, AccountId account, const KeptRide *ride, const KeptRide *earlier,
                       Error *err)
{
    RideTotals totals;
    if (!store_total_rides(club->store, account, &totals, err))
        return false;
    if (!earlier->duration_s && totals.count >= KEPT_RIDES_MAX)
        return error_set(err, ERR_RANGE,
                         "an account keeps up to %d rides; delete some on the Account page",
                         KEPT_RIDES_MAX);
    if (totals.fit_bytes - earlier->fit_bytes + ride->fit_bytes > KEPT_FIT_MAX_BYTES)
        return error_set(err, ERR_RANGE,
                         "an account keeps up to %d MB of rides; delete some on the Account page",
                         KEPT_FIT_MAX_BYTES / 1000000);
    return reserve_leaves_room_for(club->folder->path, ride->fit_bytes + RIDE_SUMMARY_MAX_BYTES) ||
           error_set(err, ERR_IO, "the server's disk is too full, and what is left is for races");
}

/* The files come first, so a crash leaves at worst a ride that its sender was never told is kept,
 * and sends again. */
static bool write_ride(Club *club, RideKey key, const KeptRide *ride, const RideSummary *summary,
                       Reader fit, Error *err)
{
    Error cause;
    char *json = summary_encode(summary);
    bool ok = (ride_files_write(club->folder, key, fit, json, &cause) ||
               report_disk_failure(&cause, "write", err)) &&
              store_put_ride(club->store, key.account, ride, err);
    free(json);
    /* The member may have been deleted meanwhile, and their folder erased before this was in it. */
    KeptRide listed;
    if (!ok && store_get_ride(club->store, key, &listed, NULL) && !listed.duration_s)
        ride_files_remove(club->folder, key, NULL);
    return ok;
}

bool club_keep_ride(Club *club, AccountId account, const char *summary, Reader fit, Error *err)
{
    RideSummary sent;
    KeptRide ride = {0}, earlier, deleted;
    Account member;
    if (!check_has_folder(club, err) || !summary_decode(summary, &sent, err) ||
        !check_ride(&sent, fit, &ride, err))
        return false;
    RideKey key = {account, ride.start_unix_s};
    if (!store_get_account(club->store, account, &member, err) ||
        !store_get_ride(club->store, key, &earlier, err) ||
        !store_get_deleted_ride(club->store, key, &deleted, err))
        return false;
    if (!member.id)
        return error_set(err, ERR_DENIED, "this account has been deleted");
    if (deleted.duration_s)
        return error_set(err, ERR_CONFLICT, "this ride was deleted from the account");
    return earlier.duration_s > ride.duration_s ||
           (check_room(club, account, &ride, &earlier, err) &&
            write_ride(club, key, &ride, &sent, fit, err));
}

static bool find_ride(Club *club, RideKey key, KeptRide *ride, Error *err)
{
    return store_get_ride(club->store, key, ride, err) &&
           (ride->duration_s || error_set(err, ERR_NOT_FOUND, "your account has no such ride"));
}

bool club_delete_ride(Club *club, RideKey key, Error *err)
{
    Store *store = club->store;
    KeptRide ride;
    Error cause;
    if (!store_get_deleted_ride(store, key, &ride, err))
        return false;
    if (!ride.duration_s &&
        !(find_ride(club, key, &ride, err) && store_begin(store, err) &&
          store_end(store, store_delete_ride(store, key, DELETED_REMEMBERED_MAX, err), err)))
        return false;
    return ride_files_remove(club->folder, key, &cause) ||
           report_disk_failure(&cause, "erase", err);
}

/* ---- Reading ---- */

bool club_list_rides(Club *club, AccountId account, uint32_t latest, RideList *list, Error *err)
{
    Store *store = club->store;
    *list = (RideList){0};
    if (!check_has_folder(club, err) || !store_begin_reading(store, err))
        return false;
    bool ok = (list->kept = store_list_rides(store, account, latest ? latest : UINT32_MAX,
                                             &list->kept_count, err)) &&
              (latest || (list->deleted =
                              store_list_deleted_rides(store, account, &list->deleted_count, err)));
    return store_end(store, ok, err);
}

static bool read_part(Club *club, RideKey key, RidePart part, KeptRide *ride, Buffer *out,
                      Error *err)
{
    Error cause;
    if (!find_ride(club, key, ride, err))
        return false;
    /* It may have been deleted in between. */
    return ride_files_read(club->folder, key, part, out, &cause) ||
           (find_ride(club, key, ride, err) && report_disk_failure(&cause, "read", err));
}

bool club_read_ride_summary(Club *club, RideKey key, Buffer *json, Error *err)
{
    return read_part(club, key, RIDE_PART_SUMMARY, &(KeptRide){0}, json, err);
}

/* Only the letters and digits of a title, in any script, get into it. */
static void make_stem(char stem[RIDE_STEM_SIZE], const KeptRide *ride)
{
    struct tm local = {0};
    gmtime_r(&(time_t){ride->start_unix_s + ride->utc_offset_s}, &local);
    size_t size = strftime(stem, RIDE_STEM_SIZE, "%Y-%m-%d-%H%M%S", &local);
    const char *title = ride->title;
    bool owes_dash = true;
    for (int32_t sign; size + TEXT_CODE_POINT_SIZE + 2 <= RIDE_STEM_SIZE &&
                       (sign = (int32_t)text_next(&title));) {
        utf8proc_category_t kind = utf8proc_category(sign);
        bool is_kept = kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_ND;
        if (is_kept && owes_dash)
            stem[size++] = '-';
        if (is_kept)
            size += text_encode(utf8proc_tolower(sign), stem + size);
        owes_dash = !is_kept;
    }
    stem[size] = '\0';
}

bool club_read_ride_fit(Club *club, RideKey key, Buffer *fit, char stem[RIDE_STEM_SIZE], Error *err)
{
    KeptRide ride;
    if (!read_part(club, key, RIDE_PART_FIT, &ride, fit, err))
        return false;
    make_stem(stem, &ride);
    return true;
}

/* A ride whose summary is lost is still exported, with what its row says. */
static json_t *export_ride(Club *club, AccountId account, const KeptRide *ride, RidesShown shown)
{
    RideKey key = {account, ride->start_unix_s};
    RideSummary summary = {.start_unix_s = ride->start_unix_s,
                           .duration_s = ride->duration_s,
                           .distance_m = ride->distance_m,
                           .avg_power_w = ride->avg_power_w};
    Buffer json = {0};
    text_copy(summary.title, sizeof summary.title, ride->title);
    if (ride_files_read(club->folder, key, RIDE_PART_SUMMARY, &json, NULL))
        summary_decode((const char *)json.data, &summary, NULL);
    buffer_free(&json);
    if (shown == SHOW_RIDE_PATHS)
        ride_files_path(summary.fit_path, club->folder, key, RIDE_PART_FIT);
    else
        text_format(summary.fit_path, PATH_SIZE, "/rides/%" PRId64 ".fit", ride->start_unix_s);
    return summary_to_json(&summary, false);
}

bool club_export_rides(Club *club, AccountId account, RidesShown shown, json_t *member, Error *err)
{
    char start[CLOCK_TEXT_SIZE];
    RideList list = {0};
    bool ok = club_is_in_memory(club) || club_list_rides(club, account, 0, &list, err);
    json_object_set_new(member, "ride_count", json_integer(list.kept_count));
    if (ok && shown != SHOW_RIDE_COUNT) {
        json_t *rides = json_array(), *deleted = json_array();
        for (int i = 0; i < list.kept_count; i++)
            json_array_append_new(rides, export_ride(club, account, &list.kept[i], shown));
        for (const KeptRide *ride = list.deleted; ride && ride < list.deleted + list.deleted_count;
             ride++)
            json_array_append_new(deleted,
                                  json_pack("{ss si}", "start",
                                            clock_format_iso(start, 1000 * ride->start_unix_s),
                                            "duration_s", ride->duration_s));
        json_object_set_new(member, "rides", rides);
        json_object_set_new(member, "deleted_rides", deleted);
    }
    free(list.kept);
    free(list.deleted);
    return ok;
}
