/* One table says where each setting stands in the file and what it may be. */
#include "client/store/settings.h"

#include "client/store/config_folder.h"
#include "client/store/ini_file.h"
#include "client/store/setting.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { SETTINGS_VERSION = 1, CAMERAS_MAX = 20 };

#define AT(member) offsetof(Settings, member), sizeof(((Settings *)0)->member)
#define LIST_AT(member, count)                                                                     \
    offsetof(Settings, member), SETTINGS_TEXT_SIZE, .count_offset = offsetof(Settings, count)
#define WORDS(...) .words = ((const char *const[]){__VA_ARGS__, NULL})

static const Setting table[] = {
    {"rider", "name", SETTING_TEXT, AT(name)},
    {"rider", "mass_kg", SETTING_NUMBER, AT(body.mass_kg), BODY_MASS_MIN_KG, BODY_MASS_MAX_KG,
     "kg"},
    {"rider", "height_cm", SETTING_NUMBER, AT(body.height_cm), BODY_HEIGHT_MIN_CM,
     BODY_HEIGHT_MAX_CM, "cm"},
    {"rider", "ftp_w", SETTING_NUMBER, AT(body.ftp_w), BODY_FTP_MIN_W, BODY_FTP_MAX_W, "W"},
    {"rider", "units", SETTING_CHOICE, AT(units), WORDS("metric", "imperial")},

    {"kit", "figure", SETTING_COUNT, AT(kit.figure), 0, KIT_FIGURE_COUNT - 1},
    {"kit", "bike", SETTING_CHOICE, AT(kit.bike), WORDS("road", "aero", "climbing", "classic")},
    {"kit", "jersey", SETTING_COLOUR, AT(kit.jersey)},
    {"kit", "helmet", SETTING_COLOUR, AT(kit.helmet)},
    {"kit", "frame", SETTING_COLOUR, AT(kit.frame)},

    {"club", "server", SETTING_TEXT, AT(server)},
    {"club", "user", SETTING_TEXT, AT(user)},
    {"club", "known", SETTING_LIST, LIST_AT(servers, server_count), .max = SETTINGS_SERVERS_MAX},

    {"sensors", "source", SETTING_LIST, LIST_AT(sources, source_count),
     .max = SETTINGS_SOURCES_MAX},

    {"screen", "width", SETTING_COUNT, AT(window_width), 0, SETTINGS_WINDOW_MAX, "px"},
    {"screen", "height", SETTING_COUNT, AT(window_height), 0, SETTINGS_WINDOW_MAX, "px"},
    {"screen", "full_screen", SETTING_SWITCH, AT(full_screen)},
    {"screen", "quality", SETTING_CHOICE, AT(quality), WORDS("auto", "low", "standard", "high")},
    {"hud", "large", SETTING_SWITCH, AT(large_hud)},
    {"hud", "hide_keys", SETTING_SWITCH, AT(hide_keys)},
    {"hud", "reduced_motion", SETTING_SWITCH, AT(reduced_motion)},
    {"hud", "camera", SETTING_COUNT, AT(camera), 0, CAMERAS_MAX},
    {"sound", "volume", SETTING_COUNT, AT(volume_pct), 0, 100, "%"},

    {"training", "course", SETTING_TEXT, AT(course)},
    {"training", "workout", SETTING_TEXT, AT(workout)},
    {"training", "laps", SETTING_COUNT, AT(laps), 0, LAPS_MAX},
    {"training", "minutes", SETTING_COUNT, AT(minutes), 0, DURATION_MAX_S / 60.0, "min"},
    {"training", "bots", SETTING_COUNT, AT(bots), 0, HOSTED_BOTS_MAX},
    {"training", "level", SETTING_COUNT, AT(level), LEVEL_MIN, LEVEL_MAX},
    {"training", "wkg", SETTING_NUMBER, AT(wkg), 0, BOT_WKG_MAX, "W/kg"},
    {"training", "my_level", SETTING_SWITCH, AT(my_level)},
    {"training", "adaptive", SETTING_SWITCH, AT(adaptive)},
    {"training", "ghost", SETTING_SWITCH, AT(ghost)},
    {"training", "reverse", SETTING_SWITCH, AT(reverse)},
    {"training", "model", SETTING_CHOICE, AT(model), WORDS("race", "paper")},
    {"training", "company", SETTING_CHOICE, AT(company), WORDS("race", "free", "pace", "workout")},

    {"weather", "temperature_c", SETTING_NUMBER, AT(weather.temperature_c), TEMPERATURE_MIN_C,
     TEMPERATURE_MAX_C, "°C"},
    {"weather", "humidity", SETTING_NUMBER, AT(weather.humidity_pct), 0, 100, "%"},
    {"weather", "wind_mps", SETTING_NUMBER, AT(weather.wind_mps), 0, WIND_MAX_MPS, "m/s"},
    {"weather", "wind_from", SETTING_NUMBER, AT(weather.wind_from_deg), 0, 360, "°"},
    {"weather", "rain", SETTING_NUMBER, AT(weather.rain), 0, 1},
    {"weather", "fog", SETTING_NUMBER, AT(weather.fog), 0, 1},
    {"weather", "hour", SETTING_NUMBER, AT(weather.hour), 0, 24},
};

static const char *const computer_sections[] = {"sensors", "screen", "sound"};

Settings settings_defaults(void)
{
    return (Settings){
        .body = BODY_DEFAULT,
        .kit = {.jersey = 0xF76B15, .helmet = 0xF4F4F2, .frame = 0x202328},
        .volume_pct = 70,
        .course = "lake",
        .bots = SETTINGS_BOTS_DEFAULT,
        .level = LEVEL_DEFAULT,
        .weather = WEATHER_DEFAULT,
    };
}

