#include "common/course/passings.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { WRITTEN_DISTANCES = 10000, READ_MOMENTS_MAX = 1000 };

static const double SPACING_SHARE_OF_AGE = 1.0 / 32;
static const double GUESSED_SPEED_MIN_MPS = 3; /* at a standstill, a guess would have no end */

void passings_free(Passings *passings)
{
    passings_forget_after(passings, -INFINITY);
    free(passings->moments);
    *passings = (Passings){0};
}

void passings_copy(Passings *copy, const Passings *passings)
{
    passings_forget_after(copy, -INFINITY);
    copy->moments = memory_reserve(copy->moments, &copy->capacity, passings->count, sizeof(Moment));
    for (; copy->count < passings->count; copy->count++) {
        Moment moment = passings->moments[copy->count];
        moment.distances_m =
            memory_copy(moment.distances_m, (moment.rider_count + 1) * sizeof(float));
        copy->moments[copy->count] = moment;
    }
}

void passings_forget_after(Passings *passings, double time_s)
{
    while (passings->count > 0 && passings->moments[passings->count - 1].time_s > time_s)
        free(passings->moments[--passings->count].distances_m);
}

double passings_spacing_s(double age_s)
{
    return SPACING_SHARE_OF_AGE * age_s;
}

/* Keeps the first and the last. */
static void thin(Passings *passings)
{
    Moment *moments = passings->moments;
    if (passings->count < 3)
        return;
    size_t kept = 1, last = passings->count - 1;
    for (size_t i = 1; i < last; i++) {
        double next_s = moments[i + 1].time_s;
        if (next_s - moments[kept - 1].time_s <= passings_spacing_s(moments[last].time_s - next_s))
            free(moments[i].distances_m);
        else
            moments[kept++] = moments[i];
    }
    moments[kept] = moments[last];
    passings->count = kept + 1;
}

float *passings_add(Passings *passings, double time_s, int rider_count)
{
    thin(passings);
    Moment *moments = passings->moments =
        memory_reserve(passings->moments, &passings->capacity, passings->count + 1, sizeof(Moment));
    size_t slot = passings->count++;
    for (; slot > 0 && moments[slot - 1].time_s > time_s; slot--)
        moments[slot] = moments[slot - 1];
    moments[slot] = (Moment){time_s, rider_count, memory_zeroed(rider_count + 1, sizeof(float))};
    for (int i = 0; i < rider_count; i++)
        moments[slot].distances_m[i] = NAN;
    return moments[slot].distances_m;
}

void passings_write(const Passings *passings, Buffer *out)
{
    if (passings->count == 0)
        return;
    size_t last = passings->count - 1;
    size_t stride = 1 + last * passings->moments[last].rider_count / WRITTEN_DISTANCES;
    for (size_t i = 0; i < last + stride; i += stride) {
        const Moment *moment = &passings->moments[i < last ? i : last];
        write_varint(out, (uint64_t)llround(1000 * moment->time_s));
        write_varint(out, moment->rider_count);
        for (int64_t rider = 0, before_dm = 0; rider < moment->rider_count; rider++) {
            int64_t distance_dm = llround(10.0 * moment->distances_m[rider]);
            write_zigzag(out, distance_dm - before_dm);
            before_dm = distance_dm;
        }
    }
}

static bool knows(const Passings *passings, double time_s)
{
    const double near_s = 0.5;
    for (size_t i = 0; i < passings->count; i++)
        if (fabs(passings->moments[i].time_s - time_s) < near_s)
            return true;
    return false;
}

void passings_read(Passings *passings, Reader *in)
{
    for (int read = 0; read < READ_MOMENTS_MAX && !in->failed && reader_remaining(in) > 0; read++) {
        double time_s = (double)read_varint(in) / 1000, distance_m = 0;
        uint64_t count = read_varint(in);
        in->failed |= count > reader_remaining(in);
        if (in->failed)
            return;
        float *distances_m =
            knows(passings, time_s) ? NULL : passings_add(passings, time_s, (int)count);
        for (uint64_t rider = 0; rider < count; rider++) {
            distance_m += (double)read_zigzag(in) / 10;
            if (distances_m)
                distances_m[rider] = (float)distance_m;
        }
    }
}

static double distance_at_m(const Moment *moment, int number)
{
    return number >= 1 && number <= moment->rider_count ? moment->distances_m[number - 1] : NAN;
}

double passings_time_s(const Passings *passings, Whereabouts rider, double point_m,
                       double speed_mps)
{
    double later_s = rider.time_s, later_m = rider.distance_m;
    if (point_m >= later_m)
        return later_s;
    /* From the newest, because most gaps are short. */
    for (size_t i = passings->count; i-- > 0;) {
        const Moment *moment = &passings->moments[i];
        double distance_m = distance_at_m(moment, rider.number);
        if (moment->time_s >= rider.time_s || isnan(distance_m))
            continue;
        if (distance_m <= point_m)
            return lerp(moment->time_s, later_s, (point_m - distance_m) / (later_m - distance_m));
        later_s = moment->time_s;
        later_m = distance_m;
    }
    return later_s - (later_m - point_m) / greater(speed_mps, GUESSED_SPEED_MIN_MPS);
}

double passings_gap_s(const Passings *passings, Whereabouts ahead, Whereabouts behind)
{
    return behind.time_s - passings_time_s(passings, ahead, behind.distance_m, behind.speed_mps);
}
