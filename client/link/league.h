/* A club's series, standings and members, as a server tells of them. */
#pragma once

#include "common/event/kit.h"
#include "common/event/listing.h"

typedef struct {
    uint32_t id;
    char name[EVENT_NAME_SIZE];
    int rounds;
    int best_rounds; /* how many count; 0: all */
} ListedSeries;

typedef struct {
    int place; /* 0: did not finish, or did not ride */
    int points, prime_points;
    bool dropped;
} ListedScore;

typedef struct {
    int position; /* within the category */
    uint32_t member;
    char name[NAME_SIZE];
    char category[CATEGORY_SIZE];
    int total;
    ListedScore *rounds; /* one for each of the answer's events */
} ListedStanding;

typedef struct {
    ListedEvent event;
    Result result;
    int rating_change;
} MemberResult;

typedef struct {
    char name[NAME_SIZE];
    int rating;
    char category[CATEGORY_SIZE];
    char category_reason[ERROR_MESSAGE_SIZE];
    int races, wins;
    Kit kit;
    MemberResult *results; /* newest first */
    int result_count;
} ListedMember;

typedef struct {
    char name[NAME_SIZE];
    char category[CATEGORY_SIZE];
    double gap_s; /* from the gun to their start */
    bool in_pen;
} ListedEntrant;

typedef struct {
    char name[NAME_SIZE];
    double seconds;
    bool disqualified, undone;
    char reason[ERROR_MESSAGE_SIZE];
} ListedPenalty;
