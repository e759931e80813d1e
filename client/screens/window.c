/* The window's loop: the top screen's overlay is drawn over the road. A menu that has not changed
 * is not drawn again. */
#include "client/screens/window.h"

#include "client/hud/hud.h"
#include "client/render/overlay_painter.h"
#include "client/screens/screen.h"
#include "client/store/profiles.h"
#include "client/toolkit/gamepad.h"
#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <limits.h>

enum {
    MENU_FRAME_MS = 40,
    SOFTWARE_FRAME_MS = 33, /* a graphics card is held to the screen's rate instead */
    HIDDEN_FRAME_MS = 100,
    SCREENSHOT_POLL_MS = 1,
    SCREENSHOT_STEP_MS = 250,
};

typedef struct {
    App app;
    OverlayPainter *painter;
    int full_screen, resolution; /* the settings as they have been put into effect */

    OverlayVertex *last_menu; /* the menu on display, if that is still good */
    size_t last_menu_count;
    bool letter_is_spent; /* its key opened a screen, where it must not be typed as well */
} Window;

/* Ends all that belongs to one rider. */
static void close_profile(App *app)
{
    screen_close_all(app);
    shown_ride_end(&app->shown_ride);
    club_link_close(&app->club);
    link_destroy(app->private_link);
    sensors_close(app->sensors);
    *app = (App){.kinds = app->kinds,
                 .profile = app->profile,
                 .display = app->display,
                 .speaker = app->speaker,
                 .ui = app->ui};
}

static void window_destroy(Window *window)
{
    App *app = &window->app;
    close_profile(app);
    overlay_destroy(app->ui.overlay);
    overlay_painter_destroy(window->painter);
    speaker_close(app->speaker);
    gamepad_stop();
    display_destroy(app->display);
    free(window->last_menu);
    free(window);
}

