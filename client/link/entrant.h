/* One rider's place in one race, kept up over a link: entering, entering again after a drop, and
 * all that the server says about the race. Any thread may call. */
#pragma once

#include "client/link/field.h"
#include "client/link/link.h"
#include "client/link/training.h"
#include "common/event/chat.h"

typedef struct Entrant Entrant;

typedef enum {
    ENTRANT_JOINING,
    ENTRANT_WAITING, /* for the pen to open */
    ENTRANT_RIDING,
    ENTRANT_FOLLOWING, /* came back too late to ride; waits for the final results */
    ENTRANT_OVER,
    ENTRANT_FAILED,
} EntrantStage;

typedef struct {
    EntrantStage stage;
    Error error;
    ListedEvent event;
    int64_t pen_opens_ms, gun_ms; /* on the monotonic clock */
    bool has_outcome, results_final;
    Result outcome;

    const Course *course; /* NULL until a snapshot has placed us; the rest is set from then on */
    RacePhase phase;
    double time_s;        /* the moment to draw, and of `you` */
    double server_time_s; /* see field_server_time_s */
    FieldRider you;
    int position, draft_pct, spare_w, reserve_pct;
    double headwind_mps;
    double wait_s; /* until your own start; in the pen, from the gun */
    BrakingReason braking;
} EntrantStatus;

enum { BOT_THOUGHTS_MAX = 16, BOT_CHARACTER_SIZE = 32, BOT_PATH_SIZE = 128 };

/* What a bot nearby is doing. Only training has these. */
typedef struct {
    RiderNumber rider;
    char character[BOT_CHARACTER_SIZE], path[BOT_PATH_SIZE];
} BotThought;

typedef struct {
    BotThought items[BOT_THOUGHTS_MAX]; /* nearest first */
    int count;
} BotThoughts;

enum { CHAT_LINES = 6 };

typedef struct {
    char name[NAME_SIZE]; /* empty when it is the server that speaks */
    char text[CHAT_SIZE];
    int64_t heard_ms; /* on the monotonic clock; 0 for no line */
} ChatLine;

typedef struct {
    ChatLine lines[CHAT_LINES]; /* newest first */
    int lines_heard;            /* in all */
} Chat;

/* Copies for one reader. All zero is empty. */
typedef struct {
    FieldRider *riders;
    int rider_count;
    size_t rider_capacity;
    Result *results;
    int result_count;
    unsigned results_version;
    Passings passings;
    unsigned passings_version;
    BotThoughts thoughts;
    Chat chat;
} EntrantLists;

/* `upload`, unless NULL, is ridden instead of the course that `training` names. */
Entrant *entrant_train(Link *link, const Training *training, const Course *upload, Look look);

typedef struct {
    uint32_t event_id;
    Look look;
    int category; /* to ride up; 0 for your own */
    bool no_trainer;
} Application;

Entrant *entrant_enter(Link *link, Application application);
/* Without riding: `you` is whoever is being followed, and there is never an outcome. */
Entrant *entrant_watch(Link *link, uint32_t event_id);
void entrant_destroy(Entrant *entrant);

/* Also brings `lists` up to date, unless that is NULL. */
EntrantStatus entrant_status(Entrant *entrant, EntrantLists *lists);
void entrant_lists_free(EntrantLists *lists);

typedef struct {
    int power_w, cadence_rpm, heart_rate_bpm;
    bool from_trainer, estimated, sensor_is_silent;
    int nudge;
    int target_w, end_s; /* of a workout */
    int64_t measured_ms; /* on the monotonic clock */
} Effort;

/* Ten times a second, also while the link is down: what a short outage holds up is sent later. */
void entrant_send_effort(Entrant *entrant, Effort effort);
void entrant_pause(Entrant *entrant, bool paused);
/* A refusal comes back as a line of the chat. */
void entrant_say(Entrant *entrant, const char *text);
void entrant_follow(Entrant *entrant, RiderNumber rider);
void entrant_leave(Entrant *entrant);
