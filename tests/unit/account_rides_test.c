/* Browsers, each a profile, that keep their rides in an account on a real server. */
#include "client/link/wire_link.h"
#include "client/platform/loop.h"
#include "client/ride/account_rides.h"
#include "client/store/history.h"
#include "client/store/rides.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "tests/support/unit.h"

#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define PASSWORD "correct horse battery"
#define TABLET ((Profile){1})
#define LAPTOP ((Profile){2})
#define LISTENING "listening on "

enum { PATIENCE_MS = 60000, FIRST_UNIX_S = 1798000000, DAY_S = 86400 };

typedef struct {
    char home[32], data[PATH_SIZE];
    pid_t server;
    ServerAddress address;
    Link *link;
    AccountRides *rides;
} Bench;

#define WAIT_UNTIL(condition)                                                                      \
    for (int64_t deadline_ms = loop_now_ms() + PATIENCE_MS; !(condition); loop_wait(0))            \
        if (loop_now_ms() > deadline_ms)                                                           \
    fail_msg("gave up waiting for %s", #condition)

/* On the same port as before, if there was a server before. */
static void start_server(Bench *bench)
{
    char listen[32], line[ADDRESS_TEXT_SIZE] = "";
    text_format(listen, sizeof listen, "127.0.0.1:%d", bench->address.port);
    char *arguments[] = {"paceline-server", "serve", "--data", bench->data, "--listen", listen,
                         "--registration",  "open",  NULL};
    int output[2];
    assert_int_equal(pipe2(output, O_CLOEXEC), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    assert_int_equal(posix_spawnp(&bench->server, arguments[0], &actions, NULL, arguments, environ),
                     0);
    posix_spawn_file_actions_destroy(&actions);
    close(output[1]);
    assert_true(read(output[0], line, sizeof line - 1) > (ssize_t)strlen(LISTENING));
    close(output[0]);
    line[strcspn(line, "\n")] = '\0';
    assert_true(address_parse(line + strlen(LISTENING), &bench->address, NULL));
}

static void end_server(Bench *bench, int signal)
{
    if (bench->server && kill(bench->server, signal) == 0)
        waitpid(bench->server, NULL, 0);
    bench->server = 0;
}

static void finish(LinkRequest *request)
{
    Error why = {0};
    WAIT_UNTIL(link_request_poll(request, &why) != REQUEST_PENDING);
    link_request_destroy(request);
    assert_string_equal(why.message, "");
}

static int set_up(void **state)
{
    Bench *bench = *state = memory_zeroed(1, sizeof *bench);
    if (!mkdtemp(text_copy(bench->home, sizeof bench->home, "/tmp/paceline-kept-XXXXXX")))
        return -1;
    setenv("XDG_DATA_HOME", bench->home, 1);
    path_join(bench->data, bench->home, "club", NULL);
    start_server(bench);
    bench->link = link_connect(&bench->address);
    finish(link_sign_up(bench->link, "Ana", PASSWORD, &(Body){0}));
    return 0;
}

static int tear_down(void **state)
{
    Bench *bench = *state;
    account_rides_stop(bench->rides);
    link_destroy(bench->link);
    end_server(bench, SIGTERM);
    loop_end();
    folder_remove(bench->home);
    free(bench);
    return 0;
}

static RideSummary save(Profile profile, int day, int duration_s, int power_w, bool again)
{
    JournalContents ride = {.start_unix_s = FIRST_UNIX_S + day * DAY_S,
                            .title = "Zoë's <b>race</b>",
                            .ftp_w = 250,
                            .from_trainer = true,
                            .was_saved = again,
                            .records = memory_zeroed(duration_s + 1, sizeof(FitRecord)),
                            .record_count = duration_s + 1};
    for (int i = 0; i <= duration_s; i++)
        ride.records[i] = (FitRecord){.elevation_m = -20 + 0.01 * i,
                                      .distance_m = 10.0 * i,
                                      .speed_mps = 10,
                                      .time_s = i,
                                      .power_w = power_w,
                                      .heart_rate_bpm = 150};
    RideSummary summary;
    assert_true(rides_save(profile, &ride, NULL, &summary, NULL));
    free(ride.records);
    return summary;
}

static void settle(Bench *bench)
{
    WAIT_UNTIL(account_rides_is_settled(bench->rides));
}

static void open_page(Bench *bench, Profile profile)
{
    account_rides_stop(bench->rides);
    bench->rides = account_rides_start(profile, bench->link);
    settle(bench);
}

static int count_in_account(Bench *bench)
{
    LinkRequest *request = LINK_SUBMIT(bench->link, list_rides, LIST_RIDES,
                                       &(Wire__ListRides)WIRE__LIST_RIDES__INIT, RIDES);
    WAIT_UNTIL(link_request_reply(request));
    int count = (int)link_request_reply(request)->rides->n_rides;
    link_request_destroy(request);
    return count;
}

static void delete_in_account(Bench *bench, const RideSummary *ride)
{
    Wire__RideStart message = WIRE__RIDE_START__INIT;
    message.start_unix_s = ride->start_unix_s;
    finish(LINK_SUBMIT(bench->link, delete_ride, DELETE_RIDE, &message, DONE));
}

/* Gives how many there are. */
static int newest_in_history(Profile profile, RideSummary *out)
{
    History history = history_load(profile);
    int count = history.count;
    *out = history.rides[0];
    history_free(&history);
    return count;
}

static LinkRequestState fetch(Bench *bench, const RideSummary *ride, Error *err)
{
    LinkRequestState state;
    WAIT_UNTIL((state = account_rides_fetch(bench->rides, ride, err)) != REQUEST_PENDING);
    return state;
}

static void assert_status(Bench *bench, const RideSummary *ride, AccountRideState state,
                          const char *words)
{
    AccountRideStatus status = account_rides_status(bench->rides, ride);
    assert_mentions(status.sentence, words);
    assert_int_equal(status.state, state);
}

static void a_fresh_browser_gets_the_history_the_bests_and_any_file(void **state)
{
    enum { RIDES = LOCAL_FIT_FILES + 2 };
    Bench *bench = *state;
    RideSummary oldest = save(TABLET, 0, 600, 300, false), newest;
    Buffer sent = {0}, fetched = {0};
    assert_true(file_read(oldest.fit_path, RIDE_FIT_MAX_BYTES, &sent, NULL));
    RideSummary second = save(TABLET, 1, 60, 200, false), third = save(TABLET, 2, 60, 200, false);
    for (int day = 3; day < RIDES; day++)
        newest = save(TABLET, day, 60, 200, false);
    open_page(bench, TABLET);
    assert_status(bench, &newest, ACCOUNT_RIDE_KEPT, "Kept in your account.");
    assert_false(file_exists(oldest.fit_path) || file_exists(second.fit_path));
    assert_true(file_exists(third.fit_path));

    /* With nothing to beat, and saved before the summaries have come. */
    assert_true(save(LAPTOP, RIDES, 60, 320, false).bests[0] == 0);
    open_page(bench, LAPTOP);
    History here = history_load(LAPTOP), there = history_load(TABLET);
    assert_int_equal(here.count, RIDES + 1);
    assert_true(account_rides_history_changes(bench->rides) > 0);
    assert_true(here.rides[0].bests[0] == 1);
    assert_near(here.best_w[6], 300, 0);
    for (int i = 0; i < RIDES; i++) {
        char *downloaded = summary_encode(&here.rides[i + 1]),
             *own = summary_encode(&there.rides[i]);
        assert_string_equal(downloaded, own);
        free(downloaded);
        free(own);
    }

    const RideSummary *first = &here.rides[RIDES];
    assert_int_equal(fetch(bench, first, NULL), REQUEST_DONE);
    settle(bench);
    assert_true(file_read(first->fit_path, RIDE_FIT_MAX_BYTES, &fetched, NULL));
    assert_int_equal(fetched.size, sent.size);
    assert_memory_equal(fetched.data, sent.data, sent.size);
    assert_int_equal(fetch(bench, first - 1, NULL), REQUEST_DONE);
    settle(bench);
    assert_true(!file_exists(first->fit_path) && file_exists(first[-1].fit_path));
    history_free(&here);
    history_free(&there);
    buffer_free(&sent);
    buffer_free(&fetched);
}

static void a_ride_that_goes_on_replaces_its_first_part_everywhere(void **state)
{
    Bench *bench = *state;
    RideSummary ride;
    save(TABLET, 0, 100, 200, false);
    open_page(bench, TABLET);
    open_page(bench, LAPTOP);
    newest_in_history(LAPTOP, &ride);
    assert_int_equal(fetch(bench, &ride, NULL), REQUEST_DONE);

    open_page(bench, TABLET);
    RideSummary whole = save(TABLET, 0, 900, 200, true);
    account_rides_look_again(bench->rides);
    assert_status(bench, &whole, ACCOUNT_RIDE_ON_ITS_WAY, "On its way to your account.");
    settle(bench);
    assert_status(bench, &whole, ACCOUNT_RIDE_KEPT, "Kept");
    assert_int_equal(count_in_account(bench), 1);

    open_page(bench, LAPTOP);
    assert_int_equal(newest_in_history(LAPTOP, &ride), 1);
    assert_near(ride.duration_s, 900, 0);
    assert_false(file_exists(ride.fit_path));
}

static void a_deleted_ride_leaves_the_browser_and_never_comes_back(void **state)
{
    Bench *bench = *state;
    RideSummary deleted = save(TABLET, 0, 100, 200, false), part = save(TABLET, 1, 100, 200, false);
    open_page(bench, TABLET);
    delete_in_account(bench, &deleted);
    delete_in_account(bench, &part);
    RideSummary whole = save(TABLET, 1, 200, 200, true), left;
    open_page(bench, TABLET);
    assert_int_equal(count_in_account(bench), 0);
    assert_false(file_exists(deleted.fit_path));
    assert_int_equal(newest_in_history(TABLET, &left), 1);
    assert_true(file_exists(whole.fit_path));
    assert_status(bench, &whole, ACCOUNT_RIDE_REFUSED, "you have deleted it");

    Error why;
    assert_int_equal(fetch(bench, &deleted, &why), REQUEST_FAILED);
    assert_mentions(why.message, "no such ride");
}

static void a_ride_waits_for_a_server_that_is_away_or_cannot_write(void **state)
{
    Bench *bench = *state;
    char obstacle[PATH_SIZE];
    open_page(bench, TABLET);
    end_server(bench, SIGKILL);
    RideSummary ride = save(TABLET, 0, 100, 200, false);
    account_rides_look_again(bench->rides);
    WAIT_UNTIL(link_status(bench->link).state == LINK_RECONNECTING);
    assert_status(bench, &ride, ACCOUNT_RIDE_ON_ITS_WAY, "Not in your account yet: ");

    path_join(obstacle, bench->data, "rides", NULL);
    assert_true(file_replace(obstacle, "", 0, 0600, NULL));
    start_server(bench);
    WAIT_UNTIL(
        strstr(account_rides_status(bench->rides, &ride).sentence, "cannot write this ride"));
    unlink(obstacle);
    settle(bench);
    assert_status(bench, &ride, ACCOUNT_RIDE_KEPT, "Kept");
    assert_int_equal(count_in_account(bench), 1);
}

static void a_refused_ride_keeps_its_file_and_holds_up_no_other(void **state)
{
    Bench *bench = *state;
    RideSummary damaged = save(TABLET, 0, 60, 200, false), good = save(TABLET, 1, 60, 200, false);
    RideSummary huge = save(TABLET, 2, 60, 200, false);
    for (int day = 3; day < 3 + LOCAL_FIT_FILES; day++)
        assert_int_equal(unlink(save(TABLET, day, 60, 200, false).fit_path), 0);
    assert_int_equal(truncate(damaged.fit_path, 500), 0);
    assert_int_equal(truncate(huge.fit_path, RIDE_FIT_MAX_BYTES + 1), 0);
    open_page(bench, TABLET);
    assert_status(bench, &damaged, ACCOUNT_RIDE_REFUSED, "cut short");
    assert_status(bench, &huge, ACCOUNT_RIDE_REFUSED, "5 MB");
    assert_status(bench, &good, ACCOUNT_RIDE_KEPT, "Kept");
    assert_true(file_exists(damaged.fit_path) && file_exists(huge.fit_path));
    RideSummary lost;
    newest_in_history(TABLET, &lost);
    assert_status(bench, &lost, ACCOUNT_RIDE_REFUSED, "no longer has its FIT file");
}

static void only_the_newest_ride_goes_up_while_the_link_carries_watts(void **state)
{
    Bench *bench = *state;
    RideSummary older = save(TABLET, 0, 60, 200, false), newest = save(TABLET, 1, 60, 200, false);
    bench->rides = account_rides_start(TABLET, bench->link);
    int64_t kept_ms = 0, deadline_ms = loop_now_ms() + PATIENCE_MS;
    while (!kept_ms || loop_now_ms() < kept_ms + 1500) {
        link_send_input(bench->link, &(Wire__Input)WIRE__INPUT__INIT);
        loop_wait(100);
        assert_true(loop_now_ms() < deadline_ms);
        assert_status(bench, &older, ACCOUNT_RIDE_ON_ITS_WAY, "On its way");
        assert_false(account_rides_is_settled(bench->rides));
        if (!kept_ms && account_rides_status(bench->rides, &newest).state == ACCOUNT_RIDE_KEPT)
            kept_ms = loop_now_ms();
    }
    settle(bench);
    assert_int_equal(count_in_account(bench), 2);
}

static void members_who_share_a_browser_never_get_each_others_rides(void **state)
{
    Bench *bench = *state;
    RideSummary ride = save(TABLET, 0, 60, 200, false);
    open_page(bench, TABLET);
    finish(link_sign_up(bench->link, "Ben", PASSWORD, &(Body){0}));
    loop_wait(0);
    settle(bench);
    assert_status(bench, &ride, ACCOUNT_RIDE_REFUSED, "another member's");
    assert_int_equal(count_in_account(bench), 0);

    Profile profile;
    char name[16];
    for (int number = 2; number <= PROFILES_MAX; number++) {
        text_format(name, sizeof name, "Rider %d", number);
        assert_true(account_rides_find_profile(name, &profile, NULL) && profile.number == number);
    }
    assert_true(account_rides_find_profile("Ana", &profile, NULL) && profile.number == 1);
    assert_true(account_rides_find_profile("Rider 7", &profile, NULL) && profile.number == 7);
    assert_false(account_rides_find_profile("Ben", &profile, NULL));
}

static void a_private_server_is_never_trusted_with_a_ride(void **state)
{
    Bench *bench = *state;
    RideSummary ride = save(TABLET, 0, 60, 200, false);
    link_destroy(bench->link);
    bench->link = link_start_private(1);
    open_page(bench, TABLET);
    assert_status(bench, &ride, ACCOUNT_RIDE_REFUSED, "keeps no rides");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(int argc, char **argv)
{
    char build[PATH_SIZE];
    loop_begin();
    setenv("PATH", text_format(build, sizeof build, "%s/../..", dirname(argv[0])), 1);
    const struct CMUnitTest tests[] = {
        TEST(a_fresh_browser_gets_the_history_the_bests_and_any_file),
        TEST(a_ride_that_goes_on_replaces_its_first_part_everywhere),
        TEST(a_deleted_ride_leaves_the_browser_and_never_comes_back),
        TEST(a_ride_waits_for_a_server_that_is_away_or_cannot_write),
        TEST(a_refused_ride_keeps_its_file_and_holds_up_no_other),
        TEST(only_the_newest_ride_goes_up_while_the_link_carries_watts),
        TEST(members_who_share_a_browser_never_get_each_others_rides),
        TEST(a_private_server_is_never_trusted_with_a_ride),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
