/* What a way of scoring adds to a race: a row of functions, of which any may be NULL. A referee
 * keeps its own state, and is held to the rules of a race: no clock, and no allocation in a tick.
 */
#pragma once

#include "server/bots/contest.h"
#include "server/bots/tree.h"
#include "server/race/person_steering.h"
#include "server/race/race.h"

/* One rider's time at each line; 0 until they have crossed it. */
typedef struct {
    uint32_t ms[LINES_MAX];
} Splits;

/* All of these outlive the referee. */
typedef struct {
    const RaceOptions *options;
    Bunch *bunch;
    Contest *contest;
    const Splits *splits; /* by rider */
} Venue;

/* A ride that the referee ends. */
typedef struct {
    int index;
    int position; /* 0 for one who never started */
    double line_m;
} Dismissal;

typedef struct {
    const BtNode *(*tree)(void); /* of its bots */
    bool is_for_paper_bots_too;
    void *(*create)(Venue venue);
    void (*destroy)(void *state);
    /* Saves its state, or restores it into a new one, after the bunch. */
    void (*code)(void *state, Coder *coder);
    uint64_t layout; /* the sizes of the structs that `code` copies whole */
    /* At the gun or a late join, once the rider has a place on the grid. */
    void (*enter)(void *state, int index, const Entrant *entrant);
    /* In each tick, before any controls are set. */
    void (*prepare)(void *state);
    /* After a person's own steering, or their stand-in's. */
    void (*steer)(void *state, int index, const PersonSteering *steering, bool is_heard);
    /* On the rider's clock. The finish is the line after the last, and 0 takes it back. */
    void (*note_time)(void *state, int index, int line, double time_s);
    /* At the end of each tick, until it returns false. */
    bool (*review)(void *state, Dismissal *dismissal);
    bool (*take_call)(void *state, int index, TeamCall call);
    /* Whether a person's place at a line is measured against this other rider's time. */
    bool (*is_rival)(const void *state, int index, int other, int line);
    void (*show)(const void *state, int index, RiderView *view);
} Referee;

extern const Referee TEAM_TRIAL_REFEREE, POINTS_REFEREE, ELIMINATION_REFEREE, GROUP_RIDE_REFEREE;

const Referee *referee_for(RaceFormat format);
