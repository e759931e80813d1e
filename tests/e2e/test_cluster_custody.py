"""A race passes between NATS and the hub's own copy of its log."""
import shutil

import pytest

from cluster import SPRINT_W
from nats_servers import STREAM
from programs import Club

pytestmark = pytest.mark.outage


def race_with_one_finish(cluster):
    """Ana has finished, and Ben waits on the road."""
    event = cluster.plan("--bots", 2)
    machines = list(cluster.machines.values())
    cluster.ride("Ana", event, *machines, power_w=SPRINT_W)
    ben = cluster.ride("Ben", event, *reversed(machines))
    cluster.fire(event)
    cluster.wait_until(lambda: ben.has_heard_of("Ana"), "Ana's finish")
    return event, ben


def test_a_race_that_nats_has_lost_is_opened_again_from_the_hubs_log(cluster):
    cluster.start("--time-scale", 3, riders="Ana Ben")
    event, _ = race_with_one_finish(cluster)
    for server in cluster.nats.servers:
        server.kill()
    for server in cluster.nats.servers:
        shutil.rmtree(server.log.parent / server.name)
    cluster.nats.start()
    cluster.wait_until(lambda: cluster.hub.has_said("is rebuilt from its log"), "the race's return")
    cluster.finish(event)


def test_a_race_that_went_on_without_nats_is_not_set_back_by_it(club, cluster):
    cluster.start("--time-scale", 3, nodes="", riders="Ana Ben")
    event, ben = race_with_one_finish(cluster)
    assert cluster.owner(event) is cluster.hub
    cluster.hub.stop()

    rival = Club(club.programs, "rival")
    assert "another data folder" in rival.refusal(
        "serve", "--listen", "127.0.0.1:0", *cluster.nats.flags())

    stopped_tick = ben.sights[-1].tick
    club.serve("--time-scale", 3, listen=f"127.0.0.1:{cluster.hub.port}")
    cluster.wait_until(lambda: ben.sights[-1].tick > stopped_tick + 600, "racing with no NATS")
    club.stop()
    cluster.hub.start()
    cluster.wait_until(lambda: cluster.hub.has_said("is rebuilt from its log"), "the race's return")
    cluster.finish(event)

    # Its log held weights.
    cluster.wait_until(lambda: (cluster.nats.ask(f"$JS.API.STREAM.INFO.{STREAM}") or {})
                       .get("state", {}).get("messages") == 0, "NATS to hold nothing of it")
