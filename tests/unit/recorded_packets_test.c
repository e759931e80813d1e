/* Every row of the table of packets from real devices, where that table is at hand. A row's check
 * must account for each of its expected values, so none can be passed over. */
#include "client/devices/meter.h"
#include "client/protocols/dircon.h"
#include "client/protocols/fec.h"
#include "client/protocols/ftms.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "tests/support/hex.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdio.h>

#define TABLE "../shared/trainer-packets.tsv"

typedef struct {
    const char *protocol, *channel, *hex, *expected;
    Buffer bytes, before;
    int checked; /* of its values */
} PacketRow;

/* The text after "key=" in a list such as "a=1;b=2", or NULL. */
static const char *lookup(const PacketRow *row, const char *key)
{
    for (const char *at = row->expected; (at = strstr(at, key)); at++)
        if ((at == row->expected || at[-1] == ';') && at[strlen(key)] == '=')
            return at + strlen(key) + 1;
    return NULL;
}

/* For a value that goes into an encoder, whose bytes are then compared. */
static double given(PacketRow *row, const char *key)
{
    assert_non_null(lookup(row, key));
    row->checked++;
    return strtod(lookup(row, key), NULL);
}

/* NAN stands for a value that the packet marks as missing. */
static void check(PacketRow *row, const char *key, double value)
{
    const char *text = lookup(row, key);
    if (!text)
        return;
    const char *point = text + strcspn(text, ".;");
    double last_digit = *point == '.' ? pow(10, -(double)strcspn(point + 1, ";")) : 1e-9;
    if (text_starts_with(text, "na") ? !isnan(value)
                                     : !(fabs(value - strtod(text, NULL)) <= 0.51 * last_digit))
        fail_msg("%s decodes as %g in %s", key, value, row->expected);
    row->checked++;
}

static void check_text(PacketRow *row, const char *key, const char *text)
{
    const char *wanted = lookup(row, key);
    if (wanted && (strcspn(wanted, ";") != strlen(text) || !text_starts_with(wanted, text)))
        fail_msg("%s decodes as %s in %s", key, text, row->expected);
    row->checked += wanted != NULL;
}

static double optional(double value)
{
    return value < 0 ? NAN : value;
}

static void check_command(const TrainerCommand command, const uint8_t *bytes, size_t size)
{
    assert_int_equal(command.size, size);
    assert_memory_equal(command.bytes, bytes, size);
}

static void check_bike_data(PacketRow *row, const uint8_t *bytes, size_t size)
{
    static const char *const keys[FTMS_FIELD_COUNT] = {
        "speed_kmh", "avg_speed_kmh", "cadence_rpm", "avg_cadence_rpm", "distance_m", "resistance",
        "power_w",   "avg_power_w",   "kcal",        "kcal_h",          "kcal_min",   "hr_bpm",
        "met",       "elapsed_s",     "remaining_s"};
    FtmsBikeData data = ftms_decode_bike_data(bytes, size);
    for (int field = 0; field < FTMS_FIELD_COUNT; field++) {
        assert_true(lookup(row, keys[field]) || !data.present[field]);
        check(row, keys[field], data.present[field] ? data.values[field] : NAN);
    }
    check(row, "truncated", data.truncated);
}

static void check_control_point(PacketRow *row, const uint8_t *bytes, size_t size)
{
    FtmsReply reply;
    int op = (int)given(row, "op");
    assert_int_equal(ftms_decode_reply(bytes, size, &reply), op == 0x80);
    if (op == 0x80) {
        check(row, "request", reply.op);
        check(row, "result", reply.result);
    } else if (op == FTMS_SIMULATE) {
        check_command(
            ftms_encode_road((SensorRoad){given(row, "grade_pct") / 100, given(row, "wind_ms"),
                                          1 - given(row, "cw_kgm") / 0.51, given(row, "crr")}),
            bytes, size);
    } else {
        check_command(op == FTMS_TARGET_POWER
                          ? ftms_encode_target_power(given(row, "target_w"))
                          : ftms_encode_resistance(given(row, "level"), size == 2),
                      bytes, size);
    }
}

