/* Many riders on loopback, for tests/support/crowd.py:
 *
 *     load MODE ws|wss PORT EVENT FIRST AT_ONCE RIDERS_FILE
 *
 * The file has a line for each rider: a name, a token or a room's path, as the mode needs. Once all
 * have arrived or been refused, it prints a line of figures, and again for each line of input. */
#include "common/base/clock.h"
#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/random.h"
#include "common/event/input_pace.h"
#include "proto/convert.h"
#include "proto/snapshot.h"
#include "tests/support/light_socket.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#define PASSWORD "correct horse battery"

typedef enum { SIGN_UP, LOG_IN, GUESS, RACE, BARE, COLYSEUS, MODE_COUNT } Mode;

static const char *const MODE_NAMES[] = {"sign-up", "log-in", "guess", "race", "bare", "colyseus"};

enum {
    RIDERS_MAX = 5000,
    CHANGE_GAP_MS = 250, /* as a trainer reports */
    PROBE_EVERY = 10,    /* so many riders have one who decodes snapshots, and times their inputs */
    DELAY_MAX_MS = 1000,
    ROOM_JOINED = 10, /* Colyseus's codes */
    ROOM_DATA = 13,
};

typedef struct Load Load;

typedef struct {
    Load *load;
    LightSocket socket;
    char *word;
    int number, power_w, sent_w;
    bool is_open, has_arrived, is_riding;
    int64_t sent_ms, change_sent_ms, change_due_ms, heard_ms, changed_ms, counted_bytes;
    SnapshotBaseline known;
} LoadRider;

typedef struct {
    long messages, bytes, worst_gap_ms, dropped, refused, finished;
    int delays[DELAY_MAX_MS + 1];
} Figures;

struct Load {
    Mode mode;
    int port, event, first, at_once, poller;
    SSL_CTX *tls;
    LoadRider riders[RIDERS_MAX];
    int count, opened, arrived;
    Figures figures;
    Random random;
};

#define ASK(rider, CASE, field, prefix, ...)                                                       \
    do {                                                                                           \
        Arena arena = {0};                                                                         \
        Wire__Request request = WIRE__REQUEST__INIT;                                               \
        request.body_case = WIRE__REQUEST__BODY_##CASE;                                            \
        __auto_type body = request.field = WIRE_NEW(&arena, prefix);                               \
        __VA_ARGS__;                                                                               \
        send_request(rider, &request);                                                             \
        arena_free(&arena);                                                                        \
    } while (0)

static void send_request(LoadRider *rider, Wire__Request *request)
{
    uint8_t bytes[REQUEST_MAX_BYTES];
    request->id = request->body_case != WIRE__REQUEST__BODY_INPUT;
    light_socket_send(&rider->socket, bytes, wire__request__pack(request, bytes));
}

static void arrive(LoadRider *rider)
{
    rider->load->arrived += !rider->has_arrived;
    rider->has_arrived = true;
}

static void log_in(LoadRider *rider)
{
    Mode mode = rider->load->mode;
    if (mode == SIGN_UP)
        ASK(rider, SIGN_UP, sign_up, wire__sign_up, body->name = rider->word,
            body->password = PASSWORD);
    else if (mode == RACE)
        ASK(rider, RESUME, resume, wire__resume, body->token = rider->word);
    else
        ASK(rider, LOG_IN, log_in, wire__log_in, body->name = rider->word,
            body->password = mode == GUESS ? "not the password" : PASSWORD);
}

static void count_message(LoadRider *rider)
{
    Figures *figures = &rider->load->figures;
    int64_t now_ms = clock_monotonic_ms();
    figures->messages++;
    if (rider->heard_ms && now_ms - rider->heard_ms > figures->worst_gap_ms)
        figures->worst_gap_ms = now_ms - rider->heard_ms;
    rider->heard_ms = now_ms;
}

static void probe(LoadRider *rider, const Wire__Snapshot *snapshot)
{
    Reader in = reader_over(snapshot->riders.data, snapshot->riders.len);
    RiderState state;
    snapshot_begin(&rider->known);
    while (snapshot_read(&rider->known, &in, snapshot->tick, &state))
        if (state.number == rider->number && rider->changed_ms &&
            fabs(state.effort_dwkg - 10 * rider->power_w / BODY_DEFAULT.mass_kg) < 0.6) {
            int delay_ms = (int)lesser(clock_monotonic_ms() - rider->changed_ms, DELAY_MAX_MS);
            rider->load->figures.delays[delay_ms]++;
            rider->changed_ms = 0;
        }
}

