"""A node or NATS fails in the middle of a race."""
import time

import pytest

from cluster import LAP_M, SPRINT_W
from faulty_link import FaultyLink
from racer import PAUSED, RACING, Pipe

pytestmark = pytest.mark.outage
COUNTDOWN_WITHIN_S, LOST_AT_MOST_S, STAND_IN_S, LOST_LINK_S = 15, 2, 15, 1.5
CUT_OFF_S, RACE_STAND_IN_S = 30, 30
ON_THE_WAY_S = 3  # by then, all that a dead node had sent has arrived


def check_takeover(cluster, rider, failed_s):
    """The new owner shows itself by its countdown, or by going further than the old one did."""
    time.sleep(max(failed_s + ON_THE_WAY_S - time.monotonic(), 0))
    last_tick = rider.tick_at(failed_s + ON_THE_WAY_S)

    def first_from_new_owner():
        return next((sight for sight in rider.sights_since(failed_s)
                     if sight.phase == PAUSED or sight.tick > last_tick), None)

    first = cluster.wait_until(first_from_new_owner, f"{rider.name} to see the race again")
    print(f"{rider.name} saw {first} after {first.time_s - failed_s:.1f} s")
    assert first.time_s - failed_s <= COUNTDOWN_WITHIN_S
    assert first.tick >= rider.tick_at(failed_s - LOST_AT_MOST_S)
    return first


def wait_for_racing(cluster, riders):
    since_s = time.monotonic()
    cluster.wait_until(lambda: all(sum(sight.phase == RACING
                                       for sight in rider.sights_since(since_s)) > 40
                                   for rider in riders), "two seconds of racing")


def test_another_node_takes_over_the_race_of_one_that_is_killed(cluster):
    cluster.start("--time-scale", 2, riders="Ana Ben")
    event = cluster.plan("--bots", 5, laps=1000)
    owner = cluster.owner(event)
    [other] = cluster.others(owner)
    riders = [cluster.ride("Ana", event, owner, other, power_w=250),
              cluster.ride("Ben", event, other, power_w=250)]
    cluster.fire(event)
    wait_for_racing(cluster, riders)
    killed_s = time.monotonic()
    owner.kill()
    for rider in riders:
        assert check_takeover(cluster, rider, killed_s).phase == PAUSED
    assert cluster.owner(event, other_than=owner) is other
    wait_for_racing(cluster, riders)
    assert len(cluster.end(event)) == 7


def test_a_frozen_node_that_wakes_after_the_takeover_adds_nothing(cluster):
    cluster.start("--time-scale", 4, riders="Ana Ben")
    event = cluster.plan("--bots", 3, laps=2)
    owner = cluster.owner(event)
    [other] = cluster.others(owner)
    riders = [cluster.ride("Ana", event, owner, other), cluster.ride("Ben", event, other)]
    cluster.fire(event)
    wait_for_racing(cluster, riders)
    frozen_s = time.monotonic()
    owner.freeze()
    for rider in riders:
        check_takeover(cluster, rider, frozen_s)
    wait_for_racing(cluster, riders)
    woken_s = time.monotonic()
    owner.wake()
    cluster.wait_until(lambda: owner.name in cluster.listed(), "the node to be back")
    assert cluster.owner(event, other_than=owner) is other
    riders[0].change_port()
    cluster.wait_until(lambda: riders[0].port == owner.port, "Ana to ride through it again")
    assert len(cluster.finish(event)) == 5
    for rider in riders:
        ticks = [sight.tick for sight in rider.sights_since(woken_s)]
        assert ticks == sorted(ticks), f"{rider.name} was shown the old owner's race"


def test_a_node_cut_off_from_nats_sends_its_riders_to_the_race_that_counts(cluster):
    cluster.start(nodes="", riders="Ana Ben")
    with FaultyLink(f"tls://127.0.0.1:{cluster.nats.servers[0].port}") as link:
        owner = cluster.add_node("north", nats_url=link.url)
        event = cluster.plan("--bots", 3, laps=1000)
        assert cluster.owner(event) is owner
        other = cluster.add_node("south")
        ana = cluster.ride("Ana", event, owner, other, power_w=250)
        ben = cluster.ride("Ben", event, other, power_w=250)
        cluster.fire(event)
        wait_for_racing(cluster, [ana, ben])
        cut_s = time.monotonic()
        link.cut()
        check_takeover(cluster, ben, cut_s)
        cluster.wait_until(lambda: ana.port == other.port, "Ana to be sent on")
        wait_for_racing(cluster, [ana, ben])
        with pytest.raises(ConnectionError):
            Pipe(owner.port).upgrade()

        link.mend()
        cluster.wait_until(lambda: owner.has_said("answers again"), "the node to be back")
        ana.change_port()
        cluster.wait_until(lambda: ana.port == owner.port, "Ana to ride through it again")
        wait_for_racing(cluster, [ana, ben])
        assert cluster.owner(event, other_than=owner) is other
        assert 0 < cluster.end(event)["Ana"]["stand_in_s"] < RACE_STAND_IN_S
        owner.stop()


