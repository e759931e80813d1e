#include "client/store/ghosts.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/base/text.h"
#include "common/course/variation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    GHOST_MAGIC = 0x474C4350 /* "PCLG" */,
    GHOST_VERSION = 1,
    GHOST_MAX_BYTES = 8 * 1024 * 1024
};

uint64_t ghost_key(const Course *course, int laps, bool from_trainer)
{
    return random_mix(course_fingerprint(course) + 2 * (uint64_t)laps + from_trainer);
}

static bool ghost_path(Profile profile, char out[PATH_SIZE], char folder[PATH_SIZE], uint64_t key)
{
    char name[32];
    return profile_data_path(profile, folder, "ghosts", NULL) &&
           path_join(out, folder, text_format(name, sizeof name, "%016" PRIx64 ".ghost", key),
                     NULL);
}

Ghost ghost_load(Profile profile, uint64_t key)
{
    char path[PATH_SIZE], folder[PATH_SIZE];
    Buffer file = {0};
    if (!ghost_path(profile, path, folder, key) ||
        !storage_read(path, GHOST_MAX_BYTES, &file, NULL))
        return (Ghost){0};
    Reader in = reader_over(file.data, file.size);
    bool is_whole = read_u32(&in) == GHOST_MAGIC && read_u8(&in) == GHOST_VERSION;
    Ghost ghost = {.time_s = read_f64(&in)};
    ghost.count = (int)(reader_remaining(&in) / sizeof(float));
    ghost.distances_m = memory_zeroed(ghost.count, sizeof(float));
    for (int i = 0; i < ghost.count; i++) {
        ghost.distances_m[i] = read_f32(&in);
        is_whole &= fabsf(ghost.distances_m[i]) <= COURSE_LENGTH_MAX_M;
    }
    buffer_free(&file);
    if (!is_whole || ghost.count < 2 || !(fabs(ghost.time_s - ghost.count) < 3))
        ghost_free(&ghost);
    return ghost;
}

void ghost_free(Ghost *ghost)
{
    free(ghost->distances_m);
    *ghost = (Ghost){0};
}

double ghost_offer(Profile profile, uint64_t key, const JournalContents *ride, int start_s,
                   double time_s)
{
    Ghost best = ghost_load(profile, key);
    double best_s = best.time_s;
    ghost_free(&best);
    if (best_s > 0 && time_s >= best_s)
        return 0;
    Buffer file = {0};
    write_u32(&file, GHOST_MAGIC);
    write_u8(&file, GHOST_VERSION);
    write_f64(&file, time_s);
    int next_s = start_s;
    for (int i = 0; i < ride->record_count; i++)
        if (ride->records[i].time_s == next_s) {
            write_f32(&file, (float)ride->records[i].distance_m);
            next_s++;
        }
    char path[PATH_SIZE], folder[PATH_SIZE];
    bool is_kept = next_s - start_s > time_s && ghost_path(profile, path, folder, key) &&
                   storage_make_folder(folder, NULL) &&
                   storage_write(path, file.data, file.size, NULL);
    buffer_free(&file);
    return is_kept ? best_s : 0;
}

/* The last second is only part of one. */
static double moment_s(const Ghost *ghost, int index)
{
    return index == ghost->count - 1 ? greater(ghost->time_s, index - 0.999) : index;
}

double ghost_distance_m(const Ghost *ghost, double time_s)
{
    int before = (int)clamp(time_s, 0, ghost->count - 2);
    double share = clamp((time_s - before) / (moment_s(ghost, before + 1) - before), 0, 1);
    return lerp(ghost->distances_m[before], ghost->distances_m[before + 1], share);
}

double ghost_time_s(const Ghost *ghost, double distance_m)
{
    int before = 0, after = ghost->count - 1;
    while (after - before > 1) {
        int middle = (before + after) / 2;
        *(ghost->distances_m[middle] < distance_m ? &before : &after) = middle;
    }
    double step_m = greater(ghost->distances_m[after] - ghost->distances_m[before], 0.001);
    return lerp(before, moment_s(ghost, after),
                clamp((distance_m - ghost->distances_m[before]) / step_m, 0, 1));
}
