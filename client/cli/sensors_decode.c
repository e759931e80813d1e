/* paceline sensors decode */
#include "client/cli/commands.h"
#include "client/devices/curves.h"
#include "client/devices/log_replay.h"
#include "client/ride/equipment.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/options.h"
#include "common/base/output.h"
#include "common/formats/charset.h"

#include <stdio.h>

/* Lines are printed as they come, since a log may have millions. */
typedef struct {
    bool json, has_had_power;
    int64_t count, first_ms;
} Printer;

static json_t *number_if(bool known, double value, int decimals)
{
    return known ? output_rounded(value, decimals) : json_null();
}

static void print_cell(bool known, double value, int decimals)
{
    if (known)
        printf("%8.*f", decimals, value);
    else
        printf("%8s", "-");
}

static void print_line(void *context, int64_t time_ms, const SensorReading *reading)
{
    Printer *printer = context;
    printer->has_had_power |= reading->has_power; /* from then on, silence is sent as 0 W */
    if (printer->count++ == 0)
        printer->first_ms = time_ms;
    if (printer->json) {
        json_t *line =
            json_pack("{sI so so so so sb sb}", "time_ms", (json_int_t)time_ms, "power_w",
                      number_if(printer->has_had_power, reading->power_w, 1), "cadence_rpm",
                      number_if(reading->has_cadence, reading->cadence_rpm, 2), "heart_rate_bpm",
                      number_if(reading->has_heart_rate, reading->heart_rate_bpm, 0), "speed_kmh",
                      number_if(reading->has_speed, reading->speed_kmh, 2), "estimated",
                      reading->estimated, "bridged", reading->bridged);
        fputs(printer->count == 1 ? "[\n  " : ",\n  ", stdout);
        json_dumpf(line, stdout, JSON_REAL_PRECISION(12));
        json_decref(line);
        return;
    }
    if (printer->count == 1)
        printf("%10s%8s%8s%8s%8s\n", "Seconds", "Watts", "rpm", "bpm", "km/h");
    printf("%10.3f", (double)(time_ms - printer->first_ms) / 1000);
    print_cell(printer->has_had_power, reading->power_w, 0);
    print_cell(reading->has_cadence, reading->cadence_rpm, 0);
    print_cell(reading->has_heart_rate, reading->heart_rate_bpm, 0);
    print_cell(reading->has_speed, reading->speed_kmh, 1);
    puts(reading->bridged                                ? "  bridged"
         : reading->estimated                            ? "  estimated"
         : printer->has_had_power && !reading->has_power ? "  silent"
                                                         : "");
}

static int decode(const char *path, const SensorSetup *setup, bool json)
{
    Buffer bytes = {0}, text = {0};
    Error err;
    if (!storage_read(path, SENSOR_LOG_MAX_BYTES, &bytes, &err))
        return log_failure(&err);
    charset_to_utf8(bytes.data, bytes.size, &text);
    buffer_free(&bytes);
    write_u8(&text, '\0');
    Printer printer = {.json = json};
    bool replayed = log_replay((char *)text.data, text.size - 1, setup, print_line, &printer, &err);
    buffer_free(&text);
    if (!replayed) {
        error_prefix(&err, "%s", path);
        return log_failure(&err);
    }
    if (printer.count == 0)
        log_warning("%s holds no packets", path);
    if (json)
        puts(printer.count ? "\n]" : "[]");
    return EXIT_DONE;
}

int command_sensors_decode(int argc, char **argv)
{
    const char *path = NULL;
    bool json = false;
    /* Not the stored set-up, so that a log reads the same on every computer. */
    SensorSetup setup = SENSOR_SETUP_DEFAULT;
    const Usage usage = {
        .command = "paceline sensors decode",
        .summary = "Replays a --sensor-log through the decoders that a ride uses, and prints what "
                   "a race would be sent after each packet.",
        .example = "paceline sensors decode trainer.log",
        .options =
            (const Option[]){
                {"LOG", NULL, "lines of TIME_MS CHANNEL HEX", .required = true, .text = &path},
                CLASSIC_TRAINER_OPTIONS(setup),
                JSON_OPTION(json),
                {0},
            },
    };
    int exit_code;
    return options_parse(&usage, argc, argv, &exit_code) ? decode(path, &setup, json) : exit_code;
}
