"""A takeover late in a large race. It has a file of its own, so that it runs beside the others."""
import time

import pytest

from test_cluster_faults import check_takeover

pytestmark = pytest.mark.outage
MINUTE_TICKS = 60 * 60


def test_a_takeover_is_as_quick_an_hour_into_a_race_of_1000(club, cluster):
    captains = [f"Captain{number}" for number in range(34)]  # bots fill their teams, to 1,000
    cluster.start("--time-scale", 100, riders=" ".join(["Ana", *captains]))
    event = cluster.plan("--bots", 500, "--team-size", 16, "--fill-teams", course="island",
                         laps=30)
    owner = cluster.owner(event)
    [other] = cluster.others(owner)
    for name in captains:
        club.run("team", "create", f"{name}'s")
        club.run("team", "add", f"{name}'s", name)
    extras = [cluster.ride(name, event, other) for name in captains]
    ana = cluster.ride("Ana", event, other, power_w=250)
    cluster.fire(event)
    for rider in extras:
        rider.stop()
    for minute in range(1, 61):
        cluster.wait_until(lambda: ana.sights[-1].tick >= minute * MINUTE_TICKS, "the next minute")
    assert cluster.listed()[owner.name]["race_riders"] >= 1000
    assert cluster.owner(event) is owner
    killed_s = time.monotonic()
    owner.kill()
    check_takeover(cluster, ana, killed_s)
    furthest = ana.tick_at(killed_s)
    cluster.wait_until(lambda: ana.sights[-1].tick > furthest + MINUTE_TICKS, "more racing")
    assert cluster.owner(event, other_than=owner) is other
    ana.stop()
    club.run("event", "cancel", event)
