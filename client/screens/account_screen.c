/* Who is logged in, the account's recent logins, and logging out. */
#include "client/ride/login.h"
#include "client/screens/screen.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/text.h"

#define ROW_HEIGHT 40.0F

typedef struct {
    LinkRequest *logins, *logout;
    float first;
    Error error;
} AccountPage;

static void release(void *state)
{
    AccountPage *account = state;
    link_request_destroy(account->logins);
    link_request_destroy(account->logout);
    *account = (AccountPage){0};
}

static void draw_logins(Ui *ui, Box list, AccountPage *account)
{
    const LinkAnswer *answer = link_request_answer(account->logins);
    char text[WORDS_SIZE];
    bool has_two_lines = ui_is_upright(ui);
    float pitch = has_two_lines ? 76 : ROW_HEIGHT;
    int shown = (int)((list.height - 56) / pitch);
    Box rows = {list.x, list.y + 48, list.width, shown * pitch};
    Point address = has_two_lines ? (Point){24, 30} : (Point){610, 0};
    account->first += ui_scroll(ui, shown);
    ui_drag_list(ui, rows, pitch, answer->login_count - shown, &account->first);
    overlay_box(ui->overlay, list, CORNER, INK_PANEL);
    overlay_text(ui->overlay, (Point){list.x + 24, list.y + 36}, TEXT_PLAIN(18, INK_FAINT),
                 "Recent logins");
    size_t first_vertex = ui->overlay->vertex_count;
    for (int i = (int)account->first; i < answer->login_count && i < account->first + shown; i++) {
        const ListedLogin *login = &answer->logins[i];
        float baseline = list.y + 76 + (i - account->first) * pitch;
        Ink ink = strcmp(login->outcome, "wrong password") == 0 ? INK_CAUTION : INK_TEXT;
        overlay_text(ui->overlay, (Point){list.x + 24, baseline},
                     TEXT_PLAIN(22, INK_LABEL, .tabular = true),
                     clock_format_local(text, login->time_unix_ms));
        overlay_text(ui->overlay, (Point){list.x + 340, baseline},
                     TEXT_BOLD(22, ink, .max_width = 250), words_title(text, login->outcome));
        overlay_text(ui->overlay, (Point){list.x + address.x, baseline + address.y},
                     TEXT_PLAIN(22, INK_LABEL, .max_width = list.width - address.x - 24),
                     login->address);
    }
    overlay_trim(ui->overlay, first_vertex, rows);
    ui_scrollbar(ui, list, account->first, shown, answer->login_count);
}

static void run(App *app, void *state)
{
    AccountPage *account = state;
    Ui *ui = &app->ui;
    ClubLink *club = &app->club;
    char text[WORDS_SIZE];
    /* The token is already gone from this computer, whether or not the server could be told. */
    if (account->logout && link_request_poll(account->logout, NULL) != REQUEST_PENDING) {
        release(account);
        screen_close_club(app);
        screen_close(app);
        return;
    }

    backdrop_dusk(ui->overlay);
    Box body = page_begin(ui, club->status.name,
                          text_format(text, sizeof text, "Logged in at %s, port %d",
                                      club->status.address.host, club->status.address.port));
    draw_logins(ui, body, account);
    if (ui_key(ui, 'l') && !account->logout &&
        login_forget(app->profile, club->link, &account->error))
        account->logout = link_log_out(club->link);
    if (account->logout)
        page_progress(ui, "Logging out…");
    else if (link_request_poll(account->logins, &account->error) == REQUEST_PENDING)
        page_progress(ui, "Fetching your logins…");
    else
        page_problem(ui, &account->error, "go back and try again");
    ui_hint(ui, KEY_UP, KEY_DOWN, "Scroll");
    ui_hint(ui, 'l', 0, "Log out");
    ui_hint(ui, KEY_ESCAPE, 0, "Back");
    if (ui_key(ui, KEY_ESCAPE)) {
        bool logged_out = account->logout != NULL;
        release(account);
        if (logged_out)
            screen_close_club(app);
        screen_close(app);
    }
}

static void begin(App *app, void *state, const ScreenArgs *args)
{
    (void)args;
    AccountPage *account = state;
    account->logins = link_list_logins(app->club.link);
}

const ScreenKind account_screen = {
    .title = "Account",
    .state_size = sizeof(AccountPage),
    .begin = begin,
    .run = run,
    .release = release,
};
