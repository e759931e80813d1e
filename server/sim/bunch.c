/* The grid, and the order of work in a tick: roadside, neighbours, shelter, lines, motion. */
#include "server/sim/bunch.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/sim/contact.h"
#include "server/sim/draft.h"
#include "server/sim/roadside.h"
#include "server/sim/steering.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DRAFT_PERIOD = TICK_HZ / 5, STEERING_PERIOD = TICK_HZ / 2 };

static const double GRID_ROW_M = 2.4, GRID_COLUMN_M = 0.8;
static const double GRID_SHARE_OF_LAP = 0.9;
/* The grid leaves the passing lanes clear, for those who come up from the back. */
static const double GRID_VERGE_M = 1.1;
static const double BRAKING_FOR_RIDER_MPS2 = 8;
static const double BRAKING_MPS2 = 4;
static const double EASING_MPS2 = 1.5;
static const double SMOOTHING_S = 0.5;
/* Rider.owed_m is paid off by these shares of a tick's travel. Among other riders it is slow enough
 * that nobody has to brake. */
static const double PAYING_SHARE = 0.05, PAYING_ALONE_SHARE = 0.5, PAID_ALONE_SHARE = 10;
/* With open road ahead it is faster: the distance owed, up to the next wheel, in this time. */
static const double MAKING_UP_S = 1, MAKING_UP_CLEAR_M = 2, MAKING_UP_SHARE = 0.5;

int bunch_grid_columns(const Course *course)
{
    double width_m = FAR_M;
    for (int i = 0; i < course->sample_count; i++)
        width_m = lesser(width_m, course->samples[i].width_m);
    return 1 + (int)(greater(width_m - 2 * GRID_VERGE_M, 0) / GRID_COLUMN_M);
}

int bunch_grid_size(const Course *course)
{
    if (!course->loop)
        return RACE_RIDERS_MAX;
    int rows = (int)(GRID_SHARE_OF_LAP * course->length_m / GRID_ROW_M);
    return (int)lesser((double)rows * bunch_grid_columns(course), RACE_RIDERS_MAX);
}

Bunch *bunch_create(const Course *course, const Air *air, int capacity)
{
    Bunch *bunch = memory_zeroed(1, sizeof(Bunch));
    bunch->road = road_build(course, air);
    bunch->capacity = clamp_int(capacity, 1, RACE_RIDERS_MAX);
    bunch->riders = memory_zeroed(bunch->capacity, sizeof(Rider));
    bunch->parties = memory_zeroed(bunch->capacity, sizeof(Party));
    bunch->neighbours = neighbours_create(&bunch->road, bunch->capacity);
    for (int pen = 0; pen <= CATEGORY_COUNT; pen++)
        bunch->pens[pen].order = memory_zeroed(bunch->capacity, sizeof(int));
    bunch->grid_columns = bunch_grid_columns(course);
    return bunch;
}

void bunch_destroy(Bunch *bunch)
{
    if (!bunch)
        return;
    road_free(&bunch->road);
    neighbours_free(&bunch->neighbours);
    for (int pen = 0; pen <= CATEGORY_COUNT; pen++)
        free(bunch->pens[pen].order);
    for (Party *party = bunch->parties; party < bunch->parties + bunch->party_count; party++) {
        free(party->members);
        free(party->standings.order);
        neighbours_free(&party->neighbours);
    }
    free(bunch->parties);
    free(bunch->riders);
    free(bunch);
}

/* Each row fills from the middle outwards. */
static double grid_offset_m(int column, int columns)
{
    int from_middle = column % 2 ? (column + 1) / 2 : -column / 2;
    return (from_middle - (columns % 2 ? 0 : 0.5)) * GRID_COLUMN_M;
}

static double within_lap_m(const Road *road, double distance_m)
{
    return road->loop ? distance_m - road->lap_m * floor(distance_m / road->lap_m) : distance_m;
}

void bunch_place(Bunch *bunch, int index, double distance_m, double speed_mps)
{
    const Road *road = &bunch->road;
    Rider *rider = &bunch->riders[index];
    rider->distance_m = distance_m;
    rider->lap_m = within_lap_m(road, distance_m);
    rider->stretch = road_at(road, rider->lap_m);
    rider->speed_mps = speed_mps;
}

void bunch_place_across(Bunch *bunch, int index, double offset_m)
{
    Rider *rider = &bunch->riders[index];
    rider->offset_m = rider->target_m = rider->lane_m =
        clamp(offset_m, -rider->stretch->edge_m, rider->stretch->edge_m);
}

