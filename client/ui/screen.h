/* The stack of screens, and all that they share. Only the top one runs. */
#pragma once

#include "client/ride/equipment.h"
#include "client/ui/aids.h"
#include "client/ui/club.h"
#include "client/ui/outing.h"
#include "client/ui/widgets.h"

enum { SCREENS_MAX = 12 };

typedef struct App App;

typedef struct {
    const char *title; /* of the window */
    size_t state_size;
    /* Draws the 3D view that it lies over, and says whether there was one. May be NULL. */
    bool (*draw_scene)(App *app, void *state);
    /* One pass: acts on app->ui.input and describes the screen. */
    void (*run)(App *app, void *state);
    void (*release)(void *state); /* may be NULL */
} ScreenKind;

typedef struct {
    const ScreenKind *kind;
    void *state;
    int focus;
    bool closed;
} Screen;

struct App {
    Display *display;
    Speaker *speaker;
    Ui ui;
    Aids aids;
    int next_profile; /* unless 0, everything is to close and begin again as this rider */
    Screen screens[SCREENS_MAX];
    int screen_count;
    Settings settings, stored_settings;
    Error trouble; /* with stored settings or the account, for the start screen to tell */
    SensorSetup equipment;
    Sensors *sensors; /* open from first to last, so that no ride waits for a connection */
    Link *private_link;
    Club club;
    Outing outing;
};

/* Returns the new screen's zeroed state. */
void *screen_push(App *app, const ScreenKind *kind);
/* Closes the top screen. Its state lasts until the pass is over. */
void screen_close(App *app);
/* Runs one pass of the top screen. True if another is now on top. */
bool screen_run(App *app, UiInput input);
void screen_close_all(App *app);

/* A draw_scene for the screens of an outing. */
bool screen_draw_outing(App *app, void *state);
SceneOptions screen_scene_options(const App *app);
/* Our own server, started on first use and again if it has died. */
Link *screen_private_link(App *app);
/* Stores what has changed in app->settings. */
bool screen_store_settings(App *app, Error *err);
/* Turns app->sensors to the sources in the settings, or to `trial` unless that is NULL. */
bool screen_use_sources(App *app, const char *trial, Error *err);
/* Makes it app->equipment, stored and in use. On failure that is as it was. */
bool screen_store_equipment(App *app, const SensorSetup *setup, Error *err);
/* Starts the ride and opens its pen. */
bool screen_start_ride(App *app, RideOptions options, Error *err);
Setup screen_training_setup(const Settings *settings);
/* The same for training as the settings describe it, but on `course`. */
bool screen_start_training(App *app, Link *link, const char *course, int laps, Error *err);

/* Goes back to the start screen, and on to the route's or the workout's own. */
void screen_open_file(App *app, const char *path);

typedef enum { AFTER_LOGIN_RACES, AFTER_LOGIN_START } AfterLogin;

/* Each pushes its screen, and lives in NAME_screen.c. */
void start_screen_open(App *app);
void training_screen_open(App *app);
/* `course` is a name on `link` or a file's whole path. With no link it is a new file. */
void road_screen_open(App *app, Link *link, const char *course);
void workouts_screen_open(App *app, const char *file); /* `file` may be NULL */
void file_screen_open(App *app, const char *last_file);
void history_screen_open(App *app);
void recovery_screen_open(App *app); /* if there is an unfinished ride */
void rider_screen_open(App *app);
void pairing_screen_open(App *app);
void device_screen_open(App *app, const char *source);
void trainer_screen_open(App *app);
void login_screen_open(App *app, AfterLogin after, const char *invite); /* `invite` may be NULL */
void account_screen_open(App *app);
void races_screen_open(App *app);
void quick_race_screen_open(App *app);
void check_screen_open(App *app, const ServerAddress *address);
void pen_screen_open(App *app);
void ride_screen_open(App *app);
/* A live race ends in its results, which are opened unless they lie under this screen. */
void watch_screen_open(App *app, const ListedEvent *event, bool from_results);
void welcome_screen_open(App *app);
void settings_screen_open(App *app);
void kit_screen_open(App *app);
void profiles_screen_open(App *app);
void results_screen_open(App *app);
void past_results_screen_open(App *app, const ListedEvent *event);

/* "Keyboard", "Trainer"... */
const char *rider_screen_source_name(const App *app);
