#include "server/net/status_pages.h"

#include "common/base/memory.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 256 };

static void append(Buffer *body, const char *text)
{
    buffer_append(body, text, strlen(text));
}

static void describe(Buffer *body, const char *name, const char *type, const char *help)
{
    char line[LINE_SIZE];
    append(body, text_format(line, sizeof line, "# HELP paceline_%s %s\n# TYPE paceline_%s %s\n",
                             name, help, name, type));
}

/* `suffix` follows the name: labels, or a histogram's part. */
static void add_sample(Buffer *body, const char *name, const char *suffix, double value)
{
    char line[LINE_SIZE];
    append(body, text_format(line, sizeof line, "paceline_%s%s %.15g\n", name, suffix, value));
}

static void add_vitals(Buffer *body, const Vitals *vitals)
{
    const struct {
        const char *name, *type, *help;
        double value;
    } metrics[] = {
        {"healthy", "gauge", "1 when /health is ok.", !vitals_fault(vitals)},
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
        {"certificate_end_seconds", "gauge", "When it expires, in Unix time; 0 with none.",
         (double)vitals->certificate_ends_s},
    };
    for (size_t i = 0; i < COUNT_OF(metrics); i++) {
        describe(body, metrics[i].name, metrics[i].type, metrics[i].help);
        add_sample(body, metrics[i].name, "", metrics[i].value);
    }
}

static void add_lateness(Buffer *body, const Vitals *vitals)
{
    const char *name = "tick_lateness_seconds";
    char bucket[LINE_SIZE];
    describe(body, name, "histogram", "From a tick's time to its start.");
    double within = 0;
    for (int i = 0; i < LATENESS_BUCKETS; i++) {
        text_format(bucket, sizeof bucket, "_bucket{le=\"%g\"}", (LATENESS_FINEST_US << i) / 1e6);
        add_sample(body, name, bucket, within += (double)vitals->lateness[i]);
    }
    double ticks = (double)vitals->ticks;
    add_sample(body, name, "_bucket{le=\"+Inf\"}", ticks);
    add_sample(body, name, "_count", ticks);
    add_sample(body, name, "_sum", (double)vitals->lateness_sum_ns / 1e9);
}

static void add_nodes(Buffer *body, NodeDirectory directory)
{
    static const struct {
        const char *name, *help;
    } gauges[] = {
        {"node_connections", "Open WebSockets of a node."},
        {"node_races", "Events that it runs."},
        {"node_riders", "People and bots in its races."},
        {"node_healthy", "1 when its /health is ok."},
        {"node_draining", "1 while it hands over its races and riders."},
    };
    NodeFacts *nodes = memory_zeroed(NODES_MAX, sizeof *nodes);
    int count = directory.list(directory.context, nodes);
    describe(body, "nodes", "gauge", "Machines in the cluster, the hub and silent ones included.");
    add_sample(body, "nodes", "", count);
    for (size_t i = 0; i < COUNT_OF(gauges); i++) {
        describe(body, gauges[i].name, "gauge", gauges[i].help);
        for (const NodeFacts *node = nodes; node < nodes + count; node++) {
            const int values[COUNT_OF(gauges)] = {node->connections, node->event_count,
                                                  node->race_riders, !node->fault[0],
                                                  node->is_draining};
            char label[LINE_SIZE];
            text_format(label, sizeof label, "{node=\"%s\"}", node->name);
            add_sample(body, gauges[i].name, label, values[i]);
        }
    }
    free(nodes);
}

void status_pages_respond(WebExchange *exchange, const Vitals *vitals, NodeDirectory nodes)
{
    if (strcmp(exchange->path, "/health") == 0) {
        const char *fault = vitals_fault(vitals);
        web_respond_text(exchange, fault ? 503 : 200, fault ? fault : "ok\n");
    } else if (strcmp(exchange->path, "/metrics") == 0) {
        Buffer body = {0};
        add_vitals(&body, vitals);
        add_lateness(&body, vitals);
        if (nodes.list)
            add_nodes(&body, nodes);
        exchange->response = (WebResponse){200, "text/plain", shared_bytes_take(&body)};
    }
}
