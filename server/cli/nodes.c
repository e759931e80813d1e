/* The `nodes` commands, which ask a cluster's hub. */
#include "server/race/nodes.h"
#include "common/base/log.h"
#include "common/base/output.h"
#include "common/base/text.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"

#include <string.h>

static json_t *json_of_node(const Wire__Node *node)
{
    json_t *races = json_array();
    for (size_t i = 0; i < node->n_races; i++)
        json_array_append_new(races, json_integer(node->races[i]));
    return json_pack("{ss sI so sI sb sb sb ss?}", "name", node->name, "riders",
                     (json_int_t)node->riders, "races", races, "race_riders",
                     (json_int_t)node->race_riders, "hub", node->hub, "draining", node->draining,
                     "silent", node->silent, "fault", *node->fault ? node->fault : NULL);
}

static void add_row(Table *table, const Wire__Node *node)
{
    char races[NODE_EVENTS_MAX * sizeof " 4294967295"] = "";
    for (size_t i = 0, at = 0; i < node->n_races; i++, at = strlen(races))
        text_format(races + at, sizeof races - at, "%s%u", i ? " " : "", node->races[i]);
    table_cell(table, "%s", node->name);
    table_cell(table, "%u", node->riders);
    table_cell(table, "%s", node->n_races ? races : "none");
    table_cell(table, "%u", node->race_riders);
    table_cell(table, "%s", *node->fault ? node->fault : node->draining ? "draining" : "ok");
}

int command_nodes(int argc, char **argv)
{
    Job job;
    const Usage usage = {"paceline-server nodes",
                         "Lists a cluster's machines, with the riders that each carries and the "
                         "races that it runs. `nodes drain` stops one.",
                         "paceline-server nodes --json"};
    if (!job_begin(&job, usage, (const Option[]){{0}}, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, LIST_NODES, list_nodes) = WIRE_NEW(&job.arena, wire__empty);
    if (!job_ask(&job))
        return job_end(&job);
    const Wire__Nodes *list = job.reply->nodes;
    if (list->n_nodes == 0 && !job.json) {
        log_info("This server has no nodes, as it was started without --nats.");
        return job_end(&job);
    }
    json_t *rows = json_array();
    Table *table = table_create(
        (const char *const[]){"Name", ">Connected", "Event IDs", ">Racing", "State", NULL});
    for (size_t i = 0; i < list->n_nodes; i++) {
        json_array_append_new(rows, json_of_node(list->nodes[i]));
        add_row(table, list->nodes[i]);
    }
    output_either(job.json, rows, table);
    return job_end(&job);
}

int command_nodes_drain(int argc, char **argv)
{
    Job job;
    const char *name = NULL;
    const Usage usage = {"paceline-server nodes drain",
                         "Has a node hand its races to the others, send its riders to them, and "
                         "exit. No race is lost. One that has gone silent is taken off the list.",
                         "paceline-server nodes drain north"};
    if (!job_begin(&job, usage,
                   (const Option[]){{"NAME", NULL, "from `nodes`", true, .text = &name}, {0}}, argc,
                   argv))
        return job.exit_code;
    ASK_FOR(&job.request, DRAIN_NODE, drain_node) = WIRE_NEW(&job.arena, wire__name);
    job.request.drain_node->name = (char *)name;
    return job_finish(&job, name, "draining");
}
