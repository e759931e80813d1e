/* Logging in to a club's server, or registering with it. A stored token is tried first, so that a
 * rider who has been here before only sees this screen pass by. */
#include "client/screens/screen.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"
#include "common/base/text.h"

enum { ROW_SERVER, ROW_NAME, ROW_PASSWORD, ROW_REPEAT };

typedef struct {
    AfterLogin after;
    bool greeted, registering;
    char invite[INVITE_CODE_SIZE]; /* the last that has switched the form to registering */
    TextField server, name, password, repeat;
    Error error; /* in the form itself */
} LoginForm;

static bool refuse(Ui *ui, LoginForm *form, int row, const char *message)
{
    ui->focus = row;
    return error_set(&form->error, ERR_MALFORMED, "%s", message);
}

static bool read_address(const LoginForm *form, ServerAddress *address, Error *err)
{
    char text[TEXT_FIELD_SIZE];
    return address_parse(text_field_trimmed(&form->server, text), address, err);
}

static bool submit(App *app, LoginForm *form)
{
    Ui *ui = &app->ui;
    char name[TEXT_FIELD_SIZE];
    ClubLogin login = {
        .entry = form->registering        ? CLUB_SIGN_UP
                 : form->password.text[0] ? CLUB_LOG_IN
                                          : CLUB_RESUME,
        .name = text_field_trimmed(&form->name, name),
        .password = form->password.text,
        /* The defaults are those of somebody who has skipped the welcome. */
        .body = body_changes(BODY_DEFAULT, app->settings.body),
    };
    form->error = (Error){0};
    if (!form->server.text[0])
        return refuse(ui, form, ROW_SERVER, "the server is missing; paste your invite with Ctrl+V");
    if (!read_address(form, &login.address, &form->error)) {
        ui->focus = ROW_SERVER;
        return false;
    }
    if (!name[0])
        return refuse(ui, form, ROW_NAME, "your name is missing; type it in");
    if (form->registering && strcmp(form->password.text, form->repeat.text) != 0)
        return refuse(ui, form, ROW_REPEAT, "the two passwords differ; type the same in both");
    if (!club_link_log_in(app->profile, &app->club, &login))
        return refuse(ui, form, ROW_PASSWORD, "your password is missing; type it in");
    text_field_edit(&form->password, EDIT_SELECT_ALL);
    return true;
}

/* Enter goes on to the next empty field, and submits when there is none. */
static void advance(App *app, LoginForm *form)
{
    const TextField *fields[] = {&form->server, &form->name, &form->password, &form->repeat};
    for (int row = app->ui.focus + 1; row <= (form->registering ? ROW_REPEAT : ROW_PASSWORD);
         row++) {
        if (!fields[row]->text[0]) {
            app->ui.focus = row;
            return;
        }
    }
    submit(app, form);
}

/* Waits for the first pass, when the screen that this one replaces has let go of the old link. */
static void greet(App *app, LoginForm *form)
{
    ClubLogin login = {.entry = CLUB_RESUME, .name = form->name.text};
    bool has_server =
        read_address(form, &login.address, form->server.text[0] ? &form->error : NULL);
    if (!app->club.login && has_server)
        club_link_log_in(app->profile, &app->club, &login);
    form->greeted = true;
    app->ui.focus = !has_server ? ROW_SERVER : form->name.text[0] ? ROW_PASSWORD : ROW_NAME;
}

/* A link belongs in the server's field, whichever it is pasted into, and an invite is for
 * registering unless a stored login is being tried. */
static void take_link(App *app, LoginForm *form)
{
    Ui *ui = &app->ui;
    ServerAddress address;
    if (ui->input.text && strstr(ui->input.text, "://") &&
        address_parse(ui->input.text, &address, NULL)) {
        text_field_set(&form->server, ui->input.text);
        ui->input = (UiInput){0};
        ui->focus = ROW_NAME;
        form->error = app->club.error = (Error){0};
    }
    if (app->club.login || !read_address(form, &address, NULL) ||
        strcmp(address.invite, form->invite) == 0)
        return;
    text_copy(form->invite, sizeof form->invite, address.invite);
    form->registering |= address.invite[0] != '\0';
}

static void draw_card(Ui *ui, Box card, const LoginForm *form)
{
    char text[WORDS_SIZE];
    ServerAddress address;
    TextStyle note = TEXT_PLAIN(20, INK_LABEL, .max_width = card.width);
    if (!read_address(form, &address, NULL)) {
        overlay_text(ui->overlay, (Point){card.x, card.y + 24}, TEXT_BOLD(28, INK_TEXT),
                     "Where is your club?");
        overlay_paragraph(
            ui->overlay, (Point){card.x, card.y + 68}, note, 6,
            "Paste the invite link from your organiser, or the address of your club's site, with "
            "Ctrl+V or a right click.");
        return;
    }
    page_fact(ui, (Point){card.x, card.y + 14}, card.width, "Server",
              text_format(text, sizeof text, "%s, port %d", address.host, address.port));
    page_fact(ui, (Point){card.x, card.y + 96}, card.width, "Connection",
              !address.tls     ? "Not encrypted"
              : address.pinned ? "Encrypted, key pinned"
                               : "Encrypted");
    page_fact(ui, (Point){card.x, card.y + 178}, card.width, "Invite code",
              address.invite[0] ? "Included" : "None");
    overlay_paragraph(ui->overlay, (Point){card.x, card.y + 290}, note, 4,
                      "You stay logged in on this computer until you log out. Your password is "
                      "not stored here.");
}