def test_the_riders_of_a_node_that_dies_return_within_their_stand_ins_time(cluster):
    cluster.start(nodes="north south west", riders="Ana Ben Cy")
    event = cluster.plan("--bots", 3, laps=1000)
    owner = cluster.owner(event)
    carrier, spare = cluster.others(owner)
    moved = [cluster.ride("Ana", event, carrier, spare, power_w=250),
             cluster.ride("Ben", event, carrier, owner, power_w=250)]
    cy = cluster.ride("Cy", event, owner, power_w=250)
    cluster.fire(event)
    assert [rider.port for rider in moved] == [carrier.port] * 2
    killed_s = time.monotonic()
    carrier.kill()
    cluster.wait_until(lambda: all(rider.port != carrier.port for rider in moved), "their return")
    assert all(rider.entries_s[-1] - killed_s < STAND_IN_S for rider in moved)
    wait_for_racing(cluster, moved)
    check_felt_nothing(cy, killed_s)
    rows = cluster.end(event)
    assert all(rows[rider.name]["stand_in_s"] < STAND_IN_S for rider in moved)


def check_felt_nothing(rider, since_s):
    sights = rider.sights_since(since_s)
    times_s = [since_s, *(sight.time_s for sight in sights), time.monotonic()]
    assert rider.entries_s[-1] < since_s, "it had to reconnect"
    assert {sight.phase for sight in sights} == {RACING}
    assert [sight.tick for sight in sights] == sorted(sight.tick for sight in sights)
    assert max(later - earlier for earlier, later in zip(times_s, times_s[1:])) < LOST_LINK_S


@pytest.mark.parametrize("lost", ["leader", "all"])
def test_a_race_and_the_riders_on_its_node_feel_nothing_of_losing_nats(cluster, lost):
    cluster.start("--time-scale", 4, riders="Early During After Afar")
    event = cluster.plan()
    owner = cluster.owner(event)
    [other] = cluster.others(owner)
    cluster.ride("Early", event, owner, power_w=SPRINT_W)
    during, after = cluster.ride("During", event, owner), cluster.ride("After", event, owner)
    afar = cluster.ride("Afar", event, other)
    cluster.fire(event)
    cluster.wait_until(lambda: after.has_heard_of("Early"), "the first finish")
    cluster.nats.wait_until_whole()
    victims = cluster.nats.servers if lost == "all" else [cluster.nats.leader()]
    killed_s = time.monotonic()
    for server in victims:
        server.kill()
    during.power_w = SPRINT_W
    cluster.wait_until(lambda: during.sights[-1].distance_m >= LAP_M, "a finish in the outage")
    time.sleep(max(killed_s + 10 - time.monotonic(), 0))
    if lost == "all":
        assert not after.has_heard_of("During")
        for server in victims:
            server.launch()
    cluster.wait_until(lambda: after.has_heard_of("During"), "that finish to be announced")
    wait_for_racing(cluster, [after, afar])
    assert cluster.owner(event) is owner
    check_felt_nothing(after, killed_s)
    rows = cluster.finish(event)
    assert rows["During"]["stand_in_count"] == rows["After"]["stand_in_count"] == 0


def test_a_race_waits_out_a_long_loss_of_nats_and_keeps_its_finishes(cluster):
    cluster.start("--time-scale", 2, riders="During After")
    event = cluster.plan()
    owner = cluster.owner(event)
    [other] = cluster.others(owner)
    during, after = (cluster.ride(name, event, owner, other) for name in ("During", "After"))
    cluster.fire(event)
    killed_s = time.monotonic()
    for server in cluster.nats.servers:
        server.kill()
    during.power_w = SPRINT_W
    cluster.wait_until(lambda: during.sights[-1].distance_m >= LAP_M, "a finish in the outage")
    cluster.wait_until(lambda: time.monotonic() - after.sights[-1].time_s > ON_THE_WAY_S,
                       "the race to stop")
    stopped = after.sights[-1]
    assert stopped.time_s - killed_s > CUT_OFF_S - 1
    for server in cluster.nats.servers:
        server.launch()
    wait_for_racing(cluster, [after])
    assert after.sights_since(stopped.time_s + ON_THE_WAY_S)[0].tick >= stopped.tick
    rows = cluster.finish(event)
    assert rows["During"]["time_s"] < stopped.tick / 60 < rows["After"]["time_s"]