static void check_status(PacketRow *row, const uint8_t *bytes, size_t size)
{
    FtmsStatus status = ftms_decode_status(bytes, size);
    assert_false(status.ends_control);
    check(row, "op", status.op);
    check(row, "truncated", status.truncated);
    check(row, "target_w", status.target_w);
    check(row, "wind_ms", status.road.headwind_mps);
    check(row, "grade_pct", status.road.grade * 100);
    check(row, "crr", status.road.rolling_resistance);
    check(row, "cw_kgm", 0.51 * (1 - status.road.draft));
}

static void check_features(PacketRow *row, const uint8_t *bytes, size_t size)
{
    FtmsFeatures features = ftms_decode_features(bytes, size);
    check(row, "cadence", features.cadence);
    check(row, "power", features.power);
    check(row, "set_resistance", features.sets_resistance);
    check(row, "set_power", features.sets_power);
    check(row, "set_sim", features.simulates);
    check(row, "spin_down", features.spins_down);
}

static void check_range(PacketRow *row, const uint8_t *bytes, size_t size)
{
    bool is_power = lookup(row, "min_w");
    FtmsRange range =
        (is_power ? ftms_decode_power_range : ftms_decode_resistance_range)(bytes, size);
    check(row, is_power ? "min_w" : "min", range.min);
    check(row, is_power ? "max_w" : "max", range.max);
    check(row, is_power ? "step_w" : "step", range.step);
}

static void check_counts(PacketRow *row, CyclingData data)
{
    check(row, "power_w", data.has_power ? (double)data.power_w : NAN);
    check(row, "acc_torque_nm", data.has_torque ? data.accumulated_torque_nm : NAN);
    assert_int_equal(data.wheel.present, lookup(row, "wheel_revs") != NULL);
    assert_int_equal(data.crank.present, lookup(row, "crank_revs") != NULL);
    check(row, "wheel_revs", data.wheel.turns);
    check(row, "wheel_time", data.wheel.time);
    check(row, "crank_revs", data.crank.turns);
    check(row, "crank_time", data.crank.time);
}

/* Rates go through a Meter, with a wheel whose km/h read as rpm times 0.06. */
static void check_cycling(PacketRow *row, const uint8_t *bytes, size_t size)
{
    Channel channel = channel_named(row->channel);
    bool is_power = channel == CHANNEL_CYCLING_POWER;
    check_counts(row,
                 (is_power ? cycling_decode_power : cycling_decode_speed_cadence)(bytes, size));
    Meter meter = meter_make(1000, 0);
    Buffer earlier = hex_bytes("2000390004003118"); /* gives a repeat a cadence to hold: 30 rpm */
    bool holds = strstr(row->expected, "=hold"), resets = strstr(row->expected, "=reset");
    meter_take(&meter, channel, earlier.data, holds ? earlier.size : 0, 500);
    buffer_free(&earlier);
    meter_take(&meter, channel, row->before.data, row->before.size, 1000);
    meter_take(&meter, channel, bytes, size, 2000);
    SensorReading reading = meter_read(&meter, 2000);
    if (holds || resets) {
        assert_true(holds ? reading.cadence_rpm == 30 : !reading.has_speed);
        row->checked++;
        return;
    }
    check(row, "cadence_rpm", reading.cadence_rpm);
    check(row, "wheel_rpm", reading.speed_kmh / 0.06);
}

static void check_heart(PacketRow *row, const uint8_t *bytes, size_t size)
{
    HeartData heart = cycling_decode_heart_rate(bytes, size);
    char intervals[64] = "";
    for (int i = 0; i < heart.interval_count; i++)
        text_format(intervals + strlen(intervals), 8, "%s%d", i ? "," : "", heart.intervals[i]);
    check(row, "hr_bpm", heart.rate_bpm);
    check(row, "contact", heart.senses_contact ? (double)heart.has_contact : NAN);
    check_text(row, "rr_1024", intervals);
}

static void check_battery(PacketRow *row, const uint8_t *bytes, size_t size)
{
    check(row, "battery_pct", cycling_decode_battery(bytes, size));
}