static bool is_probe(const LoadRider *rider)
{
    return rider->load->mode == RACE && (rider - rider->load->riders) % PROBE_EVERY == 0;
}

static void take_reply(LoadRider *rider, const Wire__Reply *reply)
{
    Load *load = rider->load;
    if (reply->body_case == WIRE__REPLY__BODY_WELCOME) {
        log_in(rider);
    } else if (reply->body_case == WIRE__REPLY__BODY_SESSION && load->mode == RACE) {
        ASK(rider, ENTER, enter, wire__enter, body->id = load->event);
    } else if (reply->body_case == WIRE__REPLY__BODY_SESSION) {
        printf("token %s\n", reply->session->token);
        arrive(rider);
    } else if (reply->body_case == WIRE__REPLY__BODY_ENTRY) {
        rider->number = (int)reply->entry->you;
        rider->is_riding = true;
        arrive(rider);
    } else if (reply->body_case == WIRE__REPLY__BODY_SNAPSHOT) {
        count_message(rider);
        if (is_probe(rider))
            probe(rider, reply->snapshot);
    } else if (reply->body_case == WIRE__REPLY__BODY_RESULTS) {
        load->figures.finished++;
    } else if (reply->body_case == WIRE__REPLY__BODY_FAILURE) {
        load->figures.refused++;
        arrive(rider);
        if (load->mode == GUESS)
            log_in(rider);
    }
}

static void receive(void *context, const uint8_t *message, size_t size)
{
    LoadRider *rider = context;
    Mode mode = rider->load->mode;
    if (mode >= BARE && message && !rider->is_riding) {
        light_socket_send(&rider->socket, &(uint8_t){ROOM_JOINED}, 1);
        rider->is_riding = true;
        arrive(rider);
    } else if (mode >= BARE && message) {
        count_message(rider);
    } else if (mode < BARE && !message) {
        ASK(rider, HELLO, hello, wire__hello, body->protocol_version = PROTOCOL_VERSION);
    } else if (message) {
        Arena arena = {0};
        const Wire__Reply *reply = wire_unpack(&arena, &wire__reply__descriptor, message, size);
        if (!reply)
            abort();
        take_reply(rider, reply);
        arena_free(&arena);
    }
}

/* Legs of 200 to 280 W, which wobble as real ones do. A change is timed from when it fell due. */
static void change_watts(LoadRider *rider, int64_t now_ms)
{
    Load *load = rider->load;
    int usual_w = 200 + (int)(rider - load->riders) * 37 % 80;
    int wobble_w = (int)random_between(&load->random, 6, 30);
    rider->power_w = usual_w + (rider->power_w > usual_w ? -wobble_w : wobble_w);
    load->figures.delays[DELAY_MAX_MS] += is_probe(rider) && rider->changed_ms;
    rider->changed_ms = rider->change_due_ms ? rider->change_due_ms : now_ms;
    rider->change_due_ms =
        rider->changed_ms + CHANGE_GAP_MS + (int)random_between(&load->random, -25, 25);
}

static void pedal(LoadRider *rider, int64_t now_ms)
{
    Load *load = rider->load;
    if (rider->change_due_ms <= now_ms)
        change_watts(rider, now_ms);
    bool has_changed = rider->power_w != rider->sent_w;
    if (!input_is_due(now_ms - rider->sent_ms, now_ms - rider->change_sent_ms, has_changed, 1))
        return;
    uint8_t packed[] = {ROOM_DATA, 0xA1, 'w', 0xCD, rider->power_w >> 8, rider->power_w & 0xFF};
    if (load->mode == COLYSEUS)
        light_socket_send(&rider->socket, packed, sizeof packed);
    else
        ASK(rider, INPUT, input, wire__input, body->power_w = rider->power_w,
            body->cadence_rpm = 88 + rider->power_w % 4, body->from_trainer = true,
            body->measured_ms = (uint32_t)now_ms, body->held_w = rider->sent_w,
            body->held_ms = rider->sent_ms ? (uint32_t)(now_ms - rider->sent_ms) : 0);
    rider->sent_w = rider->power_w;
    rider->sent_ms = now_ms;
    if (has_changed)
        rider->change_sent_ms = now_ms;
}

