/* What a cluster rests on that needs no NATS. */
#include "common/base/memory.h"
#include "common/base/random.h"
#include "server/api/standby.h"
#include "server/cluster/broker_address.h"
#include "server/cluster/line.h"
#include "server/cluster/placement.h"
#include "server/cluster/race_coding.h"
#include "server/race/log_format.h"
#include "server/race/runner_race.h"
#include "tests/support/busy_race.h"
#include "tests/support/cluster_samples.h"
#include "tests/support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void every_message_reads_back_as_it_was_written(void **state)
{
    for (int kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        Buffer sample = cluster_sample(kind), copy = {0};
        assert_true(cluster_sample_copy(kind, sample.data, sample.size, &copy));
        assert_int_equal(copy.size, sample.size);
        assert_memory_equal(copy.data, sample.data, sample.size);
        assert_false(cluster_sample_copy(kind, sample.data, sample.size - 1, &copy) &&
                     kind != SAMPLE_JOURNAL); /* whose last report is one byte */
        buffer_free(&sample);
        buffer_free(&copy);
    }
}

static void a_damaged_message_is_refused_or_can_be_passed_on(void **state)
{
    int refused = 0;
    for (int seed = 0; seed < 5000; seed++) {
        Random random = random_stream(seed, 0);
        SampleKind kind = seed % SAMPLE_KIND_COUNT;
        Buffer sample = cluster_sample(kind), first = {0}, second = {0};
        for (int i = random_below(&random, 3); i >= 0; i--)
            sample.data[random_below(&random, (int)sample.size)] = (uint8_t)random_next(&random);
        if (cluster_sample_copy(kind, sample.data, sample.size, &first))
            assert_true(cluster_sample_copy(kind, first.data, first.size, &second));
        else
            refused++;
        buffer_free(&sample);
        buffer_free(&first);
        buffer_free(&second);
    }
    assert_between(refused, 500, 4500);
}

/* In all that is verified, and all that the club adds to. */
static void assert_same_outcome(const Result *a, const Result *b)
{
    Buffer first = {0}, second = {0};
    record_write_outcome(&first, a);
    record_write_outcome(&second, b);
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.data, second.data, first.size);
    assert_true(a->bot == b->bot && a->team.number == b->team.number && a->points == b->points &&
                a->power_known == b->power_known);
    buffer_free(&first);
    buffer_free(&second);
}

static void an_outcome_crosses_whole_in_every_format(void **state)
{
    for (int format = 0; format < FORMAT_COUNT; format++) {
        Buffer log = {0};
        RebuiltRace race = busy_race_create(format, 1, BUSY_RIDERS);
        for (int turn = 0; turn < 120 * TICK_HZ; turn++)
            busy_race_turn(&race, turn, &log);
        race_apply(race.race, &(RaceInput){.kind = INPUT_END});
        assert_true(race_outcome_count(race.race) > 0);
        for (int i = 0; i < race_outcome_count(race.race); i++) {
            OutcomeReport sent = {race_outcome(race.race, i)}, read = {0};
            log.size = 0;
            Coder out = coder_writing(&log);
            code_outcome(&out, &sent);
            Coder in = coder_reading(log.data, log.size);
            code_outcome(&in, &read);
            assert_true(reader_consumed_exactly(&in.in));
            assert_same_outcome(&read.result, &sent.result);
        }
        rebuilt_race_free(&race);
        buffer_free(&log);
    }
}

static void races_go_to_the_least_loaded_node_and_to_the_hub_last(void **state)
{
    NodeFacts nodes[] = {{"hub", .is_hub = true},
                         {"north", .race_riders = 40},
                         {"south", .race_riders = 5},
                         {"west", .is_draining = true}};
    const int expected[] = {2, 2, 1, 2};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(placement_give_race(nodes, 4), expected[i]);
    nodes[1].is_draining = nodes[2].is_draining = true;
    assert_int_equal(placement_give_race(nodes, 4), 0);
    assert_int_equal(placement_give_race(nodes + 1, 3), -1);
}

