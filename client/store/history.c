#include "client/store/history.h"

#include "client/platform/loop.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { HISTORY_VERSION = 1 };

static int compare_rides(const void *left, const void *right)
{
    const RideSummary *a = left, *b = right;
    if (a->start_unix_s != b->start_unix_s)
        return a->start_unix_s < b->start_unix_s ? 1 : -1;
    return strcmp(b->fit_path, a->fit_path);
}

StoredEntry *history_list(Profile profile, char folder[PATH_SIZE], int *count)
{
    *count = 0;
    return profile_data_path(profile, folder, "history", NULL) ? storage_list(folder, count, NULL)
                                                               : NULL;
}

bool history_read(const char *path, RideSummary *out)
{
    const char *ending = strrchr(path, '.');
    json_t *json = ending && strcmp(ending, ".json") == 0 ? stored_json_read(path) : NULL;
    bool is_ours = json_integer_value(json_object_get(json, "version")) == HISTORY_VERSION;
    if (is_ours)
        summary_from_json(json, out);
    json_decref(json);
    return is_ours;
}

static void read_rides(Profile profile, History *history)
{
    char folder[PATH_SIZE], path[PATH_SIZE];
    int count;
    StoredEntry *entries = history_list(profile, folder, &count);
    history->rides = memory_zeroed(count + 1, sizeof(RideSummary));
    for (int i = 0; i < count; i++)
        if (path_join(path, folder, entries[i].name, NULL) &&
            history_read(path, &history->rides[history->count]))
            history->count++;
    free(entries);
    if (history->count > 1)
        qsort(history->rides, history->count, sizeof(RideSummary), compare_rides);
}

/* By the rider's own calendar. */
static int64_t monday_unix_s(int weeks_ago)
{
    struct tm day = {0};
    localtime_r(&(time_t){loop_unix_ms() / 1000}, &day);
    return mktime(&(struct tm){.tm_year = day.tm_year,
                               .tm_mon = day.tm_mon,
                               .tm_mday = day.tm_mday - (day.tm_wday + 6) % 7 - 7 * weeks_ago,
                               .tm_isdst = -1});
}

static void add_up(History *history, const RideSummary *ride)
{
    bool is_recent = 1000 * ride->start_unix_s > loop_unix_ms() - RECENT_DAYS * MS_PER_DAY;
    for (int peak = 0; peak < PEAK_COUNT; peak++) {
        history->best_w[peak] = greater(history->best_w[peak], ride->peaks_w[peak]);
        history->recent_best_w[peak] =
            greater(history->recent_best_w[peak], is_recent * ride->peaks_w[peak]);
    }
    int week = HISTORY_WEEKS - 1;
    while (week >= 0 && ride->start_unix_s < history->week_starts_unix_s[week])
        week--;
    if (week >= 0)
        history->week_loads[week] += ride->load;
}

History history_load(Profile profile)
{
    History history = {0};
    read_rides(profile, &history);
    for (int week = 0; week < HISTORY_WEEKS; week++)
        history.week_starts_unix_s[week] = monday_unix_s(HISTORY_WEEKS - 1 - week);
    for (int i = 0; i < history.count; i++)
        history.from_trainer |= history.rides[i].from_trainer;
    for (int i = 0; i < history.count; i++)
        if (history.rides[i].from_trainer == history.from_trainer)
            add_up(&history, &history.rides[i]);
    return history;
}

void history_free(History *history)
{
    free(history->rides);
    *history = (History){0};
}

/* A first ride has nothing to beat. */
static void mark_bests(Profile profile, RideSummary *summary)
{
    History earlier = {0};
    read_rides(profile, &earlier);
    for (int peak = 0; peak < PEAK_COUNT; peak++) {
        double best_w = 0;
        for (int i = 0; i < earlier.count; i++)
            if (earlier.rides[i].from_trainer == summary->from_trainer &&
                compare_rides(&earlier.rides[i], summary))
                best_w = greater(best_w, earlier.rides[i].peaks_w[peak]);
        summary->bests[peak] = best_w > 0 && summary->peaks_w[peak] >= best_w + 0.5;
    }
    history_free(&earlier);
}

bool history_add(Profile profile, RideSummary *summary, Error *err)
{
    mark_bests(profile, summary);
    return history_put(profile, summary, err);
}

static bool path_of(Profile profile, const RideSummary *summary, char out[PATH_SIZE], Error *err)
{
    char name[64];
    text_format(name, sizeof name, "history/%" PRId64 "-%08" PRIx32 ".json", summary->start_unix_s,
                (uint32_t)random_hash(summary->fit_path));
    return profile_data_path(profile, out, name, err);
}

bool history_has(Profile profile, const RideSummary *summary)
{
    char path[PATH_SIZE];
    return path_of(profile, summary, path, NULL) && history_read(path, &(RideSummary){0});
}

bool history_put(Profile profile, const RideSummary *summary, Error *err)
{
    char folder[PATH_SIZE], path[PATH_SIZE];
    if (!path_of(profile, summary, path, err) ||
        !storage_make_folder(path_parent(folder, path), err))
        return false;
    json_t *json = summary_to_json(summary, true);
    json_object_set_new(json, "version", json_integer(HISTORY_VERSION));
    return stored_json_write(path, json, JSON_COMPACT | JSON_REAL_PRECISION(10), err);
}
