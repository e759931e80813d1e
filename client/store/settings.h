/* What the client remembers for the current profile, in its settings.ini. People may edit the file
 * by hand. */
#pragma once

#include "common/athlete/body.h"
#include "common/base/file.h"
#include "common/event/kit.h"
#include "common/event/rules.h"

enum {
    SETTINGS_TEXT_SIZE = 512,
    SETTINGS_SOURCES_MAX = 4,
    SETTINGS_SERVERS_MAX = 8,
    SETTINGS_BOTS_DEFAULT = 20,
    SETTINGS_WINDOW_MAX = 16384,
};

typedef enum { UNITS_METRIC, UNITS_IMPERIAL } Units;
typedef enum { GRAPHICS_AUTO, GRAPHICS_LOW, GRAPHICS_STANDARD, GRAPHICS_HIGH } Graphics;

typedef struct {
    char name[NAME_SIZE]; /* empty on a first run */
    Body body;
    Kit kit;
    Units units;

    char server[SETTINGS_TEXT_SIZE]; /* the last one's URL, with its pin; empty if none */
    char user[NAME_SIZE];
    char servers[SETTINGS_SERVERS_MAX][SETTINGS_TEXT_SIZE]; /* URLs and invites, newest first */
    int server_count;

    char sources[SETTINGS_SOURCES_MAX][SETTINGS_TEXT_SIZE]; /* as --source takes them */
    int source_count;

    int window_width, window_height; /* 0: the default */
    bool full_screen, large_hud, hide_keys, reduced_motion;
    int camera;
    Graphics quality;
    int volume_pct;

    /* The last training ride; see training_from_settings */
    char course[PATH_SIZE];
    char workout[PATH_SIZE]; /* a built-in one's name or a file; empty for none */
    int laps, bots, level;
    int minutes; /* a race over this time; 0: over laps */
    double wkg;  /* the bots' threshold; 0: by `level` */
    bool my_level, adaptive, ghost, reverse;
    Model model;
    Company company;
    Weather weather;
} Settings;

Settings settings_defaults(void);
/* With no file, gives the defaults. A broken file gives them too, and false with the line. */
bool settings_load(Settings *out, Error *err);
/* The same for any file. */
bool settings_read(const char *path, Settings *out, Error *err);
/* The rider's name in a file, even one with a mistake in it; empty if it has none. */
void settings_read_name(const char *path, char name[NAME_SIZE]);
/* Writes only what differs from `before`, the settings as they were loaded or last saved, so that
 * it keeps what login_remember or another client has stored meanwhile. Never replaces a file that
 * it cannot read. */
bool settings_save(const Settings *before, const Settings *after, Error *err);

/* Whether the rider has yet to be asked for their name and body. */
bool settings_is_first_run(const Settings *settings);
/* Copies what belongs to the computer and not to the person: screen, sound and sensors. */
void settings_copy_computer(Settings *to, const Settings *from);
/* Puts a URL or an invite link first among `servers`, in place of any to the same host and port. */
void settings_remember_server(Settings *settings, const char *link);
/* The remembered one with the same host and port, or NULL. */
const char *settings_find_server(const Settings *settings, const char *link);