static void stand_on_grid(Bunch *bunch, int index, int slot)
{
    Rider *rider = &bunch->riders[index];
    int row = slot / bunch->grid_columns;
    bunch_place(bunch, index, -row * GRID_ROW_M, 0);
    rider->offset_m = rider->target_m = rider->lane_m =
        grid_offset_m(slot % bunch->grid_columns, bunch->grid_columns);
}

static void enter_standings(Bunch *bunch, int index, int category)
{
    RunningOrder *standings = bunch->party_count > 0
                                  ? &bunch->parties[bunch->riders[index].party].standings
                                  : &bunch->pens[category];
    bunch->riders[index].racing = true;
    bunch->riders[index].standing = standings->count;
    standings->order[standings->count++] = index;
}

Rider *bunch_add(Bunch *bunch, const Physique *physique)
{
    assert(bunch->count < bunch->capacity);
    int index = bunch->count++;
    bunch->riders[index] = (Rider){
        .mass_kg = physique->mass_kg,
        .drag_area_m2 = physique->drag_area_m2,
        .reserve = {physique->critical_w, physique->reserve_j, physique->reserve_j},
        .controls = {.brake_to_mps = SPEED_MAX_MPS, .line.spread_m = FAR_M, .sets_pace = true},
        .drafts = !physique->feels_no_shelter,
        .drag_factor = 1,
        .shelterer = -1,
        .room = ROOM_UNLIMITED,
        .group = {.size = 1,
                  .pacer = index,
                  .next_gap_m = FAR_M,
                  .chase_m = FAR_M,
                  .lead_m = FAR_M,
                  .attacker = -1},
        .present = true,
        .solid = true,
    };
    stand_on_grid(bunch, index, index);
    if (bunch->party_count == 0)
        enter_standings(bunch, index, 0);
    return &bunch->riders[index];
}

void bunch_hold(Bunch *bunch, int index, int slot)
{
    Rider *rider = &bunch->riders[index];
    stand_on_grid(bunch, index, slot);
    rider->held = true;
    rider->racing = rider->solid = false;
}

void bunch_swap_places(Bunch *bunch, int index, int other)
{
    Rider first = bunch->riders[index], second = bunch->riders[other];
    bunch_place(bunch, index, second.distance_m, 0);
    bunch_place_across(bunch, index, second.offset_m);
    bunch_place(bunch, other, first.distance_m, 0);
    bunch_place_across(bunch, other, first.offset_m);
}

/* Room for one more than `count`. */
static void *grown(void *items, int count, size_t size)
{
    void *larger = memory_zeroed(count + 1, size);
    if (items)
        memcpy(larger, items, count * size);
    free(items);
    return larger;
}

void bunch_join_party(Bunch *bunch, int index, int number)
{
    assert(number <= bunch->party_count && bunch->riders[index].held);
    Party *party = &bunch->parties[number];
    if (number == bunch->party_count) {
        bunch->party_count++;
        party->neighbours = bunch->neighbours;
        party->neighbours.spots = NULL;
        party->neighbours.count = 0;
    }
    party->members = grown(party->members, party->count, sizeof(int));
    party->standings.order = grown(party->standings.order, party->count, sizeof(int));
    party->neighbours.spots = grown(party->neighbours.spots, party->count, sizeof(Spot));
    party->members[party->count++] = index;
    bunch->riders[index].party = number;
}

void bunch_release(Bunch *bunch, int index, int category, bool solitary)
{
    Rider *rider = &bunch->riders[index];
    rider->held = false;
    if (!rider->present)
        return;
    rider->solitary = solitary;
    rider->solid = !solitary && roadside_has_room(rider, bunch->riders, bunch->count, &bunch->road);
    enter_standings(bunch, index, category);
}

void bunch_rank(Bunch *bunch)
{
    for (int pen = 0; pen <= CATEGORY_COUNT; pen++)
        running_order_update(&bunch->pens[pen], bunch->riders);
    for (int party = 0; party < bunch->party_count; party++)
        running_order_update(&bunch->parties[party].standings, bunch->riders);
}

void bunch_regroup(Bunch *bunch)
{
    bunch_rank(bunch);
    for (int pen = 0; pen <= CATEGORY_COUNT; pen++)
        groups_update(&bunch->pens[pen], bunch->riders);
    for (int party = 0; party < bunch->party_count; party++)
        groups_update(&bunch->parties[party].standings, bunch->riders);
}

double bunch_find_shelter(Bunch *bunch, int index)
{
    Neighbours *neighbours = &bunch->neighbours;
    neighbours_rebuild(neighbours, bunch->riders, NULL, bunch->count);
    for (int rank = 0; rank < neighbours->count; rank++)
        if (neighbours->spots[rank].rider == index)
            draft_update(neighbours, rank, &bunch->riders[index]);
    return bunch->riders[index].drag_factor;
}

