/* The test's thread and its owner each hold the diagnosis, and the last to let go frees it. */
#include "client/link/diagnosis.h"

#include "client/link/exchange.h"
#include "client/link/probe.h"
#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { POLL_MS = 2, ROUND_TRIPS = 5, FAIR_DELAY_MS = 300, FAIR_SPREAD_MS = 200 };

struct Diagnosis {
    char server[2 * ADDRESS_TEXT_SIZE], token[LINK_TOKEN_SIZE];
    atomic_int holders;
    pthread_mutex_t lock;
    DiagnosisReport shared; /* under the lock */

    /* The thread's own */
    DiagnosisReport report;
    Probe probe;
    Link *link;
};

static void check_address(Diagnosis *diagnosis, Check *check)
{
    Error err;
    ServerAddress *address = &diagnosis->probe.address;
    if (address_parse(diagnosis->server, address, &err))
        check_conclude(check, CHECK_PASSED, "", "the link names %s, port %d", address->host,
                       address->port);
    else
        check_conclude(check, CHECK_FAILED, "Paste the whole link that the organiser sent.", "%s",
                       err.message);
}

static void check_version(Diagnosis *diagnosis, Check *check)
{
    diagnosis->link = link_connect(&diagnosis->probe.address);
    LinkStatus status;
    while ((status = link_status(diagnosis->link)).state == LINK_CONNECTING)
        clock_sleep_ms(POLL_MS);
    if (status.state == LINK_UP)
        check_conclude(check, CHECK_PASSED, "", "the server%s%s speaks our version of the protocol",
                       status.club_name[0] ? " of " : "", status.club_name);
    else
        check_conclude(check, CHECK_FAILED,
                       status.error.code == ERR_UNSUPPORTED
                           ? "Install the same version of Paceline as the club."
                           : "Check the address and the port with the organiser.",
                       "%s", status.error.message);
}

static void check_login(Diagnosis *diagnosis, Check *check)
{
    if (!diagnosis->token[0]) {
        check_conclude(check, CHECK_SKIPPED, "", "nobody is logged in there from this profile");
        return;
    }
    Error err;
    LinkRequest *request = link_resume(diagnosis->link, diagnosis->token);
    if (link_request_wait(request, &err))
        check_conclude(check, CHECK_PASSED, "", "you are logged in as %s",
                       link_status(diagnosis->link).name);
    else
        check_conclude(check, CHECK_FAILED, "Log in again with your password.",
                       "your stored login was refused: %s", err.message);
    link_request_destroy(request);
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void check_delay(Diagnosis *diagnosis, Check *check)
{
    static const char advice[] = "You can race, but will feel it. A cable in place of Wi-Fi helps, "
                                 "and so does stopping other downloads.";
    double trips_ms[ROUND_TRIPS];
    for (int i = 0; i < ROUND_TRIPS; i++) {
        Error err;
        int64_t start_ns = clock_monotonic_ns();
        LinkRequest *request =
            LINK_SUBMIT(diagnosis->link, get_club, GET_CLUB, &(Wire__Empty)WIRE__EMPTY__INIT, CLUB);
        bool answered = link_request_wait(request, &err) || err.code != ERR_IO;
        link_request_destroy(request);
        trips_ms[i] = (double)(clock_monotonic_ns() - start_ns) / 1e6;
        if (!answered) {
            check_conclude(check, CHECK_FAILED, "Try a cable in place of Wi-Fi.", "%s",
                           err.message);
            return;
        }
    }
    qsort(trips_ms, ROUND_TRIPS, sizeof *trips_ms, compare_numbers);
    double median_ms = trips_ms[ROUND_TRIPS / 2], worst_ms = trips_ms[ROUND_TRIPS - 1];
    bool fair = median_ms < FAIR_DELAY_MS && worst_ms - median_ms < FAIR_SPREAD_MS;
    diagnosis->report.round_trip_ms = median_ms;
    check_conclude(check, fair ? CHECK_PASSED : CHECK_WARNED, fair ? "" : advice,
                   "an answer takes %.0f ms, and the slowest took %.0f ms", median_ms, worst_ms);
}

static const struct {
    const char *title;
    void (*with_probe)(Probe *probe, Check *check);
    void (*with_link)(Diagnosis *diagnosis, Check *check);
} steps[CHECK_COUNT] = {
    [CHECK_ADDRESS] = {"Address", NULL, check_address},
    [CHECK_NAME] = {"Name", probe_name},
    [CHECK_PORT] = {"Port", probe_port},
    [CHECK_ENCRYPTION] = {"Encryption", probe_encryption},
    [CHECK_WEBSOCKET] = {"WebSocket", probe_websocket},
    [CHECK_VERSION] = {"Version", NULL, check_version},
    [CHECK_LOGIN] = {"Login", NULL, check_login},
    [CHECK_DELAY] = {"Delay", NULL, check_delay},
};

static void publish(Diagnosis *diagnosis)
{
    pthread_mutex_lock(&diagnosis->lock);
    diagnosis->shared = diagnosis->report;
    pthread_mutex_unlock(&diagnosis->lock);
}

static void *run(void *context)
{
    Diagnosis *diagnosis = context;
    DiagnosisReport *report = &diagnosis->report;
    bool passing = true;
    for (int kind = 0; kind < CHECK_COUNT; kind++) {
        Check *check = &report->checks[kind];
        check->state = passing && diagnosis->holders > 1 ? CHECK_RUNNING : CHECK_SKIPPED;
        if (check->state == CHECK_SKIPPED)
            continue;
        publish(diagnosis);
        if (steps[kind].with_probe)
            steps[kind].with_probe(&diagnosis->probe, check);
        else
            steps[kind].with_link(diagnosis, check);
        passing = check->state != CHECK_FAILED;
    }
    probe_free(&diagnosis->probe);
    link_destroy(diagnosis->link);
    OPENSSL_thread_stop(); /* the program may exit before this thread does */
    report->passed = passing;
    report->done = true;
    publish(diagnosis);
    diagnosis_destroy(diagnosis);
    return NULL;
}

Diagnosis *diagnosis_start(const char *server, const char *token)
{
    Diagnosis *diagnosis = memory_zeroed(1, sizeof *diagnosis);
    text_copy(diagnosis->server, sizeof diagnosis->server, server);
    text_copy(diagnosis->token, sizeof diagnosis->token, token ? token : "");
    pthread_mutex_init(&diagnosis->lock, NULL);
    for (int kind = 0; kind < CHECK_COUNT; kind++)
        diagnosis->report.checks[kind].title = steps[kind].title;
    publish(diagnosis);
    diagnosis->holders = 2;
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, diagnosis) == 0)
        pthread_detach(thread);
    else
        run(diagnosis);
    return diagnosis;
}

DiagnosisReport diagnosis_report(Diagnosis *diagnosis)
{
    pthread_mutex_lock(&diagnosis->lock);
    DiagnosisReport report = diagnosis->shared;
    pthread_mutex_unlock(&diagnosis->lock);
    return report;
}

void diagnosis_destroy(Diagnosis *diagnosis)
{
    if (!diagnosis || --diagnosis->holders > 0)
        return;
    pthread_mutex_destroy(&diagnosis->lock);
    explicit_bzero(diagnosis->token, sizeof diagnosis->token);
    free(diagnosis);
}
