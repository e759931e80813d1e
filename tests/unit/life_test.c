/* Flocks, swarms and crowds as plain data. */
#include "client/life/crowd.h"
#include "client/life/swarm.h"
#include "tests/support/unit.h"

#define STEP_S (1.0F / 30)

enum { STEPS_A_SECOND = 30, SEEDS = 5 };

static void the_grid_finds_what_a_full_search_does_for_far_less(void **state)
{
    enum { COUNT = 1000, RANGE_M = 12 };
    static Boid boids[COUNT];
    static Flock flock;
    Random random = random_stream(1, 0);
    for (int i = 0; i < COUNT; i++) {
        double x = random_between(&random, -150, 150), y = random_between(&random, -150, 150);
        boids[i].position = vec(x, y, random_between(&random, 0, 10));
    }
    flock_build(&flock, boids, COUNT, RANGE_M);
    for (int i = 0; i < COUNT; i++) {
        int in_range = 0;
        for (int other = 0; other < COUNT; other++)
            in_range += other != i &&
                        glms_vec3_distance(boids[i].position, boids[other].position) < RANGE_M;
        assert_int_equal(flock_sense(&flock, i, boids[i].position).count, in_range);
    }
    assert_in_range(flock.comparisons, COUNT, 25000);
}

static void a_boid_turns_to_the_freer_side_of_an_obstacle(void **state)
{
    Obstacle tree = {vec(10, 1, 8), 2};
    assert_between(flock_avoid(vec(0, 0, 2), vec(5, 0, 0), &tree, 1, 15).y, -5, -3);
    assert_near(flock_avoid(vec(0, 0, 20), vec(5, 0, 0), &tree, 1, 15).y, 0, 0);
    assert_near(flock_avoid(vec(0, 0, 2), vec(-5, 0, 0), &tree, 1, 15).y, 0, 0);
}

/* A ridge to the east of home, and a lake to the west. */
static float hillside_m(const void *context, float x, float y)
{
    return *(const float *)context + 0.3F * x + 2 * sinf(y / 9);
}

static Swarm swarm_of(SpeciesId id, uint64_t seed)
{
    static const float dry_m = 3, wet_m = -3;
    const Species *species = species_of(id);
    return swarm_make(species,
                      &(Habitat){hillside_m, species->medium == LIVES_ON_WATER ? &wet_m : &dry_m,
                                 .hideout = vec(0, 70, 9)},
                      seed);
}

static double spread_m(const Swarm *swarm)
{
    double most_m = 0;
    for (int i = 0; i < swarm->count; i++)
        most_m = greater(most_m, glms_vec3_distance(swarm->boids[i].position, swarm->centre));
    return most_m;
}

static int count_in(const Swarm *swarm, AnimalState wanted)
{
    int count = 0;
    for (int i = 0; i < swarm->count; i++)
        count += swarm->animals[i].state == wanted;
    return count;
}

static void check_footing(const Swarm *swarm)
{
    for (const Boid *boid = swarm->boids; boid < swarm->boids + swarm->count; boid++) {
        float floor_m = hillside_m(swarm->habitat.context, boid->position.x, boid->position.y);
        if (swarm->species->medium == LIVES_IN_AIR)
            assert_between(boid->position.z, fmaxf(floor_m, 0) + 0.9, 200);
        else if (swarm->species->medium == LIVES_ON_LAND)
            assert_true(floor_m > 0 && fabsf(boid->position.z - floor_m) < 0.01F);
        else
            assert_true(floor_m < 0 && boid->position.z == 0);
    }
}

static void every_species_keeps_together_near_home_and_out_of_the_ground(void **state)
{
    for (SpeciesId id = 0; id < SPECIES_HAWK; id++)
        for (int seed = 1; seed <= SEEDS; seed++) {
            Swarm swarm = swarm_of(id, seed);
            const Species *species = swarm.species;
            double travelled_m = 0;
            for (int step = 0; step < 120 * STEPS_A_SECOND; step++) {
                swarm_step(&swarm, NULL, 0, STEP_S);
                check_footing(&swarm);
                travelled_m += glms_vec3_norm(swarm.boids[0].velocity) * STEP_S;
                assert_between(hypotf(swarm.centre.x, swarm.centre.y), 0, 2 * species->patch_m);
            }
            assert_between(spread_m(&swarm), 0, 2.5 * species->range_m);
            assert_between(travelled_m, 12 * species->speed_mps, 200 * species->speed_mps);
        }
}

static void starlings_escape_the_hawk_and_form_up_again(void **state)
{
    for (int seed = 1; seed <= SEEDS; seed++) {
        Swarm swarm = swarm_of(SPECIES_STARLING, seed);
        Hunter hawk = {.boid.position = vec(120, 0, 80), .rest_s = 10};
        int most_escaping = 0;
        float nearest_hideout_m = INFINITY;
        for (int step = 0; step < 120 * STEPS_A_SECOND && hawk.strikes == 0; step++) {
            hunter_step(&hawk, &swarm, vec(120, 0, 40), STEP_S);
            swarm_step(&swarm, &hawk.boid.position, 1, STEP_S);
            check_footing(&swarm);
            if (hawk.rest_s > 0 && hawk.strikes == 0)
                assert_int_equal(count_in(&swarm, ANIMAL_ESCAPING), 0);
            most_escaping = (int)greater(most_escaping, count_in(&swarm, ANIMAL_ESCAPING));
            nearest_hideout_m = fminf(
                nearest_hideout_m, glms_vec3_distance(hawk.boid.position, swarm.habitat.hideout));
        }
        assert_int_equal(hawk.strikes, 1);
        assert_near(hawk.rest_s, HUNTER_REST_S, 0);
        assert_between(nearest_hideout_m, HIDEOUT_RADIUS_M - 0.01, 1000);
        assert_between(most_escaping, swarm.count / 2.0, swarm.count);

        for (int step = 0; step < 25 * STEPS_A_SECOND; step++) {
            hunter_step(&hawk, &swarm, vec(120, 0, 40), STEP_S);
            swarm_step(&swarm, &hawk.boid.position, 1, STEP_S);
        }
        assert_int_equal(count_in(&swarm, ANIMAL_ESCAPING), 0);
        assert_between(spread_m(&swarm), 1, 1.5 * swarm.species->range_m);
    }
}