void bunch_remove(Rider *rider)
{
    rider->racing = rider->present = rider->solid = false;
    rider->speed_mps = rider->controls.power_w = rider->spare_w = rider->braking_w = 0;
}

/* Brakes towards a limit, no harder than `braking_mps2`. */
static void brake(Rider *rider, double old_mps, double limit_mps, double braking_mps2,
                  BrakingReason reason)
{
    double braked_mps = greater(limit_mps, old_mps - braking_mps2 * TICK_S);
    if (braked_mps < rider->speed_mps) {
        rider->speed_mps = braked_mps;
        rider->slowed_by = reason;
    }
}

static double smoothed(double mean, double value)
{
    return physics_lag(mean, value, SMOOTHING_S);
}

/* This tick's travel, with part of Rider.owed_m added. Any part that the rider in front leaves no
 * room for is lost. */
static double settled_step_m(Rider *rider)
{
    double step_m = rider->speed_mps * TICK_S;
    if (rider->owed_m == 0)
        return step_m;
    double open_m = lesser(rider->owed_m, rider->room.wheel_gap_m - MAKING_UP_CLEAR_M);
    double most_m =
        clamp(open_m * TICK_S / MAKING_UP_S, PAYING_SHARE * step_m, MAKING_UP_SHARE * step_m);
    double paid_m = rider->solid ? clamp(rider->owed_m, -PAYING_SHARE * step_m, most_m)
                                 : clamp(rider->owed_m, -PAYING_ALONE_SHARE * step_m,
                                         PAID_ALONE_SHARE * step_m);
    rider->owed_m -= paid_m;
    return lesser(step_m + paid_m, greater(rider->room.advance_m, step_m));
}

/* Moves a rider on, unless the road ahead is too narrow for their line. */
static void advance(Rider *rider, const Road *road)
{
    double step_m = settled_step_m(rider), lap_m = rider->lap_m + step_m;
    if (road->loop && lap_m >= road->lap_m)
        lap_m -= road->lap_m;
    const Stretch *stretch = road_at(road, lap_m);
    if (rider->solid && stretch->edge_m < rider->stretch->edge_m &&
        fabs(rider->offset_m) > stretch->edge_m) {
        rider->speed_mps = 0;
        return;
    }
    rider->distance_m += step_m;
    rider->lap_m = lap_m;
    rider->stretch = stretch;
}

static void ride(Rider *rider, const Road *road)
{
    const Room *room = &rider->room;
    Resistance load = rider_load(rider, road, rider->drag_factor);
    double power_w = rider->controls.power_w, old_mps = rider->speed_mps;
    double free_mps = physics_next_speed_mps(&load, old_mps, power_w + rider->controls.help_w);
    rider->speed_mps = free_mps;
    brake(rider, old_mps, rider->controls.brake_to_mps, BRAKING_MPS2, BRAKING_TO_STOP);
    brake(rider, old_mps, rider->stretch->limit_mps, BRAKING_MPS2, BRAKING_FOR_BEND);
    brake(rider, old_mps, room->zip_mps, EASING_MPS2, BRAKING_TO_MAKE_ROOM);
    brake(rider, old_mps, room->follow_mps, BRAKING_FOR_RIDER_MPS2, BRAKING_FOR_RIDER);
    brake(rider, old_mps, room->advance_m * TICK_HZ, FAR_M, BRAKING_FOR_RIDER);

    rider->acceleration_mps2 =
        smoothed(rider->acceleration_mps2, (rider->speed_mps - old_mps) * TICK_HZ);
    double lost_w = (free_mps - rider->speed_mps) * TICK_HZ * rider->mass_kg * old_mps;
    rider->spare_w = smoothed(rider->spare_w, lesser(lost_w, power_w));
    rider->braking_w = smoothed(rider->braking_w, greater(lost_w - power_w, 0));

    reserve_step(&rider->reserve, power_w, TICK_S);
    steering_move(rider);
    advance(rider, road);
}

static void find_shelter_and_lines(Bunch *bunch, Neighbours *neighbours, const int *members,
                                   int count)
{
    Rider *riders = bunch->riders;
    neighbours_rebuild(neighbours, riders, members, count);
    for (int rank = 0; rank < neighbours->count; rank++) {
        int index = neighbours->spots[rank].rider;
        if (riders[index].drafts && rider_is_due(index, bunch->tick, DRAFT_PERIOD))
            draft_update(neighbours, rank, &riders[index]);
        if (rider_is_due(index, bunch->tick, STEERING_PERIOD) ||
            riders[index].controls.line.state != riders[index].steered_as)
            steering_choose_line(neighbours, rank, &riders[index], bunch->tick);
    }
}