static void a_line_notices_a_lost_message(void **state)
{
    Line line = line_open(9);
    assert_true(line_hear(&line, (LineHead){9, 0}) && line_hear(&line, (LineHead){9, 1}));
    assert_false(line_hear(&line, (LineHead){9, 3}));
}

static RunningRace *open_held_race(int64_t countdown_ms)
{
    Buffer log = {0};
    RaceOpening opening = {busy_race_create(FORMAT_SCRATCH, 1, BUSY_RIDERS), countdown_ms,
                           .is_held = true, .last_order = 10};
    for (int turn = 0; race_tick(opening.start.race) == 0; turn++)
        busy_race_turn(&opening.start, turn, &log);
    buffer_free(&log);
    return running_race_create(1, &opening, 1000);
}

static RacePhase phase_at(RunningRace *running, int64_t now_ms)
{
    running_race_owe(running, 1, 1, now_ms);
    return race_phase(running->opened.start.race);
}

static void a_race_that_is_taken_over_goes_on_by_itself_after_its_countdown(void **state)
{
    RunningRace *running = open_held_race(10000);
    assert_int_equal(phase_at(running, 10999), PHASE_PAUSED);
    assert_int_equal(phase_at(running, 11000), PHASE_RACING);
    running_race_destroy(running);
}

static void an_order_that_comes_twice_is_obeyed_once(void **state)
{
    RunningRace *running = open_held_race(0);
    RaceOrder order = {ORDER_DELAY, 1, .countdown_ms = 1000, .number = 10};
    running_race_obey(running, &order, 1000);
    assert_int_equal(phase_at(running, 5000), PHASE_PAUSED);
    order.number = 11;
    running_race_obey(running, &order, 5000);
    running_race_obey(running, &order, 5900);
    assert_int_equal(phase_at(running, 6000), PHASE_RACING);
    running_race_destroy(running);
}

/* ---- With the hub away ---- */

enum { EVENT = 12 };

/* Gives what kind of reply came, and moves the connection's state on. */
static Wire__Reply__BodyCase ask(Roll *roll, Arrival *guest, Wire__Request request)
{
    Arena arena = {0};
    Buffer bytes = {0};
    request.base.descriptor = &wire__request__descriptor;
    request.id = 4;
    wire_pack(&request.base, &bytes);
    Delivery delivery = standby_answer(&roll, 1, guest, &bytes);
    const Wire__Reply *reply =
        wire_unpack(&arena, &wire__reply__descriptor, delivery.message.data, delivery.message.size);
    Wire__Reply__BodyCase kind = reply->body_case;
    assert_true(delivery.answers && (delivery.hang_up || reply->id == 4));
    if (kind == WIRE__REPLY__BODY_SESSION)
        assert_string_equal(reply->session->token, request.resume->token);
    guest->state = delivery.state;
    delivery_free(&delivery);
    buffer_free(&bytes);
    arena_free(&arena);
    return kind;
}

static Wire__Reply__BodyCase resume(Roll *roll, Arrival *guest, char *token)
{
    Wire__Resume body = WIRE__RESUME__INIT;
    body.token = token;
    return ask(roll, guest,
               (Wire__Request){.body_case = WIRE__REQUEST__BODY_RESUME, .resume = &body});
}

static Wire__Reply__BodyCase enter(Roll *roll, Arrival *guest, uint32_t event)
{
    Wire__Enter body = WIRE__ENTER__INIT;
    body.id = event;
    return ask(roll, guest,
               (Wire__Request){.body_case = WIRE__REQUEST__BODY_ENTER, .enter = &body});
}

