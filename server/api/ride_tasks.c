/* A member's own rides. No request names an account, so nobody can ask for another's. */
#include "server/api/tasks.h"

#include "server/club/kept_rides.h"

#include <stdlib.h>

/* Before it takes its place among those that wait for the disk. */
bool task_keep_ride(Call *call, Error *err)
{
    return ride_check_fit_size(call->request->keep_ride->fit.len, err);
}

bool report_keep_ride(Call *call, Error *err)
{
    const Wire__KeptRide *ride = call->request->keep_ride;
    return club_keep_ride(call->club, call->asker.account, ride->summary,
                          reader_over(ride->fit.data, ride->fit.len), err);
}

bool report_delete_ride(Call *call, Error *err)
{
    RideKey key = {call->asker.account, call->request->delete_ride->start_unix_s};
    return club_delete_ride(call->club, key, err);
}

static Wire__ListedRide **message_rides(Arena *arena, const KeptRide *rides, int count)
{
    Wire__ListedRide **rows = arena_zeroed(arena, count, sizeof *rows);
    for (int i = 0; i < count; i++) {
        Wire__ListedRide *row = rows[i] = WIRE_NEW(arena, wire__listed_ride);
        row->start_unix_s = rides[i].start_unix_s;
        row->duration_s = rides[i].duration_s;
        row->title = arena_text(arena, rides[i].title);
        row->distance_m = rides[i].distance_m;
        row->avg_power_w = rides[i].avg_power_w;
        row->fit_bytes = rides[i].fit_bytes;
    }
    return rows;
}

bool report_rides(Call *call, Error *err)
{
    RideList list;
    bool ok = club_list_rides(call->club, call->asker.account, call->request->list_rides->latest,
                              &list, err);
    Wire__Rides *message = REPLY_WITH(&call->reply, RIDES, rides) =
        WIRE_NEW(&call->arena, wire__rides);
    message->rides = message_rides(&call->arena, list.kept, list.kept_count);
    message->n_rides = list.kept_count;
    message->deleted = message_rides(&call->arena, list.deleted, list.deleted_count);
    message->n_deleted = list.deleted_count;
    message->rides_max = KEPT_RIDES_MAX;
    message->fit_max_bytes = KEPT_FIT_MAX_BYTES;
    free(list.kept);
    free(list.deleted);
    return ok;
}

bool report_ride(Call *call, Error *err)
{
    RideKey key = {call->asker.account, call->request->get_ride->start_unix_s};
    char stem[RIDE_STEM_SIZE];
    Buffer fit = {0}, summary = {0};
    bool ok = club_read_ride_fit(call->club, key, &fit, stem, err) &&
              club_read_ride_summary(call->club, key, &summary, err);
    if (ok) {
        Wire__KeptRide ride = WIRE__KEPT_RIDE__INIT;
        ride.summary = (char *)summary.data;
        ride.fit = (ProtobufCBinaryData){fit.size, fit.data};
        ride.file_stem = stem;
        Wire__Reply reply = WIRE__REPLY__INIT;
        REPLY_WITH(&reply, KEPT_RIDE, kept_ride) = &ride;
        wire_pack(&reply.base, &call->packed);
    }
    buffer_free(&fit);
    buffer_free(&summary);
    return ok;
}

/* One that is gone or cannot be read must not keep the others from a client. */
bool report_ride_summaries(Call *call, Error *err)
{
    const Wire__RideStarts *request = call->request->get_ride_summaries;
    if (request->n_starts_unix_s > SUMMARIES_ASKED_MAX)
        return error_set(err, ERR_RANGE, "ask for at most %d summaries at once",
                         SUMMARIES_ASKED_MAX);
    Wire__RideSummaries *message = REPLY_WITH(&call->reply, RIDE_SUMMARIES, ride_summaries) =
        WIRE_NEW(&call->arena, wire__ride_summaries);
    message->summaries = arena_zeroed(&call->arena, request->n_starts_unix_s, sizeof(char *));
    for (size_t i = 0; i < request->n_starts_unix_s; i++) {
        Buffer json = {0};
        RideKey key = {call->asker.account, request->starts_unix_s[i]};
        if (club_read_ride_summary(call->club, key, &json, NULL))
            message->summaries[message->n_summaries++] =
                arena_text(&call->arena, (const char *)json.data);
        buffer_free(&json);
    }
    return true;
}
