/* The window's loop: SDL's events become inputs for the top screen, and its overlay is drawn over
 * the road. A menu that has not changed is not drawn again. */
#include "client/ui/app.h"

#include "client/render/overlay_painter.h"
#include "client/ui/gamepad.h"
#include "client/ui/hud.h"
#include "client/ui/screen.h"
#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"

enum {
    MENU_FRAME_MS = 40,
    SOFTWARE_FRAME_MS = 33, /* a graphics card is held to the screen's rate instead */
    HIDDEN_FRAME_MS = 100,
    SCREENSHOT_POLL_MS = 1,
};

typedef struct {
    App app;
    Display *display;
    OverlayPainter *painter;

    OverlayVertex *shown; /* the menu on display, if that is still good */
    size_t shown_count;
} Window;

static void window_destroy(Window *window)
{
    App *app = &window->app;
    screen_close_all(app);
    outing_end(&app->outing);
    club_close(&app->club);
    link_destroy(app->private_link);
    overlay_destroy(app->ui.overlay);
    overlay_painter_destroy(window->painter);
    gamepad_stop();
    display_destroy(window->display);
    sensors_close(app->sensors);
    free(window->shown);
    free(window);
}

static void fit_to_desktop(SDL_Window *window)
{
    SDL_Rect desktop;
    SDL_SetWindowMinimumSize(window, OVERLAY_WIDTH / 4, OVERLAY_HEIGHT / 4);
    if (SDL_GetDisplayUsableBounds(SDL_GetWindowDisplayIndex(window), &desktop) != 0 ||
        (desktop.w >= OVERLAY_WIDTH && desktop.h >= OVERLAY_HEIGHT))
        return;
    SDL_SetWindowSize(window, SDL_min(desktop.w, OVERLAY_WIDTH),
                      SDL_min(desktop.h, OVERLAY_HEIGHT));
    SDL_SetWindowPosition(window, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
}

static Window *window_create(bool offscreen, Error *err)
{
    Window *window = memory_zeroed(1, sizeof *window);
    /* Ctrl+C and a shutdown then close the window as its button does, which saves the ride. */
    if (!offscreen)
        SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "0", SDL_HINT_OVERRIDE);
    window->display = display_create(
        &(DisplayOptions){.width = OVERLAY_WIDTH, .height = OVERLAY_HEIGHT, .offscreen = offscreen},
        err);
    window->painter = window->display ? overlay_painter_create(err) : NULL;
    window->app.ui.overlay = window->painter ? overlay_create(err) : NULL;
    if (!window->app.ui.overlay) {
        window_destroy(window);
        return NULL;
    }
    window->app.ui.pointer = (Point){-1, -1};
    if (!offscreen) {
        fit_to_desktop(display_window(window->display));
        gamepad_start();
    }
    return window;
}

