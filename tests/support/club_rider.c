#include "tests/support/club_rider.h"

#include "common/base/maths.h"
#include "common/base/random.h"
#include "server/sim/physics.h"
#include "tests/support/racing.h"
#include "tests/support/statistics.h"

enum { BOTS = 20, PERSON = BOTS + 1, SIGHTS_KEPT = 4, WHEELS_WATCHED = 3, NOISE_STREAM = 1 << 20 };
enum { JUMP_W = 150, JUMP_S = 2, JUMPS_APART_S = 15, STRAIGHT_M = 60 };

static const double NOISE = 0.08, WATCHED_M = 20, WITH_THE_BUNCH_S = 5;
static const double AT_EASE_M = 3, MOVING_UP_S = 25;
static const double WHEEL_M = 1, SPRINT_S = 22, DIGS_FOR_S = 25, SOFTEST = 0.3;

typedef struct {
    RiderView own;
    double grade, gap_m; /* to the next rider up the road */
    double pace_mps;     /* of the nearest few of those */
    double astern_m;     /* of the middle of the field */
} Sight;

static double median_bot_m(const Race *race)
{
    double distances_m[BOTS];
    for (int i = 0; i < BOTS; i++)
        distances_m[i] = race_rider(race, (RiderNumber)(i + 1)).distance_m;
    return quantile(distances_m, BOTS, 0.5);
}

static Sight look(const Race *race)
{
    RiderView own = race_rider(race, PERSON);
    Sight sight = {own, course_at(race_options(race)->course, own.distance_m).grade,
                   gap_ahead_m(race, PERSON), own.speed_mps, median_bot_m(race) - own.distance_m};
    double from_m = own.distance_m, total_mps = 0;
    for (int count = 1; count <= WHEELS_WATCHED; count++) {
        RiderView next = {.distance_m = own.distance_m + greater(sight.gap_m, 0) + WATCHED_M};
        for (int number = 1; number <= BOTS; number++) {
            RiderView other = race_rider(race, (RiderNumber)number);
            next = other.distance_m > from_m && other.distance_m < next.distance_m ? other : next;
        }
        if (!next.bot)
            break;
        from_m = next.distance_m;
        total_mps += next.speed_mps;
        sight.pace_mps = total_mps / count;
    }
    return sight;
}

/* What the wheel ahead seems to take: its speed, the gap closed before they look again, and
 * a way back to the middle of the field. */
static double sitting_in_w(const Race *race, const Sight *sight, Attention attention)
{
    const Entrant *body = race_entrant(race, PERSON);
    Resistance load = {body->mass_kg + body->bike_mass_kg,
                       body->drag_area_m2 * sight->own.drag_factor,
                       race_options(race)->air.density_kgm3, sight->own.headwind_mps,
                       physics_weight_share(sight->grade, 0.004)};
    double within_s = attention.adjusts_s + attention.sees_late_s + 1;
    double closing_mps = greater((sight->gap_m - WHEEL_M) / (within_s + 3),
                                 (sight->astern_m - AT_EASE_M) / MOVING_UP_S);
    closing_mps = isinf(sight->gap_m) ? -0.5 : clamp(closing_mps, 0, 1.5);
    double wanted_mps2 = (sight->pace_mps + closing_mps - sight->own.speed_mps) / within_s;
    return physics_power_w(&load, greater(sight->own.speed_mps, 3), wanted_mps2);
}

/* The wheel from which they could jump now, or 0. */
static RiderNumber find_wheel_to_leave(const Race *race)
{
    const Course *course = race_options(race)->course;
    RiderView own = race_rider(race, PERSON);
    for (int ahead_m = 0; ahead_m <= STRAIGHT_M; ahead_m += 10)
        if (fabsf(course_at(course, own.distance_m + ahead_m).curvature_per_m) > 1.0 / STRAIGHT_M)
            return 0;
    double edge_m = course_at(course, own.distance_m).width_m / 2 - 1.2;
    bool is_open[] = {own.offset_m > -edge_m, own.offset_m < edge_m};
    RiderNumber wheel = 0;
    for (int number = 1; number <= BOTS; number++) {
        RiderView other = race_rider(race, (RiderNumber)number);
        double ahead_m = other.distance_m - own.distance_m,
               across_m = other.offset_m - own.offset_m;
        if (fabs(across_m) < 0.3 && ahead_m > 0 && ahead_m < 3)
            wheel = (RiderNumber)number;
        else if (fabs(across_m) >= 0.3 && fabs(across_m) < 1.5 && ahead_m > -3 && ahead_m < 8)
            is_open[across_m > 0] = false;
    }
    return (is_open[0] || is_open[1]) && own.reserve > 0.5 && own.power_w > 100 ? wheel : 0;
}

