/* The Direct Connect transport on real loopback sockets: against the simulated trainer, which
 * runs as a process of its own, and against listeners that are no trainer at all. */
#include "client/devices/sensors.h"
#include "client/platform/loop.h"
#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "tests/support/hex.h"
#include "tests/support/unit.h"

#include <arpa/inet.h>
#include <jansson.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_S = 30 };

#define await(condition)                                                                           \
    for (int64_t limit_ms = clock_monotonic_ms() + PATIENCE_S * 1000; !(condition); loop_wait(0))  \
        if (clock_monotonic_ms() > limit_ms)                                                       \
    fail_msg("waited in vain for %s", #condition)

typedef struct {
    Sensors *sensors;
    char log_path[64];
    pid_t trainer;
    FILE *output;
    int socket; /* the trainer's standard input and output, or else a bare listener */
} Rig;

static int rig_create(void **state)
{
    Rig *rig = *state = memory_zeroed(1, sizeof *rig);
    text_copy(rig->log_path, sizeof rig->log_path, "/tmp/paceline-sensor-log-XXXXXX");
    return close(mkstemp(rig->log_path));
}

static int rig_destroy(void **state)
{
    Rig *rig = *state;
    sensors_close(rig->sensors);
    loop_end();
    int status = 0;
    if (rig->trainer) {
        shutdown(rig->socket, SHUT_WR);
        waitpid(rig->trainer, &status, 0);
        fclose(rig->output);
    } else {
        close(rig->socket);
    }
    unlink(rig->log_path);
    free(rig);
    return status;
}

static void be_patient(int descriptor)
{
    struct timeval patience = {.tv_sec = PATIENCE_S};
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

static void await_input(int descriptor)
{
    await(poll(&(struct pollfd){descriptor, POLLIN}, 1, 0) > 0);
}

static void open_sensors(Rig *rig, const char *host, int port)
{
    char source[64];
    text_format(source, sizeof source, "dircon:%s:%d", host, port);
    rig->sensors =
        sensors_open(&(SensorsOptions){(const char *[]){source}, 1, rig->log_path}, NULL);
    assert_non_null(rig->sensors);
}

static void close_sensors(Rig *rig)
{
    sensors_close(rig->sensors);
    rig->sensors = NULL;
    loop_end();
}

/* Returns its port. */
static int start_trainer(Rig *rig, char *option)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    char *arguments[] = {"/usr/bin/python3",
                         "-B",
                         "tests/support/fake_trainer.py",
                         "--orders",
                         "--watts=250",
                         "--pulse=150",
                         option,
                         NULL};
    assert_int_equal(posix_spawn(&rig->trainer, arguments[0], &actions, NULL, arguments, environ),
                     0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    rig->socket = ends[0];
    be_patient(rig->socket);
    rig->output = fdopen(rig->socket, "r");
    setvbuf(rig->output, NULL, _IONBF, 0);
    char line[32] = "";
    assert_non_null(fgets(line, sizeof line, rig->output));
    return strtol(line, NULL, 10);
}

static void order(Rig *rig, const char *line)
{
    dprintf(rig->socket, "%s\n", line);
}

/* Reads the slopes that the trainer is sent, up to the next one of this grade. */
static void await_grade(Rig *rig, double grade_pct)
{
    char line[200];
    for (int i = 0; i < 10; i++) {
        await_input(rig->socket);
        assert_non_null(fgets(line, sizeof line, rig->output));
        json_t *slope = json_loads(line, 0, NULL);
        assert_non_null(slope);
        bool found = json_number_value(json_object_get(slope, "grade_pct")) == grade_pct;
        json_decref(slope);
        if (found)
            return;
    }
    fail_msg("the trainer was never sent %g%%", grade_pct);
}

static double power_w(Rig *rig)
{
    return sensors_read(rig->sensors, 0).power_w;
}

static bool says(Rig *rig, SensorsState state, const char *part)
{
    SensorsStatus status = sensors_status(rig->sensors);
    return status.state == state && strstr(status.sentence, part);
}

static Rig *climbing(void **state, char *option)
{
    Rig *rig = *state;
    open_sensors(rig, "127.0.0.1", start_trainer(rig, option));
    sensors_set_road(rig->sensors, (SensorRoad){.grade = 0.065}, 0);
    await_grade(rig, 6.5);
    await(power_w(rig) == 250);
    return rig;
}

static void ride_and_leave_flat(void **state, char *option)
{
    Rig *rig = climbing(state, option);
    SensorReading reading = sensors_read(rig->sensors, 0);
    assert_near(reading.cadence_rpm, 90, 0);
    assert_near(reading.heart_rate_bpm, 150, 0);
    assert_true(reading.from_trainer);
    assert_false(sensors_status(rig->sensors).needs_attention);
    sensors_set_road(rig->sensors, (SensorRoad){.grade = -0.03}, 0);
    await_grade(rig, -3);
    close_sensors(rig);
    await_grade(rig, 0);
}

static void a_ride_works_when_frames_come_byte_by_byte(void **state)
{
    ride_and_leave_flat(state, "--segments=split");
}

static void a_ride_works_when_frames_come_joined(void **state)
{
    ride_and_leave_flat(state, "--segments=joined");
}

static void a_trainer_is_found_by_name(void **state)
{
    Rig *rig = *state;
    open_sensors(rig, "localhost", start_trainer(rig, NULL));
    await(says(rig, SENSORS_LIVE, "the trainer at localhost is connected"));
}

static void a_bike_without_slopes_gives_watts_and_no_alarm(void **state)
{
    Rig *rig = *state;
    open_sensors(rig, "127.0.0.1", start_trainer(rig, "--quirk=read_only"));
    await(says(rig, SENSORS_LIVE, "cannot simulate slopes"));
    assert_near(power_w(rig), 250, 0);
    assert_false(sensors_status(rig->sensors).needs_attention);
}

static void a_dropped_link_comes_back_with_its_slope(void **state)
{
    Rig *rig = climbing(state, NULL);
    order(rig, "drop 1");
    await(says(rig, SENSORS_LOST, "closed the connection"));
    order(rig, "watts 310");
    await_grade(rig, 6.5);
    await(power_w(rig) == 310 && says(rig, SENSORS_LIVE, "connected"));
}

static void watts_flow_while_control_is_refused(void **state)
{
    Rig *rig = *state;
    open_sensors(rig, "127.0.0.1", start_trainer(rig, "--refuse-control"));
    sensors_set_road(rig->sensors, (SensorRoad){.grade = 0.02}, 0);
    await(says(rig, SENSORS_LIVE, "refuses control"));
    assert_true(sensors_status(rig->sensors).needs_attention);
    assert_near(power_w(rig), 250, 0);
    order(rig, "refuse off");
    await_grade(rig, 2);
    await(!sensors_status(rig->sensors).needs_attention);
}

static void lost_control_is_taken_back(void **state)
{
    Rig *rig = climbing(state, NULL);
    order(rig, "revoke loudly");
    await_grade(rig, 6.5);
    order(rig, "revoke quietly\nwatts 251");
    await(power_w(rig) == 251);
    sensors_set_road(rig->sensors, (SensorRoad){.grade = 0.01}, 0);
    await_grade(rig, 1);
}

static void rubbish_in_the_stream_costs_only_a_reconnection(void **state)
{
    Rig *rig = climbing(state, NULL);
    order(rig, "rubbish deadbeef");
    await_grade(rig, 6.5);
    order(rig, "watts 180");
    await(power_w(rig) == 180);
}

static void odd_packets_are_logged_and_leave_the_watts_alone(void **state)
{
    Rig *rig = climbing(state, NULL);
    order(rig, "silent on");
    order(rig, "rubbish 010700000001ff010600000000"); /* an unknown type, an empty notification */
    order(rig, "notify 2ad9 80");
    order(rig, "notify 2ad2 4100c800");
    order(rig, "notify 2ad2 41007340"); /* 16499 W */
    order(rig, "notify 2ad2 44");
    order(rig, "notify 2ad2 0500c800"); /* cadence alone */
    await(sensors_read(rig->sensors, 0).cadence_rpm == 100);
    assert_near(power_w(rig), 200, 0);
    close_sensors(rig);

    Buffer log = {0};
    assert_true(file_read(rig->log_path, 1 << 20, &log, NULL));
    char *rest;
    assert_near(strtod((char *)log.data, &rest), clock_unix_ms(), 600000);
    assert_true(text_starts_with(rest, " 2ad2 4402b80bb400fa0096\n"));
    assert_mentions(rest, " 2ad2 41007340\n");
    buffer_free(&log);
}

/* Holds a port, on which connections are refused until it listens. */
static Rig *aimed_at_a_bare_socket(void **state)
{
    Rig *rig = *state;
    rig->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    be_patient(rig->socket);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    assert_int_equal(bind(rig->socket, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(rig->socket, (struct sockaddr *)&address, &size), 0);
    open_sensors(rig, "127.0.0.1", ntohs(address.sin_port));
    return rig;
}

static void answer_discovery_with(Rig *rig, const char *hex, const char *sentence)
{
    await_input(rig->socket);
    int peer = accept(rig->socket, NULL, NULL);
    await_input(peer);
    be_patient(peer);
    uint8_t request[6];
    assert_int_equal(recv(peer, request, sizeof request, MSG_WAITALL), sizeof request);
    assert_memory_equal(request, "\1\1\1\0\0\0", sizeof request);
    Buffer reply = hex_bytes(hex);
    assert_true(file_write_all(peer, reply.data, reply.size));
    buffer_free(&reply);
    await(says(rig, SENSORS_LOST, sentence));
    close(peer);
}

static void whatever_is_not_a_trainer_is_described(void **state)
{
    Rig *rig = aimed_at_a_bare_socket(state);
    await(says(rig, SENSORS_LOST, "refuses the connection"));
    assert_int_equal(listen(rig->socket, 1), 0);
    answer_discovery_with(rig, "48545450", "not Direct Connect");
    answer_discovery_with(rig, "0101010000100000180a00001000800000805f9b34fb", "offers no power");
    answer_discovery_with(rig, "010101020000", "refuses to share");
    answer_discovery_with(rig, "", "does not answer");
    assert_false(sensors_read(rig->sensors, 0).has_power);
}

#define rig_test(name) cmocka_unit_test_setup_teardown(name, rig_create, rig_destroy)

int main(void)
{
    loop_begin();
    const struct CMUnitTest tests[] = {
        rig_test(a_ride_works_when_frames_come_byte_by_byte),
        rig_test(a_ride_works_when_frames_come_joined),
        rig_test(a_trainer_is_found_by_name),
        rig_test(a_bike_without_slopes_gives_watts_and_no_alarm),
        rig_test(a_dropped_link_comes_back_with_its_slope),
        rig_test(watts_flow_while_control_is_refused),
        rig_test(lost_control_is_taken_back),
        rig_test(rubbish_in_the_stream_costs_only_a_reconnection),
        rig_test(odd_packets_are_logged_and_leave_the_watts_alone),
        rig_test(whatever_is_not_a_trainer_is_described),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
