#include "server/cluster/hub.h"

#include "common/base/memory.h"
#include "server/cluster/dispatch.h"
#include "server/cluster/roll_clerk.h"
#include "server/cluster/switchboard.h"

#include <stdlib.h>

struct Hub {
    Member *member;
    Runner *runner;
    Dispatch *dispatch;
    Switchboard *switchboard;
    RollClerk *clerk;
};

Hub *hub_join(const BrokerAddress *address, const Terms *terms, Vitals *vitals, Error *err)
{
    Member *member = member_join(&(MemberOptions){*address, HUB_NAME, vitals, terms}, err);
    return member ? memory_copy(&(Hub){member}, sizeof(Hub)) : NULL;
}

Relay *hub_relay(const Hub *hub)
{
    return member_relay(hub->member);
}

NodeDirectory hub_directory(const Hub *hub)
{
    return member_directory(hub->member);
}

bool hub_find_races(Hub *hub, Runner *runner, Queue *reports, Error *err)
{
    hub->runner = runner;
    return (hub->dispatch =
                dispatch_open(member_broker(hub->member), runner_orders(runner), reports, err));
}

OrderSink hub_orders(const Hub *hub)
{
    return dispatch_orders(hub->dispatch);
}

Custody hub_custody(const Hub *hub)
{
    return dispatch_custody(hub->dispatch);
}

bool hub_start(Hub *hub, const HubOptions *options, Error *err)
{
    dispatch_end_custody(hub->dispatch);
    hub->clerk = roll_clerk_start(options->loop, options->club, options->api, hub->dispatch);
    hub->switchboard = switchboard_create(member_broker(hub->member), options->loop, options->api,
                                          options->web_requests);
    return member_start(hub->member, hub->runner, options->network,
                        (ContentsWatcher){dispatch_sweep, hub->dispatch}, err) &&
           switchboard_start(hub->switchboard, err);
}

bool hub_hand_over(Hub *hub, Error *err)
{
    return !hub || member_drain(hub->member, err);
}

void hub_stop_races(Hub *hub)
{
    if (!hub)
        return;
    roll_clerk_stop(hub->clerk);
    member_stop(hub->member);
    dispatch_stop(hub->dispatch);
}

void hub_stop_nodes(Hub *hub)
{
    if (hub)
        switchboard_stop(hub->switchboard);
}

void hub_destroy(Hub *hub)
{
    if (!hub)
        return;
    switchboard_destroy(hub->switchboard);
    dispatch_destroy(hub->dispatch);
    member_destroy(hub->member);
    free(hub);
}
