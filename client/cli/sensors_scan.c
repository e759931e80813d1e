/* paceline sensors scan */
#include "client/cli/commands.h"
#include "client/platform/loop.h"
#include "client/ride/equipment.h"
#include "common/base/log.h"
#include "common/base/options.h"
#include "common/base/output.h"
#include "common/base/text.h"

#include <stdio.h>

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
