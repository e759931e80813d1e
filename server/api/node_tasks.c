/* The machines of a cluster. */
#include "server/api/tasks.h"

static bool check_server_runs(const Call *call, Error *err)
{
    return call->api->options.vitals ||
           error_set(err, ERR_NOT_FOUND, "only a running hub knows its nodes, and none is running");
}

static Wire__Node *message_node(Arena *arena, NodeFacts *facts)
{
    Wire__Node *node = WIRE_NEW(arena, wire__node);
    node->name = facts->name;
    node->riders = facts->connections;
    node->races = facts->events;
    node->n_races = facts->event_count;
    node->race_riders = facts->race_riders;
    node->hub = facts->is_hub;
    node->draining = facts->is_draining;
    node->silent = facts->is_silent;
    node->fault = facts->fault;
    return node;
}

bool task_list_nodes(Call *call, Error *err)
{
    const NodeDirectory *directory = &call->api->options.nodes;
    Arena *arena = &call->arena;
    if (!check_server_runs(call, err))
        return false;
    Wire__Nodes *list = REPLY_WITH(&call->reply, NODES, nodes) = WIRE_NEW(arena, wire__nodes);
    if (!directory->list)
        return true;
    NodeFacts *all = arena_zeroed(arena, NODES_MAX, sizeof *all);
    int count = directory->list(directory->context, all);
    list->nodes = arena_zeroed(arena, count, sizeof *list->nodes);
    for (NodeFacts *facts = all; facts < all + count; facts++)
        list->nodes[list->n_nodes++] = message_node(arena, facts);
    return true;
}

bool task_drain_node(Call *call, Error *err)
{
    const NodeDirectory *directory = &call->api->options.nodes;
    const char *name = call->request->drain_node->name;
    if (!check_server_runs(call, err))
        return false;
    if (!directory->drain)
        return error_set(err, ERR_NOT_FOUND,
                         "this server has no nodes, as it was started without --nats");
    return directory->drain(directory->context, name, err) &&
           call_log_act(call, 0, NULL, "drained the node %s", name);
}
