/* paceline sensors scan, pair, forget, list and set: finding equipment, and remembering it. */
#include "client/cli/commands.h"
#include "client/devices/curves.h"
#include "client/platform/loop.h"
#include "client/ride/equipment.h"
#include "common/base/log.h"
#include "common/base/options.h"
#include "common/base/output.h"
#include "common/base/text.h"

#include <stdio.h>
#include <string.h>

enum { POLL_MS = 50 };

#define BAD_PORT "--ant-stick takes a path of up to %d bytes"

/* ---- Finding ---- */

static void print_finds(const FindList *finds, const SensorSetup *setup, bool json)
{
    static const char *const headings[] = {"Name", "Source", "Gives", ">Signal", "", NULL};
    Table *table = table_create(headings);
    json_t *rows = json_array();
    for (const Find *find = finds->items; find < finds->items + finds->count; find++) {
        char roles[ROLES_TEXT_SIZE];
        bool is_paired = setup_find(setup, find->device.source) >= 0;
        json_t *row = equipment_device_to_json(&find->device);
        json_object_set_new(row, "signal_pct",
                            find->signal_pct >= 0 ? json_integer(find->signal_pct) : json_null());
        json_object_set_new(row, "paired", json_boolean(is_paired));
        json_array_append_new(rows, row);
        table_cell(table, "%s", find->device.name);
        table_cell(table, "%s", find->device.source);
        table_cell(table, "%s", roles_format(roles, find->device.roles));
        if (find->signal_pct >= 0)
            table_cell(table, "%d%%", find->signal_pct);
        else
            table_blank(table);
        table_cell(table, "%s", is_paired ? "paired" : "");
    }
    output_either(json, rows, table);
}

static int scan(double duration_s, const char *stick, bool json)
{
    Error err;
    SensorSetup stored;
    if (!equipment_load(profile_at_start(), &stored, &err))
        log_warning("%s", err.message);
    SensorSetup bare = stored;
    bare.device_count = 0;
    if (stick)
        text_copy(bare.ant.stick, sizeof bare.ant.stick, stick);
    Sensors *sensors =
        sensors_open(&(SensorsOptions){(const char *[]){SENSORS_PAIRED}, 1, .setup = &bare}, &err);
    if (!sensors)
        return log_failure(&err);
    log_info("searching for %g s; pedal to wake your trainer", duration_s);
    sensors_search(sensors, true);
    loop_wait((int64_t)(duration_s * 1000));
    FindList finds;
    sensors_found(sensors, &finds);
    sensors_close(sensors);

    for (Radio radio = 0; radio < RADIO_COUNT; radio++)
        if (finds.troubles[radio].code != ERR_NONE)
            log_warning("%s", finds.troubles[radio].message);
    if (finds.count == 0)
        log_info("nothing was found; a trainer that a phone or tablet app holds cannot be seen, "
                 "so close that app");
    if (json || finds.count > 0)
        print_finds(&finds, &stored, json);
    if (!json && finds.count > 0)
        printf("\nChoose yours with `paceline sensors pair SOURCE%s%s`.\n",
               stick ? " --ant-stick " : "", stick ? stick : "");
    return EXIT_DONE;
}

int command_sensors_scan(int argc, char **argv)
{
    double duration_s = 5;
    const char *stick = NULL;
    bool json = false;
    const Usage usage = {
        .command = "paceline sensors scan",
        .summary = "Lists the trainers and sensors in reach of Bluetooth, ANT+ and the network, "
                   "with the --source for each.",
        .example = "paceline sensors scan --seconds 10",
        .options =
            (const Option[]){
                {"--seconds", "N", "how long to search (default 5)", .number = &duration_s,
                 .min = 0.5, .max = 600},
                {"--ant-stick", "PORT", "the ANT+ stick, if not the usual one", .text = &stick},
                JSON_OPTION(json),
                {0},
            },
    };
    int exit_code;
    return options_parse(&usage, argc, argv, &exit_code) ? scan(duration_s, stick, json)
                                                         : exit_code;
}

/* ---- Remembering ---- */

