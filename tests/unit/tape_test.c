/* Tapes and large messages, on a real NATS server. */
#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/text.h"
#include "server/cluster/tape.h"
#include "tests/support/unit.h"

#include <fcntl.h>
#include <ftw.h>
#include <jansson.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 60000, POLL_MS = 20, LARGE_BYTES = 3 * BROKER_PIECE_BYTES + 17 };

typedef struct {
    char folder[64];
    pid_t server;
    Broker *broker;
} Rig;

static bool spawn_server(Rig *rig)
{
    char log[PATH_SIZE];
    char *arguments[] = {"/usr/sbin/nats-server",
                         "-a",
                         "127.0.0.1",
                         "-p",
                         "-1",
                         "-js",
                         "-sd",
                         rig->folder,
                         "--ports_file_dir",
                         rig->folder,
                         "-l",
                         text_format(log, sizeof log, "%s/log", rig->folder),
                         NULL};
    return posix_spawn(&rig->server, arguments[0], NULL, NULL, arguments, environ) == 0 ||
           posix_spawnp(&rig->server, "nats-server", NULL, NULL, arguments, environ) == 0;
}

static int start_server(void **state)
{
    Rig *rig = *state = calloc(1, sizeof *rig);
    text_copy(rig->folder, sizeof rig->folder, "/tmp/paceline-nats-XXXXXX");
    if (!mkdtemp(rig->folder) || !spawn_server(rig))
        return 1;
    char path[PATH_SIZE];
    text_format(path, sizeof path, "%s/nats-server_%d.ports", rig->folder, rig->server);
    json_t *ports = NULL;
    int64_t until_ms = clock_monotonic_ms() + PATIENCE_MS;
    while (!(ports = json_load_file(path, 0, NULL)) && clock_monotonic_ms() < until_ms)
        clock_sleep_ms(POLL_MS);
    const char *url = json_string_value(json_array_get(json_object_get(ports, "nats"), 0));
    while (url && !(rig->broker = broker_open(&(BrokerAddress){url}, "test", NULL)) &&
           clock_monotonic_ms() < until_ms)
        clock_sleep_ms(POLL_MS);
    json_decref(ports);
    Terms terms = terms_of_this_program(1, 1.5, 20);
    while (rig->broker && clock_monotonic_ms() < until_ms)
        if (stream_set_terms(rig->broker, &terms, 0, NULL))
            return 0;
    return 1;
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    return remove(path);
}

