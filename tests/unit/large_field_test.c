/* Fields that one grid cannot hold. */
#include "tests/support/large_field.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/events.h"
#include "server/club/rating.h"
#include "server/club/start_list.h"
#include "server/club/waves.h"
#include "tests/support/nights.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdlib.h>

static const RoadPlan TINY_LOOP = {100, .width_m = 2.5, .loop = true}; /* a grid of 37 */

static Starter *starters(int count, bool in_categories)
{
    Starter *list = memory_zeroed(count, sizeof *list);
    for (int i = 0; i < count; i++) {
        list[i].entry.rating = 400 + i * 37 % 800;
        list[i].gate.category = in_categories ? 1 + i % CATEGORY_COUNT : 0;
    }
    return list;
}

static int latest_start_s(const Starter *list, int count)
{
    int latest_s = 0;
    for (int i = 0; i < count; i++)
        latest_s = list[i].gate.start_s > latest_s ? list[i].gate.start_s : latest_s;
    return latest_s;
}

static void waves_are_short_and_even_and_keep_pens_and_teams_together(void **state)
{
    enum { COUNT = EVENT_PEOPLE_MAX, TEAM = 5, WAVES_MAX = 100 };
    Course *road = plain_road((RoadPlan){10000});
    Starter *list = starters(COUNT, true);
    for (int i = 0; i < COUNT / 2; i++)
        list[i].team.number = (TeamNumber)(1 + i / (TEAM * CATEGORY_COUNT));

    assert_true(waves_plan(list, COUNT, &(Setup){.categories = true}, road, 1500));

    int sizes[WAVES_MAX] = {0}, categories[WAVES_MAX] = {0};
    int waves = 1 + latest_start_s(list, COUNT) / PEN_INTERVAL_S;
    assert_in_range(waves, 50, 56);
    for (int i = 0; i < COUNT; i++) {
        int wave = list[i].gate.start_s / PEN_INTERVAL_S, mate = i + CATEGORY_COUNT;
        assert_true(sizes[wave]++ == 0 || categories[wave] == list[i].gate.category);
        categories[wave] = list[i].gate.category;
        if (list[i].team.number && list[mate].team.number == list[i].team.number)
            assert_int_equal(list[mate].gate.start_s, list[i].gate.start_s);
        if (!list[i].team.number && mate < COUNT && list[mate].entry.rating < list[i].entry.rating)
            assert_true(list[mate].gate.start_s >= list[i].gate.start_s);
    }
    for (int wave = 0; wave < waves; wave++) {
        assert_in_range(sizes[wave], 350, WAVE_ROWS * race_grid_columns(road));
        assert_true(wave == 0 || categories[wave] >= categories[wave - 1]);
    }
    free(list);
    course_destroy(road);
}

/* The last start, or -1 with no waves. */
static int plan(RoadPlan road, Setup setup, int count, double ride_s)
{
    Course *course = plain_road(road);
    Starter *list = starters(count, false);
    bool has_waves = waves_plan(list, count, &setup, course, ride_s);
    int latest_s = latest_start_s(list, count);
    assert_true(has_waves || latest_s == 0);
    free(list);
    course_destroy(course);
    return has_waves ? latest_s : -1;
}

static void there_are_waves_only_where_they_are_needed_and_can_work(void **state)
{
    RoadPlan road = {10000};
    assert_int_equal(plan(road, (Setup){.bots = 500}, 4500, 1500), -1);
    assert_int_equal(plan(road, (Setup){0}, 4001, 1500), 10 * PEN_INTERVAL_S);
    assert_int_equal(plan(road, (Setup){.format = FORMAT_POINTS}, 4001, 1500), 10 * PEN_INTERVAL_S);
    assert_int_equal(plan(road, (Setup){.minutes = 20}, 5000, 1500), -1);
    assert_int_equal(plan(road, (Setup){.format = FORMAT_ELIMINATION}, 5000, 1500), -1);
    assert_int_equal(plan(road, (Setup){.format = FORMAT_GROUP_RIDE}, 5000, 1500), -1);
    assert_int_equal(plan(TINY_LOOP, (Setup){0}, 37, 280), -1);
    assert_int_equal(plan(TINY_LOOP, (Setup){0}, 38, 280), 2 * 300); /* one wave at a time */
    assert_int_equal(plan(TINY_LOOP, (Setup){0}, EVENT_PEOPLE_MAX, 280), -1);
}