static int print_setup(const SensorSetup *setup, bool json)
{
    static const char *const headings[] = {"Name", "Source", "Roles", NULL};
    Table *table = table_create(headings);
    json_t *devices = json_array();
    for (const DeviceInfo *device = setup->devices; device < setup->devices + setup->device_count;
         device++) {
        char roles[ROLES_TEXT_SIZE];
        json_array_append_new(devices, equipment_device_to_json(device));
        table_cell(table, "%s", device->name);
        table_cell(table, "%s", device->source);
        table_cell(table, "%s", roles_format(roles, device->roles));
    }
    output_either(json,
                  json_pack("{so si si ss sb}", "devices", devices, "feel_pct", setup->feel_pct,
                            "wheel_mm", setup->wheel_mm, "curve", curve_key(setup->curve),
                            "has_ant_key", setup->ant.key[0] != '\0'),
                  table);
    if (!json)
        printf("\nFeel %d%%, wheel %d mm, power curve %s, ANT+ key %s\n", setup->feel_pct,
               setup->wheel_mm, curve_key(setup->curve), setup->ant.key[0] ? "set" : "not set");
    return EXIT_DONE;
}

static int store_devices(Profile profile, const SensorSetup *setup, bool json)
{
    Error err;
    Settings before, after;
    if (!equipment_save(profile, setup, &err) || !settings_load(profile, &before, &err))
        return log_failure(&err);
    after = before;
    equipment_prefer(setup, &after);
    return settings_save(profile, &before, &after, &err) ? print_setup(setup, json)
                                                         : log_failure(&err);
}

static bool is_port(const char *path)
{
    return strlen(path) < SOURCE_PLACE_SIZE && text_is_clean(path);
}

/* Connects, to learn its name and what it can do. */
static bool meet(const SensorSetup *setup, double patience_s, DeviceInfo *device, Error *err)
{
    char source[SENSORS_SOURCE_SIZE + 1], sentence[SENSORS_SENTENCE_SIZE];
    text_format(source, sizeof source, "=%s", device->source); /* no roles: it is left alone */
    Sensors *sensors =
        sensors_open(&(SensorsOptions){(const char *[]){source}, 1, .setup = setup}, err);
    if (!sensors)
        return false;
    DeviceStatus status;
    int64_t deadline_ms = loop_now_ms() + (int64_t)(patience_s * 1000);
    loop_catch_interrupts();
    while (sensors_device(sensors, source, &status) && !status.offers && !loop_is_interrupted() &&
           loop_now_ms() < deadline_ms)
        loop_wait(POLL_MS);
    sensors_close(sensors);
    text_copy(device->name, sizeof device->name, status.name);
    device->roles = setup_suggest_roles(setup, status.offers);
    char *retrying = strstr(device_status_sentence(sentence, &status), "; trying again");
    if (retrying)
        *retrying = '\0';
    return status.offers || error_set(err, ERR_NOT_FOUND, "nothing was paired: %s%s",
                                      retrying ? "" : "still ", sentence);
}

int command_sensors_pair(int argc, char **argv)
{
    Profile profile = profile_at_start();
    const char *text = NULL, *name = NULL, *stick = NULL;
    double patience_s = 20;
    bool json = false;
    const Usage usage = {
        .command = "paceline sensors pair",
        .summary = "Remembers a device, for every ride that names no --source. It is given the "
                   "roles that suit it, unless you put some in front.",
        .example = "paceline sensors pair power,cadence=ble:F4:12:9A:03:5C:7E",
        .options =
            (const Option[]){
                {"SOURCE", NULL, "as `paceline sensors scan` lists it", .required = true,
                 .text = &text},
                {"--name", "NAME", "what to call it", .text = &name},
                {"--ant-stick", "PORT", "the ANT+ stick, which is remembered too", .text = &stick},
                {"--seconds", "N", "how long to wait for it (default 20)", .number = &patience_s,
                 .min = 0.5, .max = 600},
                JSON_OPTION(json),
                {0},
            },
    };
    int exit_code;
    Error err;
    Source source;
    SensorSetup setup;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    if (!source_parse_device(text, &source, &err))
        return options_mistake(&usage, "%s", err.message);
    if (stick && !is_port(stick))
        return options_mistake(&usage, BAD_PORT, SOURCE_PLACE_SIZE - 1);
    DeviceInfo device = {0};
    source_format(device.source, &source);
    if (!equipment_load(profile, &setup, &err))
        return log_failure(&err);
    if (stick)
        text_copy(setup.ant.stick, sizeof setup.ant.stick, stick);
    if (setup_find(&setup, device.source) >= 0)
        setup_forget(&setup, setup_find(&setup, device.source));
    if (!meet(&setup, patience_s, &device, &err))
        return log_failure(&err);
    if (source.roles != ROLES_ALL)
        device.roles = source.roles;
    if (name)
        text_copy_clean(device.name, sizeof device.name, name);
    return setup_pair(&setup, &device, &err) ? store_devices(profile, &setup, json)
                                             : log_failure(&err);
}