static void a_passing_rider_startles_the_sheep(void **state)
{
    Swarm swarm = swarm_of(SPECIES_SHEEP, 1);
    vec3s rider = vec_step(swarm.centre, vec(0, -1, 0), 5);
    for (int step = 0; step < 4 * STEPS_A_SECOND; step++)
        swarm_step(&swarm, &rider, 1, STEP_S);
    assert_between(glms_vec3_distance(swarm.centre, rider), 10, 40);
}

static const ViewingArea FINISH = {-60, 20, 1.2F, 9, {{{{-20, 7, 3}}, 1.6F}}, 1, 60, true, true};
static const vec3s FAR_AWAY = {{-900, -3, 0}};

static int count_with(const Crowd *crowd, Attention attention)
{
    int count = 0;
    for (int i = 0; i < CROWD_MAX; i++)
        count += crowd->people[i].attention == attention;
    return count;
}

static void check_manners(const Crowd *crowd)
{
    for (int i = 0; i < CROWD_MAX; i++) {
        if (crowd->people[i].attention == ATTENTION_GONE)
            continue;
        vec3s place = crowd->boids[i].position;
        assert_between(place.y, i == 0 ? 0.1 : FINISH.barrier_m, FINISH.depth_m);
        assert_between(hypotf(place.x + 20, place.y - 7), 1.6, 1000);
        for (int other = 0; other < i; other++)
            assert_between(glms_vec3_distance(place, crowd->boids[other].position),
                           PERSONAL_SPACE_M - 1e-4, 1e4);
    }
}

static void live(Crowd *crowd, double share, vec3s rider, int seconds)
{
    for (int step = 0; step < seconds * 10; step++) {
        crowd_step(crowd, share, rider, 0.1F);
        check_manners(crowd);
    }
}

static void people_come_reach_the_barrier_and_leave_without_crowding_or_straying(void **state)
{
    for (int seed = 1; seed <= 3; seed++) {
        Crowd crowd = crowd_make(&FINISH, 0, seed);
        assert_int_equal(count_with(&crowd, ATTENTION_NORMAL), 1);
        live(&crowd, 1, FAR_AWAY, 240);
        assert_in_range(count_with(&crowd, ATTENTION_NORMAL), 55, 60);
        assert_in_range(crowd.arrivals, 50, 200);
        live(&crowd, 0, FAR_AWAY, 200);
        assert_int_equal(count_with(&crowd, ATTENTION_NORMAL), 1);
    }
}

static void people_turn_and_then_cheer_and_the_soigneur_steps_out(void **state)
{
    Crowd crowd = crowd_make(&FINISH, 1, 1);
    live(&crowd, 1, vec(-90, -3, 0), 2);
    assert_in_range(count_with(&crowd, ATTENTION_NOTICING), 1, 40);
    assert_int_equal(count_with(&crowd, ATTENTION_ENGAGED), 0);
    assert_between(crowd.boids[0].position.y, FINISH.barrier_m, FINISH.depth_m);

    vec3s rider = vec(-12, -3, 0);
    live(&crowd, 1, rider, 6);
    assert_in_range(count_with(&crowd, ATTENTION_ENGAGED), 25, 60);
    assert_between(crowd.boids[0].position.y, 0.1, 0.6);
    assert_between(
        glms_vec3_dot(crowd.people[0].facing, flock_towards(crowd.boids[0].position, rider)), 0.95,
        1.01);
}

static void a_crowd_gathers_before_the_gun_and_goes_after_the_finish(void **state)
{
    assert_between(crowd_schedule(-600, 0), 0.1, 0.4);
    assert_near(crowd_schedule(0, 0), 1, 0);
    assert_near(crowd_schedule(3000, 20), 1, 0);
    assert_near(crowd_schedule(3000, 300), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grid_finds_what_a_full_search_does_for_far_less),
        cmocka_unit_test(a_boid_turns_to_the_freer_side_of_an_obstacle),
        cmocka_unit_test(every_species_keeps_together_near_home_and_out_of_the_ground),
        cmocka_unit_test(starlings_escape_the_hawk_and_form_up_again),
        cmocka_unit_test(a_passing_rider_startles_the_sheep),
        cmocka_unit_test(people_come_reach_the_barrier_and_leave_without_crowding_or_straying),
        cmocka_unit_test(people_turn_and_then_cheer_and_the_soigneur_steps_out),
        cmocka_unit_test(a_crowd_gathers_before_the_gun_and_goes_after_the_finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