static TrainerCommand fec_order(PacketRow *row, FecPageNumber number)
{
    if (number == FEC_RESISTANCE)
        return fec_encode_resistance(given(row, "resistance_pct") / 100);
    if (number == FEC_TARGET_POWER)
        return fec_encode_target_power(given(row, "target_w"));
    if (number == FEC_TRACK)
        return fec_encode_track((SensorRoad){.grade = given(row, "grade_pct") / 100,
                                             .rolling_resistance = given(row, "crr")});
    /* What is ours to choose must be what the row has, or the bytes will differ. */
    row->checked += number == FEC_WIND ? 1 : 3;
    if (number == FEC_WIND)
        return fec_encode_wind((SensorRoad){.headwind_mps = given(row, "wind_kmh") / 3.6,
                                            .draft = 1 - given(row, "draft")});
    return fec_encode_user(given(row, "rider_kg"));
}

static void check_fec(PacketRow *row, const uint8_t *bytes, size_t size)
{
    FecPage page = fec_decode(bytes);
    char echo[9];
    check(row, "page", page.number);
    if (page.number == FEC_GENERAL) {
        check(row, "type", page.general.type);
        check(row, "elapsed_s", page.general.elapsed_s);
        check(row, "distance_m", page.general.distance_m);
        check(row, "speed_ms", page.general.speed_mps);
        check(row, "hr_bpm", optional(page.general.heart_rate_bpm));
        check(row, "state", page.general.state);
    } else if (page.number == FEC_TRAINER) {
        check(row, "events", page.trainer.events);
        check(row, "cadence_rpm", optional(page.trainer.cadence_rpm));
        check(row, "acc_power_w", page.trainer.accumulated_w);
        check(row, "power_w", page.trainer.power_w);
        check(row, "status", page.trainer.needs);
        check(row, "limit", page.trainer.limit);
        check(row, "state", page.trainer.state);
    } else if (page.number == FEC_COMMAND_STATUS) {
        check(row, "last_command", page.command.page);
        check(row, "seq", page.command.sequence);
        check(row, "status", page.command.status);
        check_text(row, "data", text_from_bytes(echo, page.command.echo, 4));
    } else if (page.number == FEC_PRODUCT) {
        check(row, "sw_main", page.product.software);
        check(row, "serial", page.product.serial);
    } else {
        check_command(fec_order(row, page.number), bytes, size);
    }
}

static void check_ant_power(PacketRow *row, const uint8_t *bytes, size_t size)
{
    AntPower power = ant_decode_power(bytes);
    AntPower before = row->before.size ? ant_decode_power(row->before.data) : power;
    check(row, "page", power.page);
    check(row, "events", power.events);
    check(row, "balance", optional(power.balance_pct));
    check(row, "cadence_rpm", power.cadence_rpm);
    check(row, "acc_power_w", power.accumulated_w);
    check(row, "ticks", power.ticks);
    check(row, "period", power.period);
    check(row, "torque", power.torque);
    check(row, "power_w", row->before.size ? ant_torque_power_w(&before, &power) : power.power_w);
}

static void check_ant_heart(PacketRow *row, const uint8_t *bytes, size_t size)
{
    AntHeart heart = ant_decode_heart_rate(bytes);
    check(row, "page", heart.page);
    check(row, "toggle", heart.toggle);
    check(row, "beat_time", heart.beat_time);
    check(row, "beats", heart.beats);
    check(row, "hr_bpm", heart.rate_bpm);
}

static void check_ant_turns(PacketRow *row, const uint8_t *bytes, size_t size)
{
    check_counts(row, ant_decode_speed_cadence(bytes));
}

static void check_value(PacketRow *row, const uint8_t *bytes, size_t size)
{
    static const struct {
        const char *prefix;
        void (*check)(PacketRow *row, const uint8_t *bytes, size_t size);
    } kinds[] = {
        {"2ad2", check_bike_data}, {"2ad9", check_control_point},
        {"2ada", check_status},    {"2acc", check_features},
        {"2ad6", check_range},     {"2ad8", check_range},
        {"2a63", check_cycling},   {"2a5b", check_cycling},
        {"2a37", check_heart},     {"2a19", check_battery},
        {"fec-", check_fec},       {"power-", check_ant_power},
        {"hr-", check_ant_heart},  {"speed-cadence", check_ant_turns},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_starts_with(row->channel, kinds[i].prefix))
            kinds[i].check(row, bytes, size);
}