int command_sensors_forget(int argc, char **argv)
{
    Profile profile = profile_at_start();
    const char *text = NULL;
    bool json = false;
    const Usage usage = {
        .command = "paceline sensors forget",
        .summary = "Forgets a paired device. Its roles go back to the trainer.",
        .example = "paceline sensors forget ant:pulse-678",
        .options =
            (const Option[]){
                {"SOURCE", NULL, "as `paceline sensors list` shows it", .required = true,
                 .text = &text},
                JSON_OPTION(json),
                {0},
            },
    };
    int exit_code;
    Error err;
    Source source;
    SensorSetup setup;
    char spelt[SENSORS_SOURCE_SIZE];
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    if (!source_parse_device(text, &source, &err))
        return options_mistake(&usage, "%s", err.message);
    if (!equipment_load(profile, &setup, &err))
        return log_failure(&err);
    int index = setup_find(&setup, source_format(spelt, &source));
    if (index < 0) {
        error_set(&err, ERR_NOT_FOUND, "%s is not paired; see `paceline sensors list`", spelt);
        return log_failure(&err);
    }
    setup_forget(&setup, index);
    return store_devices(profile, &setup, json);
}

int command_sensors_list(int argc, char **argv)
{
    bool json = false;
    const Usage usage = {
        .command = "paceline sensors list",
        .summary = "Shows the paired devices with their roles, and the trainer settings.",
        .example = "paceline sensors list",
        .options = (const Option[]){JSON_OPTION(json), {0}},
    };
    int exit_code;
    Error err;
    SensorSetup setup;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    return equipment_load(profile_at_start(), &setup, &err) ? print_setup(&setup, json)
                                                            : log_failure(&err);
}

int command_sensors_set(int argc, char **argv)
{
    Profile profile = profile_at_start();
    const char *key = NULL, *stick = NULL;
    bool json = false;
    Error err;
    SensorSetup setup;
    bool is_loaded = equipment_load(profile, &setup, &err);
    const Usage usage = {
        .command = "paceline sensors set",
        .summary = "Changes the trainer settings, for every later ride.",
        .example = "paceline sensors set --feel 50",
        .options =
            (const Option[]){
                FEEL_OPTION(setup.feel_pct),
                CLASSIC_TRAINER_OPTIONS(setup),
                {"--ant-key", "KEY", "the ANT+ network key, from thisisant.com", .text = &key},
                {"--ant-stick", "PORT", "the ANT+ stick; \"\" to look for it", .text = &stick},
                JSON_OPTION(json),
                {0},
            },
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    if (!is_loaded)
        return log_failure(&err);
    if (key && !setup_set_ant_key(&setup, key, &err))
        return options_mistake(&usage, "%s", err.message);
    if (stick && !is_port(stick))
        return options_mistake(&usage, BAD_PORT, SOURCE_PLACE_SIZE - 1);
    if (stick)
        text_copy(setup.ant.stick, sizeof setup.ant.stick, stick);
    return equipment_save(profile, &setup, &err) ? print_setup(&setup, json) : log_failure(&err);
}