void bunch_step(Bunch *bunch)
{
    Rider *riders = bunch->riders;
    Party *parties_end = bunch->parties + bunch->party_count;
    roadside_update(riders, bunch->count, &bunch->road, bunch->tick);
    if (bunch->party_count == 0)
        find_shelter_and_lines(bunch, &bunch->neighbours, NULL, bunch->count);
    for (Party *party = bunch->parties; party < parties_end; party++)
        find_shelter_and_lines(bunch, &party->neighbours, party->members, party->count);
    contact_clear_room(riders, bunch->count);
    contact_find_room(&bunch->neighbours, riders);
    for (const Party *party = bunch->parties; party < parties_end; party++)
        contact_find_room(&party->neighbours, riders);
    for (int index = 0; index < bunch->count; index++)
        if (riders[index].present && !riders[index].held)
            ride(&riders[index], &bunch->road);
    if (bunch->tick % GROUPS_PERIOD == 0)
        bunch_regroup(bunch);
    else
        bunch_rank(bunch);
    bunch->tick++;
}

double bunch_speed_alone_mps(const Rider *rider, const Road *road, double distance_m,
                             double drag_factor, double speed_mps, double power_w)
{
    const Stretch *stretch = road_at(road, within_lap_m(road, distance_m));
    Resistance load = rider_load_on(rider, road, stretch, drag_factor);
    return lesser(physics_next_speed_mps(&load, speed_mps, power_w),
                  greater(stretch->limit_mps, speed_mps - BRAKING_MPS2 * TICK_S));
}

double bunch_earned_m(const Rider *rider)
{
    double room_m = greater(rider->room.advance_m - rider->speed_mps * TICK_S, 0);
    return rider->distance_m +
           lesser(rider->owed_m, lesser(room_m, rider->speed_mps * MAKING_UP_S));
}

double bunch_crossing_time_s(const Bunch *bunch, const Rider *rider, double distance_m)
{
    /* Late readings can put a rider well past a line, and leave them with hardly any speed. */
    double ago_s = (bunch_earned_m(rider) - distance_m) / rider->speed_mps;
    return bunch->tick * TICK_S - lesser(ago_s, MAKING_UP_S + TICK_S);
}

/* ---- Saving and restoring ---- */

static void code_rider(Coder *coder, const Road *road, Rider *rider)
{
    Rider plain = *rider;
    plain.stretch = NULL;
    CODE(coder, plain);
    if (coder->out || !coder_require(coder, isfinite(plain.lap_m)))
        return;
    *rider = plain;
    rider->stretch = road_at(road, rider->lap_m);
}

static void code_standings(Coder *coder, RunningOrder *standings, int count_max)
{
    code_count(coder, &standings->count, count_max);
    code_bytes(coder, standings->order, standings->count * sizeof(int));
}

/* The order decides ties. The next rebuild works out the rest. */
static void code_neighbours(Coder *coder, Neighbours *neighbours, int count_max)
{
    code_count(coder, &neighbours->count, count_max);
    for (int rank = 0; rank < neighbours->count; rank++)
        CODE(coder, neighbours->spots[rank].rider);
}

static void code_party(Coder *coder, const Bunch *bunch, Party *party, int count_max)
{
    code_count(coder, &party->count, count_max);
    if (!coder->out) {
        party->members = memory_zeroed(party->count + 1, sizeof(int));
        party->standings.order = memory_zeroed(party->count + 1, sizeof(int));
        party->neighbours = bunch->neighbours;
        party->neighbours.spots = memory_zeroed(party->count + 1, sizeof(Spot));
    }
    code_bytes(coder, party->members, party->count * sizeof(int));
    code_standings(coder, &party->standings, party->count);
    code_neighbours(coder, &party->neighbours, party->count);
}

void bunch_code(Bunch *bunch, Coder *coder)
{
    CODE(coder, bunch->tick);
    code_count(coder, &bunch->count, bunch->capacity);
    for (int index = 0; index < bunch->count; index++)
        code_rider(coder, &bunch->road, &bunch->riders[index]);
    code_neighbours(coder, &bunch->neighbours, bunch->count);
    for (int pen = 0; pen <= CATEGORY_COUNT; pen++)
        code_standings(coder, &bunch->pens[pen], bunch->count);
    code_count(coder, &bunch->party_count, bunch->count);
    for (int number = 0, left = bunch->count; number < bunch->party_count; number++) {
        code_party(coder, bunch, &bunch->parties[number], left);
        left -= bunch->parties[number].count;
    }
}

void bunch_code_pointer(const Bunch *bunch, Coder *coder, const Rider **rider)
{
    int number = *rider ? (int)(*rider - bunch->riders) + 1 : 0;
    code_count(coder, &number, bunch->count);
    *rider = number ? &bunch->riders[number - 1] : NULL;
}
