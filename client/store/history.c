#include "client/store/history.h"

#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"

#include <dirent.h>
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

static void read_rides(Profile profile, History *history)
{
    char folder[PATH_SIZE], path[PATH_SIZE];
    DIR *listing = profile_data_path(profile, folder, "history", NULL) ? opendir(folder) : NULL;
    size_t capacity = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *ending = strrchr(entry->d_name, '.');
        bool is_ours =
            ending && strcmp(ending, ".json") == 0 && path_join(path, folder, entry->d_name, NULL);
        json_t *json = is_ours ? json_load_file(path, 0, NULL) : NULL;
        if (json_integer_value(json_object_get(json, "version")) == HISTORY_VERSION) {
            history->rides =
                memory_reserve(history->rides, &capacity, history->count + 1, sizeof(RideSummary));
            summary_from_json(json, &history->rides[history->count++]);
        }
        json_decref(json);
    }
    if (listing)
        closedir(listing);
    if (history->count > 1)
        qsort(history->rides, history->count, sizeof(RideSummary), compare_rides);
}

/* By the rider's own calendar. */
static int64_t monday_unix_s(int weeks_ago)
{
    struct tm day = {0};
    localtime_r(&(time_t){clock_unix_ms() / 1000}, &day);
    return mktime(&(struct tm){.tm_year = day.tm_year,
                               .tm_mon = day.tm_mon,
                               .tm_mday = day.tm_mday - (day.tm_wday + 6) % 7 - 7 * weeks_ago,
                               .tm_isdst = -1});
}

static void add_up(History *history, const RideSummary *ride)
{
    bool is_recent = 1000 * ride->start_unix_s > clock_unix_ms() - RECENT_DAYS * MS_PER_DAY;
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
    char folder[PATH_SIZE], path[PATH_SIZE], name[64];
    mark_bests(profile, summary);
    text_format(name, sizeof name, "%" PRId64 "-%08" PRIx32 ".json", summary->start_unix_s,
                (uint32_t)random_hash(summary->fit_path));
    json_t *json = summary_to_json(summary, true);
    json_object_set_new(json, "version", json_integer(HISTORY_VERSION));
    char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(10));
    json_decref(json);
    bool ok = text && profile_data_path(profile, folder, "history", err) &&
              folder_make(folder, err) && path_join(path, folder, name, err) &&
              file_replace(path, text, strlen(text), 0600, err);
    free(text);
    return ok;
}
