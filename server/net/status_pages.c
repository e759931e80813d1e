#include "server/net/status_pages.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <string.h>

enum { BODY_SIZE = 2048, HEAD_SIZE = 512, STUCK_AFTER_MS = 5000 };

/* Small enough for the socket to take at once. */
static void respond(struct lws *socket, const char *status, const char *body)
{
    char response[LWS_PRE + HEAD_SIZE + BODY_SIZE];
    char *text = text_format(response + LWS_PRE, HEAD_SIZE + BODY_SIZE,
                             "HTTP/1.1 %s\r\nContent-Type: text/plain; charset=utf-8\r\n"
                             "Content-Length: %zu\r\nCache-Control: no-store\r\n"
                             "X-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n%s",
                             status, strlen(body),
                             lws_hdr_total_length(socket, WSI_TOKEN_HEAD_URI) ? "" : body);
    lws_write(socket, (unsigned char *)text, strlen(text), LWS_WRITE_HTTP_FINAL);
}

static const char *find_ailment(const Vitals *vitals)
{
    int64_t now_ms = clock_monotonic_ms();
    if (vitals->races && now_ms - vitals->race_beat_ms > STUCK_AFTER_MS)
        return "the races are not being stepped\n";
    if (now_ms - vitals->club_beat_ms > STUCK_AFTER_MS)
        return "requests are not being answered\n";
    return vitals->unstored_races ? "results cannot be stored; the server's log says why\n" : NULL;
}

static void write_metrics(char body[BODY_SIZE], const Vitals *vitals, int connection_count)
{
    const struct {
        const char *name, *type, *help;
        double value;
    } metrics[] = {
        {"healthy", "gauge", "1 when /health is ok.", !find_ailment(vitals)},
        {"connections", "gauge", "Open WebSockets.", connection_count},
        {"races", "gauge", "Races under way, pens and training included.", vitals->races},
        {"riders", "gauge", "People and bots in them.", vitals->riders},
        {"ticks_total", "counter", "Sixtieths of a second with a race open.",
         (double)vitals->ticks},
        {"late_ticks_total", "counter", "Those that had to be caught up.",
         (double)vitals->late_ticks},
        {"tick_work_seconds_total", "counter", "Time that the race thread worked.",
         (double)vitals->tick_work_ns / 1e9},
    };
    body[0] = '\0';
    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        text_format(body + strlen(body), BODY_SIZE - strlen(body),
                    "# HELP paceline_%s %s\n# TYPE paceline_%s %s\npaceline_%s %.15g\n",
                    metrics[i].name, metrics[i].help, metrics[i].name, metrics[i].type,
                    metrics[i].name, metrics[i].value);
}

void status_pages_answer(struct lws *socket, const char *path, const Vitals *vitals,
                         int connection_count)
{
    char body[BODY_SIZE];
    if (strcmp(path, "/health") == 0) {
        const char *ailment = find_ailment(vitals);
        respond(socket, ailment ? "503 Service Unavailable" : "200 OK", ailment ? ailment : "ok\n");
    } else if (strcmp(path, "/metrics") == 0) {
        write_metrics(body, vitals, connection_count);
        respond(socket, "200 OK", body);
    } else {
        respond(socket, "404 Not Found",
                "This is a Paceline race server. Give its address to the Paceline program, not to "
                "a browser.\n");
    }
}