static int stop_server(void **state)
{
    Rig *rig = *state;
    broker_close(rig->broker);
    if (rig->server > 0 && kill(rig->server, SIGKILL) == 0)
        waitpid(rig->server, NULL, 0);
    nftw(rig->folder, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    free(rig);
    return 0;
}

static Tape open_journal(void **state, RaceId race)
{
    return tape_open(((Rig *)*state)->broker, (TapeName){TAPE_JOURNAL, race});
}

/* A busy machine may keep NATS from answering in time. */
static TapeStatus insist(TapeStatus (*step)(Tape *), Tape *tape)
{
    TapeStatus status;
    int64_t until_ms = clock_monotonic_ms() + PATIENCE_MS;
    while ((status = step(tape)) == TAPE_LATER && clock_monotonic_ms() < until_ms)
        clock_sleep_ms(POLL_MS);
    return status;
}

static TapeStatus write_text(Tape *tape, const char *text)
{
    Buffer entry = {0};
    buffer_append(&entry, text, strlen(text) + 1);
    tape_add(tape, &entry);
    return insist(tape_flush, tape);
}

/* Closes the tape. */
static void assert_holds(Tape tape, const char *expected)
{
    char all[100] = "";
    while (insist(tape_read, &tape) == TAPE_DONE)
        text_format(all + strlen(all), sizeof all - strlen(all), "%s",
                    (char *)tape.entry.bytes.data);
    tape_close(&tape);
    assert_string_equal(all, expected);
}

static Buffer noise(void)
{
    Buffer bytes = {0};
    for (Random random = random_stream(1, 2); bytes.size < LARGE_BYTES;)
        write_u8(&bytes, (uint8_t)random_next(&random));
    return bytes;
}

static void a_writer_can_add_nothing_once_another_has_written(void **state)
{
    Tape first = open_journal(state, 1), heir = open_journal(state, 1);
    assert_int_equal(write_text(&first, "a"), TAPE_DONE);
    assert_int_equal(insist(tape_read, &heir), TAPE_DONE);
    assert_int_equal(write_text(&heir, "b"), TAPE_DONE);
    assert_int_equal(write_text(&first, "stale"), TAPE_TAKEN);
    assert_int_equal(write_text(&heir, "c"), TAPE_DONE);
    assert_holds(open_journal(state, 1), "abc");
    tape_close(&first);
    tape_close(&heir);
}

/* On an empty tape NATS is asked to check nothing, so it stores both. */
static void of_two_claims_that_nats_lets_through_only_the_first_counts(void **state)
{
    Tape first = open_journal(state, 2), second = open_journal(state, 2);
    assert_int_equal(write_text(&first, "a"), TAPE_DONE);
    assert_int_equal(write_text(&second, "late"), TAPE_TAKEN);
    assert_int_equal(write_text(&first, "b"), TAPE_DONE);
    uint64_t sequence = first.entry.sequence;
    assert_int_equal(write_text(&first, "c"), TAPE_DONE);
    assert_holds(open_journal(state, 2), "abc");
    Tape later = open_journal(state, 2);
    tape_seek(&later, sequence);
    assert_holds(later, "bc");
    tape_close(&first);
    tape_close(&second);
}

static void an_entry_may_be_larger_than_a_message_and_a_torn_one_is_dropped(void **state)
{
    Broker *broker = ((Rig *)*state)->broker;
    Tape writer = open_journal(state, 3), reader = open_journal(state, 3);
    Buffer entry = noise(), expected = noise(), piece = {0};
    tape_add(&writer, &entry);
    assert_int_equal(insist(tape_flush, &writer), TAPE_DONE);
    assert_int_equal(insist(tape_read, &reader), TAPE_DONE);
    assert_int_equal(reader.entry.bytes.size, expected.size);
    assert_memory_equal(reader.entry.bytes.data, expected.data, expected.size);

    /* Another tape gets only its first message, as if its writer had died there. */
    Tape heir = open_journal(state, 4);
    for (uint64_t sequence = 0; stream_get(broker, writer.name, &sequence, &piece) != STREAM_YES;)
        clock_sleep_ms(POLL_MS);
    while (stream_put(broker, heir.name, 0, &piece) != STREAM_YES)
        clock_sleep_ms(POLL_MS);
    assert_int_equal(insist(tape_read, &heir), TAPE_AT_END);
    assert_int_equal(write_text(&heir, "whole"), TAPE_DONE);
    assert_holds(open_journal(state, 4), "whole");
    tape_close(&writer);
    tape_close(&reader);
    tape_close(&heir);
    buffer_free(&expected);
    buffer_free(&piece);
}

static void erasing_one_tape_leaves_the_others_and_the_terms(void **state)
{
    Broker *broker = ((Rig *)*state)->broker;
    Tape gone = open_journal(state, 5), kept = open_journal(state, 6);
    const char *const texts[] = {"a", "b"};
    for (int i = 0; i < 2; i++)
        assert_true(write_text(&gone, texts[i]) == TAPE_DONE &&
                    write_text(&kept, texts[i]) == TAPE_DONE);
    while (!stream_erase(broker, gone.name))
        clock_sleep_ms(POLL_MS);
    Contents contents;
    while (stream_list(broker, &contents, NULL) != STREAM_YES)
        clock_sleep_ms(POLL_MS);
    assert_null(contents_find(&contents, TAPE_JOURNAL, 5));
    assert_non_null(contents_find(&contents, TAPE_JOURNAL, 6));
    Terms terms = terms_of_this_program(1, 1.5, 20);
    assert_true(terms_are_equal(&contents.terms, &terms));
    assert_holds(open_journal(state, 6), "ab");
    contents_free(&contents);
    tape_close(&gone);
    tape_close(&kept);
}

static void keep(void *queue, MachineId sender, Coder *message)
{
    Buffer copy = {0};
    buffer_append(&copy, message->in.data, message->in.size);
    queue_push(queue, &copy);
}

static void a_large_message_arrives_whole(void **state)
{
    Broker *broker = ((Rig *)*state)->broker;
    Queue *heard = queue_create(sizeof(Buffer), 1);
    BrokerListener *listener = broker_listen(broker, broker_subject("large"), keep, heard);
    Buffer sent = noise(), got;
    broker_publish(broker, broker_subject("large"), &sent);
    assert_true(queue_pop_within(heard, &got, PATIENCE_MS));
    assert_int_equal(got.size, sent.size);
    assert_memory_equal(got.data, sent.data, sent.size);
    broker_unlisten(listener);
    queue_destroy(heard);
    buffer_free(&sent);
    buffer_free(&got);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_writer_can_add_nothing_once_another_has_written),
        cmocka_unit_test(of_two_claims_that_nats_lets_through_only_the_first_counts),
        cmocka_unit_test(an_entry_may_be_larger_than_a_message_and_a_torn_one_is_dropped),
        cmocka_unit_test(erasing_one_tape_leaves_the_others_and_the_terms),
        cmocka_unit_test(a_large_message_arrives_whole),
    };
    alarm(600); /* so that no retry above can hang the whole run */
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