/* ---- Reading ---- */

static bool read_version(const char *value, Error *err)
{
    double version;
    if (!setting_parse_number(value, NULL, &version))
        return error_set(err, ERR_MALFORMED, "version must be a number, not \"%s\"", value);
    return version <= SETTINGS_VERSION ||
           error_set(err, ERR_UNSUPPORTED, "this file was written by a newer Paceline");
}

/* Sets *known to false for a key that means nothing to us. */
static bool read_line(const IniLine *line, Settings *out, bool *known, Error *err)
{
    *known = true;
    if (!line->key || !line->value[0])
        return true;
    if (ini_line_sets(line, "", "version"))
        return read_version(line->value, err);
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (ini_line_sets(line, table[i].section, table[i].key))
            return setting_read(&table[i], line->value, out, err);
    *known = false;
    return true;
}

static bool read_file(const char *path, IniFile *file, bool warn, Settings *out, Error *err)
{
    *out = settings_defaults();
    if (!ini_file_read(path, file, err))
        return false;
    for (int i = 0; i < file->line_count; i++) {
        const IniLine *line = &file->lines[i];
        bool known;
        if (!read_line(line, out, &known, err))
            return error_prefix(err, "%s, line %d", path, i + 1);
        if (warn && !known)
            log_warning("%s, line %d: [%s] has no setting called %s", path, i + 1, line->section,
                        line->key);
    }
    return true;
}

bool settings_read(const char *path, Settings *out, Error *err)
{
    IniFile file = {0};
    bool loaded = read_file(path, &file, true, out, err);
    ini_file_free(&file);
    if (!loaded)
        *out = settings_defaults();
    return loaded;
}

bool settings_load(Settings *out, Error *err)
{
    char path[PATH_SIZE];
    *out = settings_defaults();
    return config_folder_path(path, SETTINGS_FILE, err) && settings_read(path, out, err);
}

void settings_read_name(const char *path, char name[NAME_SIZE])
{
    IniFile file = {0};
    name[0] = '\0';
    ini_file_read(path, &file, NULL);
    for (int i = 0; i < file.line_count; i++)
        if (ini_line_sets(&file.lines[i], "rider", "name"))
            text_copy_clean(name, NAME_SIZE, file.lines[i].value);
    ini_file_free(&file);
}

/* ---- Writing ---- */

static bool apply_change(IniFile *file, const Setting *setting, const Settings *before,
                         const Settings *after, Error *err)
{
    SettingValues old, new;
    setting_show(setting, before, &old);
    setting_show(setting, after, &new);
    bool changed = old.count != new.count;
    for (int i = 0; i < new.count && !changed; i++)
        changed = strcmp(old.texts[i], new.texts[i]) != 0;
    if (!changed)
        return true;
    Settings scratch = {0}; /* never write what could not be read again */
    for (int i = 0; i < new.count; i++)
        if (!setting_read(setting, new.texts[i], &scratch, err))
            return false;
    ini_file_set(file, setting->section, setting->key, new.texts, new.count);
    return true;
}

static bool apply_changes(IniFile *file, const Settings *before, const Settings *after, Error *err)
{
    char number[SETTING_WORD_SIZE];
    const char *version = text_format(number, sizeof number, "%d", SETTINGS_VERSION);
    ini_file_set(file, "", "version", &version, 1);
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (!apply_change(file, &table[i], before, after, err))
            return false;
    return true;
}

bool settings_save(const Settings *before, const Settings *after, Error *err)
{
    int lock = config_folder_lock(err);
    if (lock < 0)
        return false;
    char path[PATH_SIZE];
    IniFile file = {0};
    Settings stored;
    bool saved = config_folder_path(path, SETTINGS_FILE, err) &&
                 read_file(path, &file, false, &stored, err) &&
                 apply_changes(&file, before, after, err) && ini_file_write(path, &file, err);
    ini_file_free(&file);
    close(lock);
    return saved;
}

/* ---- In memory ---- */

bool settings_is_first_run(const Settings *settings)
{
    return !settings->name[0];
}

void settings_copy_computer(Settings *to, const Settings *from)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        for (size_t j = 0; j < COUNT_OF(computer_sections); j++)
            if (strcmp(table[i].section, computer_sections[j]) == 0)
                setting_copy(&table[i], to, from);
}

static const char *host_and_port(const char *link, size_t *length)
{
    const char *scheme_end = strstr(link, "://");
    const char *host = scheme_end ? scheme_end + strlen("://") : link;
    *length = strcspn(host, "/?#");
    return host;
}

static int find_server(const Settings *settings, const char *link)
{
    size_t length, known_length;
    const char *host = host_and_port(link, &length);
    for (int i = 0; i < settings->server_count; i++) {
        const char *known = host_and_port(settings->servers[i], &known_length);
        if (length == known_length && strncasecmp(host, known, length) == 0)
            return i;
    }
    return -1;
}

const char *settings_find_server(const Settings *settings, const char *link)
{
    int index = find_server(settings, link);
    return index < 0 ? NULL : settings->servers[index];
}

void settings_remember_server(Settings *settings, const char *link)
{
    char newest[SETTINGS_TEXT_SIZE]; /* `link` may be one of those that move */
    text_copy_clean(newest, sizeof newest, link);
    int replaced = find_server(settings, newest);
    if (replaced < 0 && settings->server_count < SETTINGS_SERVERS_MAX)
        settings->server_count++;
    if (replaced < 0)
        replaced = settings->server_count - 1;
    memmove(settings->servers + 1, settings->servers, replaced * sizeof newest);
    text_copy(settings->servers[0], SETTINGS_TEXT_SIZE, newest);
}