static void each_wave_has_its_own_clock_and_cut_off(void **state)
{
    Course *road = plain_road((RoadPlan){500});
    Race *race = night_create(road, (Setup){.cutoff_s = 80});
    RiderNumber first = night_person(race, 250, (Gate){0});
    RiderNumber second = night_person(race, 250, (Gate){120});
    tell(race, INPUT_GUN, 0);
    ride_for_s(race, 10);
    RiderNumber late = night_person(race, 250, (Gate){240});
    assert_near(race_rider(race, second).wait_s, 110, 0.1);
    assert_int_equal(race_rider(race, first).position, 0);
    ride_to_the_end(race);
    assert_between(result_of(race, first).time_s, 40, 80);
    assert_near(result_of(race, second).time_s, result_of(race, first).time_s, 0.05);
    assert_near(result_of(race, late).time_s, result_of(race, first).time_s, 0.05);
    assert_false(result_of(race, late).late);
    race_destroy(race);
    course_destroy(road);
}

static void any_format_is_ridden_by_more_than_its_loop_holds(void **state)
{
    enum { COUNT = 60 };
    Course *loop = plain_road(TINY_LOOP);
    for (int format = 0; format < FORMAT_COUNT; format++) {
        Race *race = night_create(loop, (Setup){.laps = 4, .format = format});
        for (int i = 0; i < COUNT; i++)
            if (i < 5)
                night_bot(race, 3, (Gate){0});
            else
                night_person(race, 150 + 3 * i, (Gate){0});
        tell(race, INPUT_GUN, 0);
        for (int rider = 1; rider <= COUNT; rider++)
            assert_near(race_rider(race, rider).distance_m, 0, 0.01);
        ride_for_s(race, 10);
        for (int rider = 1; rider <= COUNT; rider++) {
            assert_near(race_rider(race, rider).drag_factor, 1, 0);
            assert_false(race_rider(race, rider).flags & RIDER_OFF_ROAD);
        }
        ride_to_the_end(race);
        for (int i = 0; i < COUNT; i++)
            assert_int_equal(race_outcome(race, i).status, RESULT_FINISHED);
        race_destroy(race);
    }
    course_destroy(loop);
}

static void ride_until(LargeField *field, int time_s)
{
    Race *race = field->opened.race;
    while (race_phase(race) == PHASE_RACING && race_tick(race) < (uint32_t)time_s * TICK_HZ)
        ride_for_s(race, 1);
    large_field_run_club(field);
}

static int start_of(LargeField *field, RiderNumber rider)
{
    assert_int_not_equal(rider, 0);
    return race_entrant(field->opened.race, rider)->gate.start_s;
}

static void riders_may_come_after_the_gun_until_the_last_wave_has_gone(void **state)
{
    enum { COUNT = 50, STRONGEST = 27, WEAKEST = 0, STRANGER = COUNT, TOO_LATE = COUNT + 1 };
    Course *loop = plain_road(TINY_LOOP);
    LargeField *field = large_field_create(loop, (Setup){.laps = 1}, COUNT + 2);
    for (int member = 0; member < COUNT; member++)
        if (member == STRONGEST || member == WEAKEST)
            large_field_add_entry(field, member);
        else
            large_field_enter(field, member);
    large_field_fire_gun(field);
    ride_until(field, 10);
    assert_int_equal(start_of(field, large_field_enter(field, WEAKEST)), 120);
    assert_int_equal(start_of(field, large_field_enter(field, STRONGEST)) % 60, 0);
    assert_true(race_rider(field->opened.race, COUNT).wait_s >= 50);
    ride_until(field, 70);
    assert_int_equal(start_of(field, large_field_enter(field, STRANGER)), 120);
    ride_until(field, 125);
    assert_int_equal(large_field_enter(field, TOO_LATE), 0);

    ride_until(field, 600);
    assert_true(large_field_is_stored(field));
    Arena arena = {0};
    const Wire__Results *all = large_field_read(&arena, &field->members[STRANGER].news)->results;
    assert_int_equal(all->n_results, COUNT + 1);
    for (size_t i = 0; i < all->n_results; i++) {
        assert_between(all->results[i]->time_s, 10, 30);
        assert_false(all->results[i]->late);
    }
    arena_free(&arena);
    large_field_destroy(field);
    course_destroy(loop);
}