static void try_a_jump(Race *race, ClubRace *outcome)
{
    RiderNumber wheel = find_wheel_to_leave(race);
    if (!wheel)
        return;
    pedal_at(race, PERSON, (int)race_rider(race, PERSON).power_w + JUMP_W);
    ride_for_s(race, JUMP_S);
    RiderView own = race_rider(race, PERSON), other = race_rider(race, wheel);
    outcome->jumps++;
    outcome->moves_up +=
        fabsf(own.offset_m - other.offset_m) >= 0.6 && own.speed_mps > other.speed_mps;
}

static void judge(const Race *race, ClubRace *outcome)
{
    double times_s[BOTS], bots_wkg = 0;
    for (int i = 0; i < BOTS; i++) {
        Result bot = result_of(race, (RiderNumber)(i + 1));
        times_s[i] = bot.time_s;
        bots_wkg += bot.avg_power_w / race_entrant(race, bot.rider)->mass_kg / BOTS;
    }
    Result own = result_of(race, PERSON);
    outcome->behind_s = own.position ? own.time_s - quantile(times_s, BOTS, 0.5) : INFINITY;
    outcome->wkg_ratio = own.avg_power_w / race_entrant(race, PERSON)->mass_kg / bots_wkg;
    outcome->place = own.position ? own.position : PERSON;
}

ClubRace club_rider_race(const Course *course, Attention attention, uint64_t seed)
{
    Race *race = pen_create(course, 0, seed);
    join_bots(race, BOTS, 3.2);
    join_person(race, 0);
    tell(race, INPUT_GUN, 0);
    const Entrant *body = race_entrant(race, PERSON);
    double finish_m = race_options(race)->laps * course->length_m, chosen_w = 0;
    Random random = random_stream(seed, NOISE_STREAM);
    Sight sights[SIGHTS_KEPT];
    ClubRace outcome = {0};
    for (int second = 0; !race_has_outcome(race, PERSON); second++) {
        if (attention.jumps && second % JUMPS_APART_S == JUMPS_APART_S - 1)
            try_a_jump(race, &outcome);
        RiderView own = (sights[second % SIGHTS_KEPT] = look(race)).own;
        double left_m = finish_m - own.distance_m, left_j = own.reserve * body->reserve_j;
        if (left_m > 1000)
            outcome.is_there_at_1_km =
                median_bot_m(race) - own.distance_m < WITH_THE_BUNCH_S * own.speed_mps;
        if (attention.steady_share > 0)
            chosen_w = attention.steady_share * body->ftp_w;
        else if (left_m < SPRINT_S * own.speed_mps)
            chosen_w = body->ftp_w + left_j / (left_m / own.speed_mps + 1);
        else if (second < attention.adjusts_s + attention.sees_late_s + 3)
            chosen_w = 1.3 * body->ftp_w;
        else if (second % attention.adjusts_s == 0)
            chosen_w =
                clamp(sitting_in_w(race, &sights[(second - attention.sees_late_s) % SIGHTS_KEPT],
                                   attention),
                      SOFTEST * body->ftp_w, body->ftp_w + left_j / DIGS_FOR_S);
        double wobble = NOISE * 2.45 * (random_unit(&random) - random_unit(&random));
        pedal_at(race, PERSON, (int)lesser(chosen_w * (1 + wobble), body->sprint_w));
        ride_for_s(race, 1);
    }
    ride_to_the_end(race);
    judge(race, &outcome);
    race_destroy(race);
    return outcome;
}
