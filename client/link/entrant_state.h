/* The inside of an Entrant, shared by entrant.c, entrant_questions.c and entrant_news.c. It listens
 * to its link, so all that is here runs under the link's lock. */
#pragma once

#include "client/link/efforts.h"
#include "client/link/exchange.h"

typedef enum { ASK_ENTRY, ASK_RESULTS, ASK_LEAVE } Question;

struct Entrant {
    Link *link;
    RideKind kind;
    Application application; /* for an event */
    bool watching;
    EntrantStatus status;

    LinkRequest *request;
    Question question;
    int64_t ask_ms; /* the next question waits until then */
    int64_t leave_ms;
    Error refusal; /* why we could not enter, should the results not explain it */

    bool seated; /* this connection is in the race */
    RiderNumber you;
    EffortLog efforts;
    int64_t snapshot_ms; /* when the last one came */
    Course *course;
    Field *field;
    SnapshotBaseline baseline;
    Result *results;
    int result_count;
    unsigned results_version;
    BotThoughts thoughts;
    Chat chat;
    LinkRequest *saying;
};

/* Replaces the question that is open. */
void entrant_ask(Entrant *entrant, Question question, LinkRequest *request);
void entrant_ask_next(Entrant *entrant);
void entrant_on_step(void *context);

void entrant_on_pushed(void *context, const Wire__Reply *reply);
void entrant_introduce(Entrant *entrant, const Wire__Rider *rider);
void entrant_add_line(Chat *chat, const char *name, const char *text);
void entrant_take_results(Entrant *entrant, const Wire__Results *message, bool final);
/* Follow it with entrant_results_changed, which ranks them and finds ours. */
void entrant_add_outcome(Entrant *entrant, Result outcome);
void entrant_results_changed(Entrant *entrant);