static const char *advice_for(const ClubLink *club)
{
    if (club->status.state == LINK_FAILED)
        return "check the address and your network, then press Enter";
    if (club->entry == CLUB_RESUME)
        return "type your password";
    return club->error.code == ERR_BUSY ? "wait a little, then press Enter"
                                        : "correct it and press Enter";
}

/* So that an invite need not be found again by somebody who is called away before registering. */
static void remember_first_server(App *app, const LoginForm *form)
{
    char text[TEXT_FIELD_SIZE];
    ServerAddress address;
    Settings *settings = &app->settings;
    text_field_trimmed(&form->server, text);
    if (settings->user[0] || strlen(text) >= sizeof settings->server ||
        strcmp(text, settings->server) == 0 || !address_parse(text, &address, NULL) ||
        !address.invite[0])
        return;
    text_copy(settings->server, sizeof settings->server, text);
    screen_store_settings(app, &app->trouble);
}

static void run(App *app, void *state)
{
    LoginForm *form = state;
    Ui *ui = &app->ui;
    ClubLink *club = &app->club;
    char text[WORDS_SIZE];
    if (!form->greeted)
        greet(app, form);
    if (club_link_is_logged_in(club)) {
        screen_store_settings(app, &app->trouble);
        screen_close(app);
        if (form->after == AFTER_LOGIN_RACES)
            screen_open(app, SCREEN_RACES);
        return;
    }

    take_link(app, form);
    const char *action = form->registering ? "Register" : "Log in";
    backdrop_dusk(ui->overlay);
    Box body =
        page_begin(ui, action,
                   form->registering ? "Your name is what other riders see in races and results"
                                     : "Race the other members of your club");
    ui_caption(ui, form->registering ? action : "");
    page_rows(ui, body, 5 + form->registering);
    ui_field(ui, page_row(ui, body, ROW_SERVER),
             (FieldStyle){.label = "Server", .example = "Invite link or address"}, &form->server);
    ui_field(ui, page_row(ui, body, ROW_NAME), (FieldStyle){.label = "Name"}, &form->name);
    ui_field(ui, page_row(ui, body, ROW_PASSWORD),
             (FieldStyle){.label = "Password", .secret = true}, &form->password);
    if (form->registering)
        ui_field(ui, page_row(ui, body, ROW_REPEAT),
                 (FieldStyle){.label = "Once more", .secret = true}, &form->repeat);
    if (ui_button(ui, page_row(ui, body, ui->focus_count), action, NULL))
        submit(app, form);
    if (ui_button(ui, page_row(ui, body, ui->focus_count),
                  form->registering ? "I already have an account" : "New here? Register", NULL)) {
        form->registering = !form->registering;
        form->error = club->error = (Error){0};
        ui->focus = form->server.text[0] ? ROW_NAME : ROW_SERVER;
    }
    draw_card(ui, page_card(ui, body), form);
    if (form->error.code != ERR_NONE)
        page_problem(ui, &form->error, "check it against your invite");
    else if (club->login)
        page_progress(
            ui, text_format(text, sizeof text, "Connecting to %s…", club->status.address.host));
    else
        page_problem(ui, &club->error, advice_for(club));
    ui_hint(ui, KEY_UP, KEY_DOWN, "Move");
    ui_hint(ui, KEY_ENTER, 0, "Continue");
    ui_hint(ui, KEY_F5, 0, "Test the connection");
    ui_hint(ui, KEY_ESCAPE, 0, "Back");
    ServerAddress address;
    if (ui_key(ui, KEY_F5) && read_address(form, &address, &form->error))
        screen_open_with(app, SCREEN_CHECK, &(ScreenArgs){.address = &address});
    if (ui_key(ui, KEY_ENTER))
        advance(app, form);
    else if (ui_key(ui, KEY_ESCAPE))
        screen_close(app);
    remember_first_server(app, form);
}

static void release(void *state)
{
    explicit_bzero(state, sizeof(LoginForm));
}

static void begin(App *app, void *state, const ScreenArgs *args)
{
    LoginForm *form = state;
    form->after = args->after;
    text_field_set(&form->server, args->invite ? args->invite : app->settings.server);
    text_field_set(&form->name, args->invite || !app->settings.user[0] ? app->settings.name
                                                                       : app->settings.user);
}

const ScreenKind login_screen = {
    .title = "Log in",
    .state_size = sizeof(LoginForm),
    .begin = begin,
    .run = run,
    .release = release,
};