/* This many lines tall, or as many as the desktop has room for. */
static void fit_to_desktop(SDL_Window *window, int lines)
{
    SDL_Rect desktop = {.w = INT_MAX, .h = INT_MAX};
    SDL_SetWindowMinimumSize(window, OVERLAY_WIDTH / 4, OVERLAY_HEIGHT / 4);
    SDL_GetDisplayUsableBounds(SDL_GetWindowDisplayIndex(window), &desktop);
    SDL_SetWindowSize(window, SDL_min(desktop.w, lines * OVERLAY_WIDTH / OVERLAY_HEIGHT),
                      SDL_min(desktop.h, lines));
    SDL_SetWindowPosition(window, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
}

static void apply_settings(Window *window)
{
    const Settings *settings = &window->app.settings;
    SDL_Window *sdl = display_window(window->app.display);
    int lines = settings_resolution_lines(settings);
    if (settings->resolution != window->resolution)
        fit_to_desktop(sdl, lines ? lines : OVERLAY_HEIGHT);
    if (settings->full_screen != window->full_screen)
        SDL_SetWindowFullscreen(sdl, settings->full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    window->resolution = settings->resolution;
    window->full_screen = settings->full_screen;
}

static Window *window_create(Profile profile, bool offscreen, Error *err)
{
    Window *window = memory_zeroed(1, sizeof *window);
    window->app.profile = profile;
    window->app.kinds = SCREEN_TABLE;
    /* Ctrl+C and a shutdown then close the window as its button does, which saves the ride. */
    if (!offscreen)
        SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "0", SDL_HINT_OVERRIDE);
    /* An input method shows the syllables of a CJK name itself, until they are chosen. */
    SDL_SetHint(SDL_HINT_IME_INTERNAL_EDITING, "1");
    window->app.display = display_create(
        &(DisplayOptions){.width = OVERLAY_WIDTH, .height = OVERLAY_HEIGHT, .offscreen = offscreen},
        err);
    window->painter = window->app.display ? overlay_painter_create(err) : NULL;
    window->app.ui.overlay = window->painter ? overlay_create(err) : NULL;
    if (!window->app.ui.overlay) {
        window_destroy(window);
        return NULL;
    }
    window->app.ui.pointer = (Point){-1, -1};
    settings_load(profile, &window->app.settings, NULL);
    window->app.stored_settings = window->app.settings;
    if (!offscreen) {
        fit_to_desktop(display_window(window->app.display), OVERLAY_HEIGHT);
        gamepad_start();
        window->app.speaker = speaker_open();
    }
    return window;
}

/* Remembers the menu about to be drawn, and says whether it differs from the last. */
static bool menu_has_changed(Window *window)
{
    const Overlay *overlay = window->app.ui.overlay;
    size_t size = overlay->vertex_count * sizeof *overlay->vertices;
    if (window->last_menu && window->last_menu_count == overlay->vertex_count &&
        memcmp(window->last_menu, overlay->vertices, size) == 0)
        return false;
    free(window->last_menu);
    window->last_menu = memory_copy(overlay->vertices, size);
    window->last_menu_count = overlay->vertex_count;
    return true;
}

static void set_title(SDL_Window *sdl, const char *screen, const char *caption)
{
    char title[2 * UI_CAPTION_SIZE];
    text_format(title, sizeof title, "%s%s%s - Paceline", screen, caption[0] ? ": " : "", caption);
    if (strcmp(title, SDL_GetWindowTitle(sdl)) != 0)
        SDL_SetWindowTitle(sdl, title);
}

/* Returns the least time that this frame should take. */
static int draw_frame(Window *window)
{
    App *app = &window->app;
    SDL_Window *sdl = display_window(window->app.display);
    const Screen *screen = &app->screens[app->screen_count - 1];
    const ScreenKind *kind = screen->kind;
    bool hidden = SDL_GetWindowFlags(sdl) & SDL_WINDOW_MINIMIZED;
    bool on_road = !hidden && kind->draw_scene && kind->draw_scene(app, screen->state);
    if (screen_run(app, (UiInput){0}))
        return 0;
    if (!hidden && (menu_has_changed(window) || on_road)) {
        overlay_painter_draw(window->painter, app->ui.overlay);
        display_present(window->app.display);
    }
    set_title(sdl, kind->title, app->ui.caption);
    if (!on_road)
        return hidden ? HIDDEN_FRAME_MS : MENU_FRAME_MS;
    return display_is_software(window->app.display) ? SOFTWARE_FRAME_MS : 0;
}

static void feed(Window *window, UiInput input)
{
    App *app = &window->app;
    for (int passes = 0; passes < 3 && app->screen_count > 0; passes++) {
        if (input.key == SDLK_F11) {
            app->settings.full_screen = !app->settings.full_screen;
            screen_store_settings(app, &app->trouble);
            return;
        }
        screen_run(app, input);
        input = app->ui.next;
        input.from_panel = true;
        if (!input.key && !input.text)
            return;
        app->ui.held_key = input.key;
    }
}

static void paste(Window *window)
{
    char *text = SDL_GetClipboardText();
    feed(window, (UiInput){.text = text});
    SDL_free(text);
}

static void press_key(Window *window, const SDL_KeyboardEvent *event)
{
    UiInput input = {
        .key = event->keysym.sym == SDLK_KP_ENTER ? SDLK_RETURN : event->keysym.sym,
        .shift = event->keysym.mod & KMOD_SHIFT,
        .control = event->keysym.mod & KMOD_CTRL,
    };
    /* A key held down may move and erase, but must not run through one screen after another. */
    bool may_repeat = (input.key >= SDLK_HOME && input.key <= SDLK_UP) ||
                      input.key == SDLK_BACKSPACE || input.key == SDLK_DELETE;
    if (event->repeat && !may_repeat)
        return;
    int screens = window->app.screen_count;
    if ((input.control && input.key == SDLK_v) || (input.shift && input.key == SDLK_INSERT))
        paste(window);
    else
        feed(window, input);
    window->letter_is_spent =
        window->app.screen_count != screens && input.key >= SDLK_a && input.key <= SDLK_z;
}

static void move_pointer(Window *window, int x, int y)
{
    Ui *ui = &window->app.ui;
    int width, height;
    SDL_GetWindowSize(display_window(window->app.display), &width, &height);
    ui->pointer = (Point){ui->overlay->width * x / width, ui->overlay->height * y / height};
}

/* Turns one of SDL's events into passes of the top screen. Keyboard, mouse and gamepad all become
 * the same few kinds of input. */
static void take_event(Window *window, const SDL_Event *event)
{
    SDL_Keycode pad_key = gamepad_take(event);
    if (pad_key) {
        window->app.ui.held_key = pad_key;
        feed(window, (UiInput){.key = pad_key, .from_pad = true});
    }
    switch (event->type) {
    case SDL_QUIT:
        screen_close_all(&window->app);
        break;
    case SDL_WINDOWEVENT:
        window->last_menu_count = 0;
        break;
    case SDL_KEYDOWN:
        press_key(window, &event->key);
        break;
    case SDL_TEXTINPUT:
        if (!window->letter_is_spent)
            feed(window, (UiInput){.text = event->text.text});
        window->letter_is_spent = false;
        break;
    case SDL_MOUSEMOTION:
        move_pointer(window, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
        move_pointer(window, event->button.x, event->button.y);
        if (event->button.button == SDL_BUTTON_LEFT)
            feed(window, (UiInput){.click = true});
        else if (event->button.button == SDL_BUTTON_RIGHT)
            paste(window);
        break;
    case SDL_KEYUP:
    case SDL_CONTROLLERBUTTONUP:
    case SDL_CONTROLLERDEVICEREMOVED:
    case SDL_MOUSEBUTTONUP:
        window->app.ui.held_key = 0;
        break;
    case SDL_DROPFILE:
        if (!window->app.shown_ride.view) {
            screen_open_file(&window->app, event->drop.file);
            feed(window, (UiInput){0});
        }
        SDL_free(event->drop.file);
        break;
    case SDL_MOUSEWHEEL:
        feed(window, (UiInput){.wheel = -event->wheel.y});
        break;
    default:
        break;
    }
}

static bool run_screens(Window *window, Error *err)
{
    App *app = &window->app;
    while (app->screen_count > 0 && !app->next_profile) {
        apply_settings(window);
        app->ui.now_ms = clock_monotonic_ms();
        club_link_update(app->profile, &app->club, &app->settings, &app->trouble);
        if (!shown_ride_update(&app->shown_ride, app->display, screen_scene_options(app),
                               app->ui.now_ms, err))
            return false;
        shown_ride_sound(&app->shown_ride, app->speaker, app->settings.volume_pct / 100.0);
        for (SDL_Event event; app->screen_count > 0 && SDL_PollEvent(&event);)
            take_event(window, &event);
        int frame_ms = app->screen_count > 0 ? draw_frame(window) : 0;
        int64_t early_ms = app->ui.now_ms + frame_ms - clock_monotonic_ms();
        if (early_ms > 0)
            clock_sleep_ms(early_ms);
    }
    return true;
}

static bool open_profile(App *app, const char *invite, Error *err)
{
    bool is_readable = settings_load(app->profile, &app->settings, &app->trouble);
    app->stored_settings = app->settings;
    equipment_load(app->profile, &app->equipment, &app->trouble);
    app->sensors = sensors_open(&(SensorsOptions){(const char *[]){"keyboard"}, 1}, err);
    if (!app->sensors)
        return false;
    screen_use_sources(app, NULL, NULL); /* a ride will say what is wrong with them */
    screen_open(app, SCREEN_START);
    ClubLogin last = {.entry = CLUB_RESUME, .name = app->settings.user};
    if (invite)
        screen_open_with(app, SCREEN_LOGIN,
                         &(ScreenArgs){.after = AFTER_LOGIN_RACES, .invite = invite});
    else if (address_parse(app->settings.server, &last.address, NULL))
        club_link_log_in(app->profile, &app->club, &last);
    if (is_readable && !app->settings.name[0])
        screen_open(app, SCREEN_WELCOME);
    screen_open(app, SCREEN_RECOVERY);
    return true;
}

bool window_run(Profile profile, const char *invite, const char *file, Error *err)
{
    Window *window = window_create(profile, false, err);
    if (!window)
        return false;
    App *app = &window->app;
    bool ok = open_profile(app, invite, err);
    if (ok && file && app->settings.name[0])
        screen_open_file(app, file);
    else if (ok && !invite && profile_count() > 1)
        screen_open(app, SCREEN_PROFILES);
    while (ok && (ok = run_screens(window, err)) && app->next_profile) {
        Profile next = {app->next_profile};
        close_profile(app);
        if (profile_choose(next, &app->trouble))
            app->profile = next;
        ok = open_profile(app, NULL, err);
    }
    window_destroy(window);
    return ok;
}

bool window_show_ride(Profile profile, Ride *ride, Sensors *sensors, Error *err)
{
    Window *window = window_create(profile, false, err);
    if (!window)
        return false;
    window->app.shown_ride = (ShownRide){.ride = ride, .sensors = sensors};
    screen_open(&window->app, SCREEN_PEN);
    bool ok = run_screens(window, err);
    window_destroy(window);
    return ok;
}

static bool wait_for_race_time(Window *window, double at_s, Error *err)
{
    ShownRide *shown = &window->app.shown_ride;
    for (;; clock_sleep_ms(SCREENSHOT_POLL_MS)) {
        /* A time scale would stretch three seconds of averaging over minutes of the race. */
        shown->readout = (Readout){0};
        if (!shown_ride_update(shown, window->app.display, screen_scene_options(&window->app), 0,
                               err))
            return false;
        const RideView *view = shown->view;
        if (view->phase == RIDE_FAILED)
            return error_set(err, view->error.code, "%s", view->error.message);
        if (view->course && view->phase >= RIDE_RACING && view->race_time_s >= at_s)
            return true;
        if (view->phase == RIDE_OVER)
            return error_set(err, ERR_RANGE,
                             "the race was over after %.0f s; choose an earlier --at",
                             view->race_time_s);
    }
}

bool window_screenshot(Profile profile, Ride *ride, Sensors *sensors, double at_s, const char *path,
                       Error *err)
{
    Window *window = window_create(profile, true, err);
    if (!window)
        return false;
    App *app = &window->app;
    app->shown_ride = (ShownRide){.ride = ride, .sensors = sensors};
    bool ok = wait_for_race_time(window, at_s, err);
    if (ok) {
        DisplaySize size = display_size(window->app.display);
        /* The crowd needs a step to notice the riders. */
        shown_ride_draw_road(&app->shown_ride, SCREENSHOT_STEP_MS);
        app->ui.units = units_of(app->settings.imperial);
        ui_begin(&app->ui, size.width, size.height, (UiInput){0});
        hud_draw(&app->ui, &app->shown_ride, 0);
        overlay_painter_draw(window->painter, app->ui.overlay);
        ok = display_save_png(window->app.display, path, err);
    }
    window_destroy(window);
    return ok;
}
