"""The hub is down for five minutes."""
import time

import pytest

from cluster import LAP_M, SPRINT_W
from programs import PASSWORD
from racer import RACING

pytestmark = pytest.mark.outage
DOWN_S, RECONNECTIONS = 300, 10


def test_races_go_on_without_the_hub_and_their_finishes_are_stored_once(club, cluster):
    cluster.start(riders="Ana Ben Cy Di Ed")
    north, south = cluster.nodes
    long, half_done, done = cluster.plan("--bots", 3, laps=1000), cluster.plan(), cluster.plan()
    ana = cluster.ride("Ana", long, north, south, power_w=200)
    ben = cluster.ride("Ben", long, south, power_w=200)
    cy, di = cluster.ride("Cy", half_done, north), cluster.ride("Di", half_done, south)
    ed = cluster.ride("Ed", done, north, south)
    cluster.fire(long, half_done, done)

    cluster.hub.kill()
    down_s = time.monotonic()
    cy.power_w = ed.power_w = SPRINT_W
    with cluster.connect(north) as newcomer:
        assert newcomer.refusal("log_in", name="Ana", password=PASSWORD).code == "BUSY"
    for turn in range(1, RECONNECTIONS + 1):
        time.sleep(max(down_s + DOWN_S * turn / RECONNECTIONS - time.monotonic(), 0))
        port, tick = ana.port, ana.sights[-1].tick
        ana.change_port()
        cluster.wait_until(lambda: ana.port != port and ana.sights[-1].tick > tick + 60,
                           "Ana to reconnect")
    assert cy.sights[-1].distance_m >= LAP_M
    assert not (cy.has_heard_of("Cy") or di.has_heard_of("Cy") or ed.has_heard_of("Ed"))
    assert ben.entries_s[-1] < down_s
    assert {sight.phase for sight in ben.sights_since(down_s)} == {RACING}
    assert ben.sights[-1].tick - ben.tick_at(down_s) > 0.95 * 60 * DOWN_S

    cluster.hub.start()
    assert cluster.wait_for_results(done)["Ed"]["status"] == "finished"
    cluster.wait_until(lambda: di.has_heard_of("Cy"), "Cy's finish to be announced")
    assert cluster.finish(half_done)["Cy"]["time_s"] < 60
    assert cluster.end(long)["Ben"]["stand_in_count"] == 0