static void check_ant_frame(PacketRow *row)
{
    Reader stream = reader_over(row->bytes.data, row->bytes.size);
    AntFrame frame = {0};
    uint8_t again[ANT_FRAME_MAX];
    check(row, "xor_ok", ant_frame_parse(&stream, &frame));
    assert_int_equal(ant_frame_encode(&frame, again), row->bytes.size);
    assert_memory_equal(again, row->bytes.data, row->bytes.size);
    check(row, "msg", frame.id);
    check(row,
          frame.id == ANT_STARTED        ? "reason"
          : frame.id == ANT_CAPABILITIES ? "channels"
                                         : "channel",
          frame.payload[0]);
    check(row, frame.id == ANT_EVENT ? "about" : "networks", frame.payload[1]);
    if (lookup(row, "code"))
        assert_true(ant_frame_is_event(&frame, (int)given(row, "code")));
    check(row, "device", ant_frame_sender(&frame).number);
    check(row, "device_type", ant_frame_sender(&frame).type);
    check(row, "tx_type", ant_frame_sender(&frame).transmission);
    if (ant_frame_page(&frame))
        check_value(row, ant_frame_page(&frame), ANT_PAGE_SIZE);
}

static void check_dircon(PacketRow *row)
{
    Reader stream = reader_over(row->bytes.data, row->bytes.size);
    DirconFrame frame;
    char text[200] = "";
    assert_int_equal(dircon_parse(&stream, &frame), DIRCON_COMPLETE);
    check(row, "type", frame.type);
    check(row, "seq", frame.sequence);
    check(row, "code", frame.code);
    check(row, "length", (double)(stream.position - DIRCON_HEADER_SIZE));
    Uuid uuid;
    for (size_t i = 0; lookup(row, "chars") && dircon_list_entry(&frame, i, &uuid); i++)
        text_format(text + strlen(text), 10, "%s%02x%02x:%02x", i ? "," : "", uuid.bytes[2],
                    uuid.bytes[3], frame.value[i * (UUID_SIZE + 1) + UUID_SIZE]);
    check_text(row, "chars", text);
    check_text(row, "uuid", text_from_bytes(text, frame.uuid.bytes + 2, 2));
    assert_true(uuid_equals(frame.uuid, uuid_parse(text)));
    check_text(row, "value", text_from_bytes(text, frame.value, 1));
    if (frame.type == DIRCON_NOTIFICATION)
        check_bike_data(row, frame.value, frame.value_size);
    Buffer again = {0};
    dircon_encode(&frame, &again);
    assert_int_equal(again.size, row->bytes.size);
    assert_memory_equal(again.data, row->bytes.data, again.size);
    buffer_free(&again);
}

static void check_row(char *line)
{
    const char *cells[8];
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        cells[i] = strsep(&line, "\t");
    PacketRow row = {cells[0],           cells[1], cells[2], cells[3], hex_bytes(cells[2]),
                     hex_bytes(cells[7])};
    if (strcmp(row.protocol, "dircon") == 0)
        check_dircon(&row);
    else if (strcmp(row.protocol, "fec-ble") == 0 || strcmp(row.protocol, "ant-frame") == 0)
        check_ant_frame(&row);
    else
        check_value(&row, row.bytes.data, row.bytes.size);
    int values = 0;
    for (const char *at = row.expected; *at; at++)
        values += *at == '=';
    if (row.checked != values)
        fail_msg("%d of %d values were checked in %s", row.checked, values, row.expected);
    buffer_free(&row.bytes);
    buffer_free(&row.before);
}

static void every_row_decodes_or_encodes_to_its_values(void **state)
{
    FILE *table = fopen(TABLE, "r");
    if (!table) {
        skip();
        return;
    }
    int rows = 0;
    for (char line[4096]; fgets(line, sizeof line, table); rows++)
        if (rows > 0)
            check_row(line);
    fclose(table);
    assert_in_range(rows, 60, 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_decodes_or_encodes_to_its_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
