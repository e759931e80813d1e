#include "server/club/live_teams.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "server/club/event_teams.h"
#include "server/club/rating.h"
#include "server/store/entry_rows.h"

#include <stdlib.h>
#include <string.h>

/* That of a team-mate, or else the lowest that nobody else has. */
static TeamNumber find_number(const LiveRace *live, const Seat *own, TeamId id)
{
    for (const Seat *seat = live->seats; id && seat < live->seats + live->seat_count; seat++)
        if (seat->team_id == id)
            return seat->team.number;
    if (live->teams_in_a_row >= 0 && !own->team.number)
        return (TeamNumber)(live->teams_in_a_row + 1);
    bool *is_taken = memory_zeroed(live->seat_count + 2, sizeof *is_taken);
    int number = 0;
    for (const Seat *seat = live->seats; seat < live->seats + live->seat_count; seat++)
        if (seat != own && seat->team.number <= live->seat_count)
            is_taken[seat->team.number] = true;
    for (int free_number = 1; !number; free_number++)
        number = is_taken[free_number] ? 0 : free_number;
    free(is_taken);
    return (TeamNumber)number;
}

bool live_teams_assign(const LiveRace *live, Store *store, Seat *seat, Error *err)
{
    Membership membership;
    if (!store_get_membership(store, seat->account, &membership, err))
        return false;
    TeamNumber number = seat->team_id == membership.id ? seat->team.number : 0;
    if (!number && (membership.id || setup_gives_everybody_a_team(&live->event.setup)))
        number = find_number(live, seat, membership.id);
    seat->team_id = membership.id;
    seat->team = event_team_of_person(&membership, seat->name, number);
    seat->gate.team = number;
    return true;
}

static bool review_seat(LiveRace *live, Store *store, int index, Error *err)
{
    Seat *seat = &live->seats[index], before = *seat;
    RiderNumber rider = (RiderNumber)(index + 1);
    if (!live_teams_assign(live, store, seat, err))
        return false;
    bool has_moved = seat->team_id != before.team_id || seat->team.number != before.team.number;
    if (has_moved && !store_set_seat_team(store, live->event.id, rider,
                                          &(Membership){seat->team_id, seat->team}, err)) {
        *seat = before;
        return false;
    }
    if (has_moved) {
        live->teams_in_a_row = -1;
        live_race_apply(live, (RaceInput){INPUT_GATE, rider, .gate = seat->gate});
    }
    if (has_moved || strcmp(seat->team.name, before.team.name) != 0 ||
        kit_pack(seat->team.kit) != kit_pack(before.team.kit)) {
        live->seats_announced = (int)lesser(live->seats_announced, index);
        live->seats_version++;
    }
    return true;
}

bool live_teams_review(LiveRace *live, Store *store, Error *err)
{
    for (int i = 0; live->teams_are_stale && i < live->seat_count; i++)
        if (live->seats[i].account && !review_seat(live, store, i, err))
            return false;
    live->teams_are_stale = false;
    return true;
}

static bool rides_with(const Seat *seat, const Seat *other)
{
    return other->account && !other->has_left && other->team.number == seat->team.number &&
           other->gate.category == seat->gate.category;
}

/* Only the first of a team's people does this. With categories, each pen's part is a team. */
static void fill_team_of(LiveRace *live, const Seat *seat, int people_end, int seats_max)
{
    Setup setup = live->event.setup;
    int size = 0, total_rating = 0;
    for (const Seat *other = live->seats; other < live->seats + people_end; other++) {
        if (!rides_with(seat, other))
            continue;
        if (other < seat)
            return;
        size++;
        total_rating += other->rating;
    }
    setup.wkg = clamp(total_rating / greater(size, 1) / RATING_PER_WKG, WKG_MIN, WKG_MAX);
    for (; size < setup.team_size && live->seat_count < seats_max; size++) {
        Seat bot = {.gate = seat->gate, .team_id = seat->team_id, .team = seat->team};
        race_bot_name(setup.seed, live->seat_count, bot.name);
        live_race_seat(live, race_bot(&setup, live->seat_count, live->course), bot);
    }
}

/* Bots never overfill a grid that holds the field without them. */
void live_teams_fill(LiveRace *live)
{
    if (!live->event.setup.fill_teams)
        return;
    int people_end = live->seat_count, grid_size = race_grid_size(live->course);
    int seats_max = (int)lesser(people_end + HOSTED_BOTS_MAX, live->capacity);
    if (people_end <= grid_size)
        seats_max = (int)lesser(seats_max, grid_size);
    for (int i = 0; i < people_end && live->seat_count < seats_max; i++)
        if (live->seats[i].account && !live->seats[i].has_left)
            fill_team_of(live, &live->seats[i], people_end, seats_max);
}

void live_teams_restore_bots(LiveRace *live)
{
    const Setup *setup = &live->event.setup;
    live->teams_in_a_row = -1;
    for (int i = 0; i < live->seat_count; i++) {
        Seat *seat = &live->seats[i];
        if (seat->account)
            continue;
        seat->team = i < setup->bots ? event_team_of_bot(setup, i) : (Team){seat->gate.team};
        for (const Seat *mate = live->seats; i >= setup->bots && mate < seat; mate++)
            if (mate->account && mate->team.number == seat->gate.team) {
                seat->team_id = mate->team_id;
                seat->team = mate->team;
            }
    }
}