/* Enters, and checks that the reply has the whole race, with no watts but their own. */
static void check_entry(LargeField *field, int member)
{
    Arena arena = {0};
    RiderNumber you = large_field_enter(field, member);
    LiveView live = club_view_event(field->club, field->event.id);
    const Wire__Reply *reply = large_field_read(&arena, &field->members[member].answer);
    const Wire__Entry *entry = reply->entry;
    assert_int_not_equal(reply->id, 0);
    assert_int_equal(entry->you, member + 1);
    assert_int_equal(entry->event->entrants, live.seat_count);
    assert_near(entry->course->length_m, live.course->length_m, 0);
    assert_int_equal(entry->n_riders, live.seat_count);
    for (int i = 0; i < live.seat_count; i++) {
        assert_int_equal(entry->riders[i]->number, i + 1);
        assert_string_equal(entry->riders[i]->name, live.seats[i].name);
    }
    assert_int_equal(entry->n_outcomes, live.outcome_count);
    for (int i = 0; i < live.outcome_count; i++) {
        assert_int_equal(entry->outcomes[i]->rider, live.outcomes[i].result.rider);
        assert_int_equal(entry->outcomes[i]->avg_power_w > 0, entry->outcomes[i]->rider == you);
    }
    arena_free(&arena);
}

static void a_shared_entry_lists_everybody_as_they_are_now(void **state)
{
    enum { COUNT = 600 };
    Course *road = plain_road((RoadPlan){100});
    LargeField *field = large_field_create(road, (Setup){0}, COUNT);
    for (int member = 0; member < COUNT; member++)
        check_entry(field, member);
    assert_ptr_equal(field->members[COUNT - 1].answer.bulk.bytes,
                     field->members[COUNT - 2].answer.bulk.bytes);
    Account renamed = field->members[3].account;
    text_copy(renamed.name, sizeof renamed.name, "Another name");
    races_rename(field->club->races, &renamed);
    check_entry(field, 7);

    large_field_fire_gun(field);
    for (int time_s = 1; !race_has_outcome(field->opened.race, 2); time_s++)
        ride_until(field, time_s);
    check_entry(field, 1);
    check_entry(field, COUNT - 1);
    large_field_destroy(field);
    course_destroy(road);
}

static void a_long_time_trial_starts_several_at_once_in_order_of_rating(void **state)
{
    enum { COUNT = 60, INTERVAL_S = 600 }; /* 25 starts fit */
    Course *road = plain_road((RoadPlan){1000});
    Setup setup = {.format = FORMAT_TIME_TRIAL, .interval_s = INTERVAL_S};
    LargeField *field = large_field_create(road, setup, COUNT);
    for (int member = 0; member < COUNT; member++)
        large_field_add_entry(field, member);
    int count, sizes[COUNT] = {0};
    Starter *list = start_list(field->store, &field->event, road, &count, NULL);
    assert_int_equal(count, COUNT);
    for (const Starter *one = list; one < list + count; one++) {
        assert_in_range(++sizes[one->gate.start_s / INTERVAL_S], 1, 3);
        for (const Starter *other = list; other < list + count; other++)
            assert_true(other->entry.rating >= one->entry.rating ||
                        other->gate.start_s <= one->gate.start_s);
    }
    free(list);
    large_field_destroy(field);
    course_destroy(road);
}

static void ratings_move_as_if_each_pair_had_played(void **state)
{
    enum { COUNT = 300 };
    ResultRow *rows = memory_zeroed(COUNT, sizeof *rows);
    for (int i = 0; i < COUNT; i++)
        rows[i] = (ResultRow){{.status = RESULT_FINISHED,
                               .from_trainer = true,
                               .category = i % 2,
                               .position = i % 11 ? 1 + i / 3 : 0},
                              .rating = 500 + i * 7 % 60 * 10};
    rating_weigh(&(Event){.state = EVENT_FINISHED, .time_scale = 1}, rows, COUNT);
    for (int i = 0; i < COUNT; i++) {
        double surprise = 0;
        for (int j = i % 2; j < COUNT; j += 2) {
            int own = rows[i].result.position, other = rows[j].result.position;
            surprise += own == other ? 0.5 : own && (!other || own < other);
            surprise -= 1 / (1 + pow(10, (rows[j].rating - rows[i].rating) / 200.0));
        }
        assert_near(rows[i].rating_change, 40 * surprise / (COUNT / 2.0 - 1), 0.5001);
    }
    free(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waves_are_short_and_even_and_keep_pens_and_teams_together),
        cmocka_unit_test(there_are_waves_only_where_they_are_needed_and_can_work),
        cmocka_unit_test(each_wave_has_its_own_clock_and_cut_off),
        cmocka_unit_test(any_format_is_ridden_by_more_than_its_loop_holds),
        cmocka_unit_test(riders_may_come_after_the_gun_until_the_last_wave_has_gone),
        cmocka_unit_test(a_shared_entry_lists_everybody_as_they_are_now),
        cmocka_unit_test(a_long_time_trial_starts_several_at_once_in_order_of_rating),
        cmocka_unit_test(ratings_move_as_if_each_pair_had_played),
    };
    return cmocka_run_group_tests_name("large_field", tests, NULL, NULL);
}