static void only_a_login_on_the_roll_gets_in_and_only_to_its_own_seat(void **state)
{
    Roll roll = {.race = (RaceId)5 << 32 | EVENT, .card_count = 1};
    RollCard card = {.rider = 3, .session = WIRE_NEW(&roll.arena, wire__session)};
    secret_hash(card.token_hash, "secret");
    roll.cards = &card;
    roll.welcome = WIRE_NEW(&roll.arena, wire__welcome);
    roll.entry = WIRE_NEW(&roll.arena, wire__entry);
    roll.entry->event = WIRE_NEW(&roll.arena, wire__event);

    Arrival guest = {0};
    assert_int_equal(resume(&roll, &guest, "secret"), WIRE__REPLY__BODY_FAILURE); /* no hello */
    guest.state.greeted = true;
    assert_int_equal(resume(&roll, &guest, card.token_hash), WIRE__REPLY__BODY_FAILURE);
    assert_int_equal(resume(&roll, &guest, COOKIE_TOKEN), WIRE__REPLY__BODY_FAILURE);
    assert_int_equal(enter(&roll, &guest, EVENT), WIRE__REPLY__BODY_FAILURE);
    assert_false(guest.state.logged_in || guest.state.race);

    guest.cookie = (Cookie){"secret"};
    assert_int_equal(resume(&roll, &guest, COOKIE_TOKEN), WIRE__REPLY__BODY_SESSION);
    assert_int_equal(enter(&roll, &guest, EVENT + 1), WIRE__REPLY__BODY_FAILURE);
    assert_int_equal(enter(&roll, &guest, EVENT), WIRE__REPLY__BODY_ENTRY);
    assert_true(guest.state.race == roll.race && guest.state.rider == 3);
    assert_string_equal(guest.state.token, "secret");
    arena_free(&roll.arena);
}

/* ---- The --nats options ---- */

/* Gives "user password", or what is wrong. */
static Error read_address(const char *urls, const char *credentials)
{
    char path[] = "/tmp/paceline-credentials-XXXXXX";
    int file = mkstemp(path);
    dprintf(file, "%s", credentials ? credentials : "");
    close(file);
    Arena arena = {0};
    BrokerServers servers;
    Error err;
    if (broker_address_read(&(BrokerAddress){urls, credentials ? path : NULL}, &arena, &servers,
                            &err))
        error_set(&err, ERR_NONE, "%s %s", servers.user ? servers.user : "",
                  servers.user ? servers.password : "");
    unlink(path);
    arena_free(&arena);
    return err;
}

static void nats_beyond_loopback_needs_tls_and_credentials(void **state)
{
    assert_int_equal(
        read_address("nats://127.0.0.1:4222, nats://[::1],nats://localhost", NULL).code, ERR_NONE);
    assert_int_equal(read_address("tls://one.example", "ana:x").code, ERR_NONE);
    assert_int_equal(read_address("tls://one.example", NULL).code, ERR_DENIED);
    assert_int_equal(read_address("tls://one.example,nats://two.example", "ana:x").code,
                     ERR_DENIED);
    assert_int_equal(read_address("nats://127.0.0.1.example", NULL).code, ERR_DENIED);
    assert_null(strstr(read_address("tls://ana:hunter2@one.example", NULL).message, "hunter2"));
    assert_mentions(read_address("one.example:4222", NULL).message, "tls://");
    assert_mentions(read_address(" ,", NULL).message, "needs an address");
}

static void credentials_are_read_as_editors_save_them(void **state)
{
    const char *const files[] = {"ana:a b:c", "ana:a b:c\n", "\357\273\277ana:a b:c\r\n\r\n",
                                 "\n ana:a b:c \n"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_string_equal(read_address("tls://one.example", files[i]).message, "ana a b:c");
    const char *const wrong[] = {"", "ana", "ana:", ":x", "ana:x\nben:y\n", "\377\376a"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_mentions(read_address("tls://one.example", wrong[i]).message, "user:password");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_message_reads_back_as_it_was_written),
        cmocka_unit_test(a_damaged_message_is_refused_or_can_be_passed_on),
        cmocka_unit_test(an_outcome_crosses_whole_in_every_format),
        cmocka_unit_test(races_go_to_the_least_loaded_node_and_to_the_hub_last),
        cmocka_unit_test(a_line_notices_a_lost_message),
        cmocka_unit_test(a_race_that_is_taken_over_goes_on_by_itself_after_its_countdown),
        cmocka_unit_test(an_order_that_comes_twice_is_obeyed_once),
        cmocka_unit_test(only_a_login_on_the_roll_gets_in_and_only_to_its_own_seat),
        cmocka_unit_test(nats_beyond_loopback_needs_tls_and_credentials),
        cmocka_unit_test(credentials_are_read_as_editors_save_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
