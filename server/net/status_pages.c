#include "server/net/status_pages.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <string.h>

enum { BODY_SIZE = 4096, STUCK_AFTER_MS = 5000 };

static const char *find_ailment(const Vitals *vitals)
{
    int64_t now_ms = clock_monotonic_ms();
    if (vitals->races && now_ms - vitals->race_beat_ms > STUCK_AFTER_MS)
        return "the races are not being stepped\n";
    if (now_ms - vitals->club_beat_ms > STUCK_AFTER_MS)
        return "requests are not being answered\n";
    if (vitals->unstored_races)
        return "results cannot be stored; the server's log says why\n";
    if (vitals->unwritten_logs)
        return "a race's log cannot be written; the server's log says why\n";
    return vitals->disk_is_full ? "the disk is full; races under way are using the reserve\n"
                                : NULL;
}

static void write_metrics(char body[BODY_SIZE], const Vitals *vitals)
{
    const struct {
        const char *name, *type, *help;
        double value;
    } metrics[] = {
        {"healthy", "gauge", "1 when /health is ok.", !find_ailment(vitals)},
        {"connections", "gauge", "Open WebSockets.", vitals->connections},
        {"races", "gauge", "Races under way, pens and training included.", vitals->races},
        {"riders", "gauge", "People and bots in them.", vitals->riders},
        {"ticks_total", "counter", "Sixtieths of a second with a race open.",
         (double)vitals->ticks},
        {"late_ticks_total", "counter", "Those that had to be caught up.",
         (double)vitals->late_ticks},
        {"tick_work_seconds_total", "counter", "Time that the race thread worked.",
         (double)vitals->tick_work_ns / 1e9},
        {"snapshots_total", "counter", "Snapshots sent.", (double)vitals->snapshots},
    };
    body[0] = '\0';
    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        text_format(body + strlen(body), BODY_SIZE - strlen(body),
                    "# HELP paceline_%s %s\n# TYPE paceline_%s %s\npaceline_%s %.15g\n",
                    metrics[i].name, metrics[i].help, metrics[i].name, metrics[i].type,
                    metrics[i].name, metrics[i].value);
}

static void append_lateness(char body[BODY_SIZE], const Vitals *vitals)
{
#define LATENESS "paceline_tick_lateness_seconds"
#define APPEND(...) text_format(body + strlen(body), BODY_SIZE - strlen(body), __VA_ARGS__)
    APPEND("# HELP " LATENESS " From a tick's time to its start.\n# TYPE " LATENESS " histogram\n");
    long long within = 0;
    for (int i = 0; i < LATENESS_BUCKETS; i++)
        APPEND(LATENESS "_bucket{le=\"%g\"} %lld\n", (LATENESS_FINEST_US << i) / 1e6,
               within += vitals->lateness[i]);
    long long ticks = vitals->ticks;
    APPEND(LATENESS "_bucket{le=\"+Inf\"} %lld\n" LATENESS "_count %lld\n" LATENESS "_sum %.9g\n",
           ticks, ticks, (double)vitals->lateness_sum_ns / 1e9);
}

void status_pages_respond(WebExchange *exchange, const Vitals *vitals)
{
    char body[BODY_SIZE];
    if (strcmp(exchange->path, "/health") == 0) {
        const char *ailment = find_ailment(vitals);
        web_respond_text(exchange, ailment ? 503 : 200, ailment ? ailment : "ok\n");
    } else if (strcmp(exchange->path, "/metrics") == 0) {
        write_metrics(body, vitals);
        append_lateness(body, vitals);
        web_respond_text(exchange, 200, body);
    }
}