static void feed(Window *window, UiInput input)
{
    App *app = &window->app;
    screen_run(app, display_size(window->display), input);
    if (app->ui.clicked_key && app->screen_count > 0) {
        app->ui.held_key = app->ui.clicked_key;
        screen_run(app, display_size(window->display), (UiInput){.key = app->ui.held_key});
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
    SDL_Window *sdl = display_window(window->display);
    bool full_screen = SDL_GetWindowFlags(sdl) & SDL_WINDOW_FULLSCREEN;
    if (input.key == SDLK_F11)
        SDL_SetWindowFullscreen(sdl, full_screen ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    else if ((input.control && input.key == SDLK_v) || (input.shift && input.key == SDLK_INSERT))
        paste(window);
    else
        feed(window, input);
}

static void move_pointer(Window *window, int x, int y)
{
    Ui *ui = &window->app.ui;
    int width, height;
    SDL_GetWindowSize(display_window(window->display), &width, &height);
    ui->pointer = (Point){ui->overlay->width * x / width, ui->overlay->height * y / height};
}

static void handle_event(Window *window, const SDL_Event *event)
{
    SDL_Keycode pad_key = gamepad_take(event);
    if (pad_key)
        feed(window, (UiInput){.key = pad_key});
    switch (event->type) {
    case SDL_QUIT:
        screen_close_all(&window->app);
        break;
    case SDL_WINDOWEVENT:
        window->shown_count = 0;
        break;
    case SDL_KEYDOWN:
        press_key(window, &event->key);
        break;
    case SDL_TEXTINPUT:
        feed(window, (UiInput){.text = event->text.text});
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
    case SDL_MOUSEBUTTONUP:
        window->app.ui.held_key = 0;
        break;
    case SDL_MOUSEWHEEL:
        feed(window, (UiInput){.wheel = -event->wheel.y});
        break;
    default:
        break;
    }
}

/* Remembers the menu about to be drawn, and says whether it differs from the last. */
static bool menu_has_changed(Window *window)
{
    const Overlay *overlay = window->app.ui.overlay;
    size_t size = overlay->vertex_count * sizeof *overlay->vertices;
    if (window->shown && window->shown_count == overlay->vertex_count &&
        memcmp(window->shown, overlay->vertices, size) == 0)
        return false;
    free(window->shown);
    window->shown = memory_copy(overlay->vertices, size);
    window->shown_count = overlay->vertex_count;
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
    SDL_Window *sdl = display_window(window->display);
    const ScreenKind *kind = app->screens[app->screen_count - 1].kind;
    bool hidden = SDL_GetWindowFlags(sdl) & SDL_WINDOW_MINIMIZED;
    bool on_road = kind->on_road && app->outing.scene && !hidden;
    if (on_road)
        outing_draw_road(&app->outing, app->ui.now_ms);
    if (screen_run(app, display_size(window->display), (UiInput){0}))
        return 0;
    if (!hidden && (menu_has_changed(window) || on_road)) {
        overlay_painter_draw(window->painter, app->ui.overlay);
        display_present(window->display);
    }
    set_title(sdl, kind->title, app->ui.caption);
    if (!on_road)
        return hidden ? HIDDEN_FRAME_MS : MENU_FRAME_MS;
    return display_is_software(window->display) ? SOFTWARE_FRAME_MS : 0;
}

static bool run_screens(Window *window, Error *err)
{
    App *app = &window->app;
    while (app->screen_count > 0) {
        app->ui.now_ms = clock_monotonic_ms();
        club_update(&app->club, &app->settings, &app->trouble);
        if (!outing_update(&app->outing, window->display, app->ui.now_ms, err))
            return false;
        for (SDL_Event event; app->screen_count > 0 && SDL_PollEvent(&event);)
            handle_event(window, &event);
        int frame_ms = app->screen_count > 0 ? draw_frame(window) : 0;
        int64_t early_ms = app->ui.now_ms + frame_ms - clock_monotonic_ms();
        if (early_ms > 0)
            clock_sleep_ms(early_ms);
    }
    return true;
}

bool app_run(const char *invite, Error *err)
{
    Window *window = window_create(false, err);
    if (!window)
        return false;
    App *app = &window->app;
    settings_load(&app->settings, &app->trouble);
    app->stored_settings = app->settings;
    equipment_load(&app->equipment, &app->trouble);
    app->sensors = sensors_open(&(SensorsOptions){(const char *[]){"keyboard"}, 1}, err);
    if (!app->sensors) {
        window_destroy(window);
        return false;
    }
    screen_use_sources(app, NULL, NULL); /* a ride will say what is wrong with them */
    start_screen_open(app);
    ClubLogin last = {.entry = CLUB_RESUME, .name = app->settings.user};
    if (invite)
        login_screen_open(app, AFTER_LOGIN_RACES, invite);
    else if (address_parse(app->settings.server, &last.address, NULL))
        club_log_in(&app->club, &last);
    bool ok = run_screens(window, err);
    window_destroy(window);
    return ok;
}

bool app_show_ride(Ride *ride, Sensors *sensors, Error *err)
{
    Window *window = window_create(false, err);
    if (!window)
        return false;
    window->app.outing = (Outing){.ride = ride, .sensors = sensors};
    pen_screen_open(&window->app);
    bool ok = run_screens(window, err);
    window_destroy(window);
    return ok;
}

static bool wait_for_race_time(Window *window, double at_s, Error *err)
{
    Outing *outing = &window->app.outing;
    for (;; clock_sleep_ms(SCREENSHOT_POLL_MS)) {
        /* A time scale would stretch three seconds of averaging over minutes of the race. */
        outing->readout = (Readout){0};
        if (!outing_update(outing, window->display, 0, err))
            return false;
        const RideView *view = outing->view;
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

bool app_screenshot(Ride *ride, Sensors *sensors, double at_s, const char *path, Error *err)
{
    Window *window = window_create(true, err);
    if (!window)
        return false;
    App *app = &window->app;
    app->outing = (Outing){.ride = ride, .sensors = sensors};
    bool ok = wait_for_race_time(window, at_s, err);
    if (ok) {
        DisplaySize size = display_size(window->display);
        outing_draw_road(&app->outing, 0);
        ui_begin(&app->ui, size.width, size.height, (UiInput){0});
        hud_draw(&app->ui, &app->outing, 0);
        overlay_painter_draw(window->painter, app->ui.overlay);
        ok = display_save_png(window->display, path, err);
    }
    window_destroy(window);
    return ok;
}
