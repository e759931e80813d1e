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
enum { PREFETCH_AHEAD = 8 }; /* riders: a large race does not fit the cache */

static const double GRID_ROW_M = 2.4, GRID_COLUMN_M = 0.8;
static const double GRID_SHARE_OF_LAP = 0.9;
/* The grid leaves the passing lanes clear, for those who come up from the back. */
static const double GRID_VERGE_M = 1.1;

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
    bunch->awake = memory_zeroed(bunch->capacity, sizeof(int));
    bunch->parked = memory_zeroed(bunch->capacity, sizeof(int));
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
    free(bunch->awake);
    free(bunch->parked);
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
    bunch->awake[bunch->awake_count++] = index;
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

static void wake(Bunch *bunch, int index)
{
    int *awake = bunch->awake, slot = 0;
    for (int end = bunch->awake_count; slot < end;) {
        int middle = (slot + end) / 2;
        if (awake[middle] < index)
            slot = middle + 1;
        else
            end = middle;
    }
    if (slot < bunch->awake_count && awake[slot] == index)
        return;
    memmove(&awake[slot + 1], &awake[slot], (bunch->awake_count++ - slot) * sizeof *awake);
    awake[slot] = index;
}

void bunch_release(Bunch *bunch, int index, int category, bool solitary)
{
    Rider *rider = &bunch->riders[index];
    rider->held = false;
    if (!rider->present)
        return;
    wake(bunch, index);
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

/* Returns whether somebody is solid who is not yet among their neighbours. */
static bool begin_tick(Bunch *bunch)
{
    Rider *riders = bunch->riders;
    bool has_newcomers = false;
    for (int i = 0, count = bunch->awake_count; i < count; i++) {
        Rider *rider = &riders[bunch->awake[i]];
        if (i + PREFETCH_AHEAD < count)
            memory_prefetch(&riders[bunch->awake[i + PREFETCH_AHEAD]], offsetof(Rider, target_m));
        if (rider->held)
            continue;
        if (rider->solid && roadside_may_call(rider))
            roadside_watch(rider);
        if (!rider->solid && rider->present)
            roadside_ride(riders, bunch->count, bunch->awake[i], &bunch->road, bunch->tick);
        has_newcomers |= rider->solid > rider->indexed;
        contact_clear_room(rider);
    }
    return has_newcomers;
}

static void find_shelter_and_lines(Bunch *bunch, Neighbours *neighbours, const int *members,
                                   int count)
{
    Rider *riders = bunch->riders;
    uint32_t tick = bunch->tick;
    neighbours_rebuild(neighbours, riders, members, count);
    for (int rank = 0; rank < neighbours->count; rank++) {
        Spot *spot = &neighbours->spots[rank];
        Rider *rider = &riders[spot->rider];
        if (rider_is_due(spot->rider, tick, DRAFT_PERIOD) && rider->drafts)
            draft_update(neighbours, rank, rider);
        if (rider_is_due(spot->rider, tick, STEERING_PERIOD) || spot->has_new_aim) {
            steering_choose_line(neighbours, rank, rider, tick);
            spot->presses = rider_presses(rider);
        }
    }
}

/* Those who are gone, held or parked leave the list of the awake. */
static void move_riders(Bunch *bunch)
{
    Rider *riders = bunch->riders, *unpaired = NULL;
    for (int i = 0; i < bunch->parked_count; i++) {
        Rider *rider = &riders[bunch->parked[i]];
        reserve_step(&rider->reserve, rider->controls.power_w, TICK_S);
    }
    int *awake = bunch->awake, kept = 0;
    for (int i = 0, count = bunch->awake_count; i < count; i++) {
        Rider *rider = &riders[awake[i]];
        if (i + PREFETCH_AHEAD < count)
            memory_prefetch(&riders[awake[i + PREFETCH_AHEAD]], offsetof(Rider, target_tick));
        if (!rider->present || rider->held)
            continue;
        awake[kept++] = awake[i];
        if (rider->controls.are_final) {
            if (motion_step_to_rest(rider, &bunch->road))
                bunch->parked[bunch->parked_count++] = awake[--kept];
        } else if (unpaired) {
            motion_step(unpaired, rider, &bunch->road);
            unpaired = NULL;
        } else {
            unpaired = rider;
        }
    }
    if (unpaired)
        motion_step(unpaired, unpaired, &bunch->road);
    bunch->awake_count = kept;
}

void bunch_step(Bunch *bunch)
{
    Party *parties_end = bunch->parties + bunch->party_count;
    bool has_newcomers = begin_tick(bunch);
    if (bunch->party_count == 0)
        find_shelter_and_lines(bunch, &bunch->neighbours, bunch->awake,
                               has_newcomers ? bunch->awake_count : 0);
    for (Party *party = bunch->parties; party < parties_end; party++)
        find_shelter_and_lines(bunch, &party->neighbours, party->members, party->count);
    contact_find_room(&bunch->neighbours, bunch->riders);
    for (const Party *party = bunch->parties; party < parties_end; party++)
        contact_find_room(&party->neighbours, bunch->riders);
    move_riders(bunch);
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

static void code_list(Coder *coder, int *indexes, int *count, int count_max)
{
    code_count(coder, count, count_max);
    code_bytes(coder, indexes, *count * sizeof(int));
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
    code_list(coder, party->standings.order, &party->standings.count, party->count);
    code_neighbours(coder, &party->neighbours, party->count);
}

void bunch_code(Bunch *bunch, Coder *coder)
{
    CODE(coder, bunch->tick);
    code_count(coder, &bunch->count, bunch->capacity);
    for (int index = 0; index < bunch->count; index++)
        code_rider(coder, &bunch->road, &bunch->riders[index]);
    code_list(coder, bunch->awake, &bunch->awake_count, bunch->count);
    code_list(coder, bunch->parked, &bunch->parked_count, bunch->count);
    code_neighbours(coder, &bunch->neighbours, bunch->count);
    for (int pen = 0; pen <= CATEGORY_COUNT; pen++)
        code_list(coder, bunch->pens[pen].order, &bunch->pens[pen].count, bunch->count);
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
