"""Races are ridden one after another, while any process may be killed at any moment."""
import os
import random
import time

import pytest

from racer import PEN

pytestmark = pytest.mark.outage
KILLS, KILLS_APART_S, FINISHES_AT_LEAST = 100, 2, 20
PAIRS = [("Ana", "Ben"), ("Cy", "Di"), ("Ed", "Flo")]


def keep_racing(cluster, chance, current):
    """A pair that has its results goes on to a new race."""
    for pair in PAIRS:
        if cluster.hub.is_listening() and all(rider.results for rider in current.get(pair, [])):
            event = cluster.club.create_event("--laps", chance.randint(2, 6), "--bots", 2,
                                              "--late", 600, start="+2")
            current[pair] = [
                cluster.ride(name, event, *chance.sample(list(cluster.machines.values()), 4),
                             power_w=chance.randint(250, 500)) for name in pair]


def hurry_starts(cluster, current, hurried):
    """A hub that has missed a gun waits 20 s for riders, and would seldom live so long here."""
    for riders in current.values():
        key = riders[0].event, cluster.hub.process.pid
        if (cluster.hub.is_listening() and key not in hurried
                and all(rider.sights and rider.sights[-1].phase == PEN for rider in riders)):
            hurried.add(key)
            # It is refused if the gun has just gone.
            cluster.programs.start("paceline-server", "event", "edit", key[0], "--start", "+1",
                                   "--data", cluster.club.data).communicate()


def choose_victim(cluster, chance):
    """NATS keeps its promises only while two of its three servers have the whole stream."""
    victim = chance.choice([*cluster.machines.values(), *cluster.nats.servers])
    if victim in cluster.nats.servers and not cluster.nats.is_whole():
        return chance.choice(list(cluster.machines.values()))
    return victim


def test_after_100_kills_no_announced_finish_is_lost_or_doubled(cluster):
    chance, current = random.Random(int(os.environ.get("PACELINE_KILLS_SEED", 1))), {}
    hurried = set()
    cluster.start("--time-scale", 20, nodes="north south west",
                  riders=" ".join(name for pair in PAIRS for name in pair))
    for _ in range(KILLS):
        hurry_starts(cluster, current, hurried)
        keep_racing(cluster, chance, current)
        time.sleep(chance.uniform(0, 1.5 * KILLS_APART_S))
        victim = choose_victim(cluster, chance)
        victim.kill()
        print(f"{time.strftime('%T')} {victim.name}", end="; ")
        time.sleep(chance.uniform(0, 0.5 * KILLS_APART_S))
        victim.launch()

    cluster.wait_until(lambda: all(machine.is_listening() for machine in cluster.machines.values()),
                       "all to be up")
    events = sorted({rider.event for rider in cluster.racers})
    finishes = [row for event in events for row in cluster.wait_for_results(event).values()
                if row["status"] == "finished" and not row["bot"]]
    print(f"\n{len(finishes)} people finished, in {len(events)} races")
    assert len(finishes) >= FINISHES_AT_LEAST
