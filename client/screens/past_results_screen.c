/* The results of a race from the list. One that is under way is fetched again until it ends. */
#include "client/screens/results_table.h"
#include "client/screens/screen.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"
#include "common/base/clock.h"
#include "common/base/text.h"

enum { REFRESH_MS = 3000 };

typedef struct {
    ListedEvent event;
    LinkRequest *shown, *refresh;
    int64_t refresh_due_ms;
    ResultsTable table;
    Error error;
} PastResults;

static void poll_results(App *app, PastResults *past)
{
    bool is_final = past->shown && past->event.state >= EVENT_FINISHED;
    if (!past->refresh && !is_final && app->ui.now_ms >= past->refresh_due_ms)
        past->refresh = link_get_results(app->club.link, past->event.id);
    LinkRequestState state =
        past->refresh ? link_request_poll(past->refresh, &past->error) : REQUEST_PENDING;
    if (state == REQUEST_PENDING)
        return;
    link_request_destroy(state == REQUEST_DONE ? past->shown : past->refresh);
    if (state == REQUEST_DONE) {
        past->shown = past->refresh;
        past->event = link_request_answer(past->shown)->event;
        past->error = (Error){0};
    }
    past->refresh = NULL;
    past->refresh_due_ms = app->ui.now_ms + REFRESH_MS;
}

static const Result *find_yours(const LinkAnswer *answer, const char *name)
{
    for (int i = 0; i < answer->result_count; i++)
        if (!answer->results[i].bot && strcmp(answer->results[i].name, name) == 0)
            return &answer->results[i];
    return NULL;
}

static void run(App *app, void *state)
{
    PastResults *past = state;
    Ui *ui = &app->ui;
    const ListedEvent *event = &past->event;
    char subtitle[WORDS_SIZE], start[CLOCK_TEXT_SIZE], course[WORDS_SIZE], distance[WORDS_SIZE];
    poll_results(app, past);
    past->table.timed = event->minutes > 0;
    text_format(subtitle, sizeof subtitle, "%s%s · " ISOLATED " · %s",
                event->state == EVENT_ABANDONED  ? "Abandoned · "
                : event->state != EVENT_FINISHED ? ""
                : event->is_final                ? "Final · "
                                                 : "Provisional · ",
                clock_format_local(start, event->start_unix_ms), words_title(course, event->course),
                words_length(distance, event, ui->units));
    backdrop_dusk(ui->overlay);
    Box body = page_begin(ui, event->name, subtitle);
    const LinkAnswer *answer = past->shown ? link_request_answer(past->shown) : NULL;
    if (answer && answer->result_count > 0)
        results_table_run(ui, body, &past->table, answer->results, answer->result_count,
                          find_yours(answer, app->club.status.name));
    else if (answer)
        page_empty(ui, body, "Nobody has finished", "");

    if (past->error.code != ERR_NONE)
        page_problem(ui, &past->error, "wait, and the results are fetched again");
    else if (!answer)
        page_progress(ui, "Fetching the results…");
    else if (event->state < EVENT_FINISHED)
        page_progress(ui, "This race has started without you. Riders appear as they finish.");
    else
        page_note(ui, answer->rulings);
    ui_hint(ui, 'v', 0, event->state >= EVENT_FINISHED ? "Replay" : "Watch");
    if (ui_key(ui, 'v'))
        screen_open_with(app, SCREEN_WATCH, &(ScreenArgs){.event = event, .from_results = true});
    ui_hint(ui, KEY_ESCAPE, 0, "Back");
    if (ui_key(ui, KEY_ESCAPE) || ui_key(ui, KEY_ENTER))
        screen_close(app);
}

static void release(void *state)
{
    PastResults *past = state;
    link_request_destroy(past->shown);
    link_request_destroy(past->refresh);
}

static void begin(App *app, void *state, const ScreenArgs *args)
{
    (void)app;
    PastResults *past = state;
    past->event = *args->event;
}

const ScreenKind past_results_screen = {
    .title = "Past results",
    .state_size = sizeof(PastResults),
    .begin = begin,
    .run = run,
    .release = release,
};
