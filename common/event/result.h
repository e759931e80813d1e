/* One row of a race's results, and the one way that every command prints it. */
#pragma once

#include "common/event/lines.h"
#include "common/event/rules.h"

#include <jansson.h>

enum { STAND_IN_NOTE_SIZE = 40 };

/* These values are on the wire and in race logs. */
typedef enum { RESULT_FINISHED = 1, RESULT_DNF, RESULT_DNS, RESULT_DSQ } ResultStatus;

typedef struct {
    RiderNumber rider; /* 0 for an entrant who never came to the pen */
    int position;      /* within the category; 0 unless finished */
    char name[NAME_SIZE];
    bool bot;
    ResultStatus status;
    double time_s; /* from the gun, or in pens and time trials from the rider's start; or 0 */
    double distance_m, avg_speed_kmh, max_speed_kmh;
    double avg_power_w;
    bool power_known;     /* false for other people's watts */
    bool from_trainer;    /* false for keyboard, fixed watts and replayed files */
    bool estimated_power; /* some of it came from a classic trainer's curve */
    int category;
    bool late;                /* joined after the start */
    int stand_in_count;       /* how often the link was lost, and the server rode... */
    double stand_in_s;        /* ...and for how long in all */
    double start_s, finish_s; /* from the gun */
    double finish_offset_m, finish_speed_kmh;
    uint32_t splits_ms[LINES_MAX]; /* on the clock of time_s; 0 for a line that was not crossed */
    int split_count;
} Result;

const char *result_status_name(ResultStatus status); /* "finished", "dnf", "dns", "dsq" */
/* Finishers by category and time, then the rest by status and by how far they got. */
int result_compare(const Result *a, const Result *b);
void results_sort(Result *results, int count);
/* Also numbers the finishers afresh: with a clock each, the first across the line may not win. */
void results_rank(Result *results, int count);
/* The first of its category, among sorted results. */
const Result *result_winner(const Result *result, const Result *results);
/* Above 0 only in a race over a time, where it stands in place of a time gap. */
double result_shortfall_m(const Result *result, const Result *winner);
/* Such as "2 stand-ins, 21 s"; empty if there was none. */
char *result_stand_in_note(char out[STAND_IN_NOTE_SIZE], const Result *result);
json_t *result_to_json(const Result *result);
json_t *results_to_json(const Result *results, int count); /* an array */
/* Marks the row of `you`, unless that is 0. */
void results_print_table(const Result *results, int count, RiderNumber you);
void results_print_csv(const Result *results, int count);