static void open_next(Load *load)
{
    LoadRider *rider = &load->riders[load->opened];
    if (!light_socket_open(&rider->socket, load->port, load->mode == COLYSEUS ? rider->word : "/",
                           load->tls, load->first + load->opened++)) {
        perror("connect");
        exit(EXIT_FAILURE);
    }
    rider->is_open = true;
    epoll_ctl(load->poller, EPOLL_CTL_ADD, rider->socket.descriptor,
              &(struct epoll_event){EPOLLIN, {rider}});
}

static void serve(Load *load, LoadRider *rider)
{
    bool is_open = light_socket_serve(&rider->socket, receive, rider);
    load->figures.bytes += rider->socket.received_bytes - rider->counted_bytes;
    rider->counted_bytes = rider->socket.received_bytes;
    if (is_open && !(rider->has_arrived && load->mode < GUESS))
        return;
    load->figures.dropped += !is_open;
    light_socket_close(&rider->socket);
    rider->is_open = false;
    arrive(rider);
}

static void report(Load *load)
{
    const Figures *figures = &load->figures;
    int timed = 0, p99_ms = 0;
    for (int ms = 0; ms <= DELAY_MAX_MS; ms++)
        timed += figures->delays[ms];
    for (int within = figures->delays[0]; within < 0.99 * timed;)
        within += figures->delays[++p99_ms];
    printf("{\"messages\": %ld, \"bytes\": %ld, \"worst_gap_ms\": %ld, \"dropped\": %ld, "
           "\"refused\": %ld, \"finished\": %ld, \"timed\": %d, \"delay_p99_ms\": %d}\n",
           figures->messages, figures->bytes, figures->worst_gap_ms, figures->dropped,
           figures->refused, figures->finished, timed, p99_ms);
    fflush(stdout);
    load->figures = (Figures){0};
}

static void run(Load *load)
{
    epoll_ctl(load->poller, EPOLL_CTL_ADD, STDIN_FILENO, &(struct epoll_event){EPOLLIN});
    bool has_reported = false;
    for (int64_t swept_ms = 0;;) {
        while (load->opened < load->count && load->opened - load->arrived < load->at_once)
            open_next(load);
        struct epoll_event events[256];
        int count = epoll_wait(load->poller, events, COUNT_OF(events), 1);
        for (int i = 0; i < count; i++)
            if (events[i].data.ptr)
                serve(load, events[i].data.ptr);
            else if (read(STDIN_FILENO, &(char){0}, 1) == 1)
                report(load);
            else
                return;
        int64_t now_ms = clock_monotonic_ms();
        for (int i = 0; now_ms > swept_ms && i < load->opened; i++) {
            LoadRider *rider = &load->riders[i];
            if (rider->is_open && rider->is_riding)
                pedal(rider, now_ms);
        }
        swept_ms = now_ms;
        if (load->arrived == load->count && !has_reported)
            report(load);
        has_reported = load->arrived == load->count;
        /* A client on another machine would not make the server pay for waking it. */
        if (count < (int)COUNT_OF(events))
            usleep(500);
    }
}

int main(int count, char **arguments)
{
    FILE *file = count == 8 ? fopen(arguments[7], "r") : NULL;
    if (!file) {
        fputs("usage: load MODE ws|wss PORT EVENT FIRST AT_ONCE RIDERS_FILE\n", stderr);
        return EXIT_FAILURE;
    }
    static Load load;
    while (load.mode < MODE_COUNT - 1 && strcmp(arguments[1], MODE_NAMES[load.mode]) != 0)
        load.mode++;
    int *numbers[] = {&load.port, &load.event, &load.first, &load.at_once};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = (int)strtol(arguments[3 + i], NULL, 10);
    if (strcmp(arguments[2], "wss") == 0) {
        load.tls = SSL_CTX_new(TLS_client_method());
        SSL_CTX_set1_groups_list(load.tls, "X25519");
        SSL_CTX_set_mode(load.tls, SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    }
    for (char word[256]; load.count < RIDERS_MAX && fscanf(file, "%255s", word) == 1;)
        load.riders[load.count++] = (LoadRider){&load, .word = memory_copy_text(word)};
    fclose(file);
    load.random = random_stream(1, load.first);
    load.poller = epoll_create1(0);
    signal(SIGPIPE, SIG_IGN);
    run(&load);
    return EXIT_SUCCESS;
}
