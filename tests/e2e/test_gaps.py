"""A live gap is the time since the leader passed that point."""
import bisect

import pytest

from ride_files import write_hill
from riders import log_in, race
from wire_client import apply_snapshot

FINISHED_FLAG = 4


def test_a_gap_holds_over_a_hill_and_after_the_leader_has_finished(programs, club, connect):
    club.add_riders("Strong", "Weak")
    url = club.serve("--time-scale", 40)
    log_in(programs, Strong=url, Weak=url)
    hill = write_hill(programs.folder / "hill.gpx", height_m=35)
    event = club.create_event("--bots", 0, course=hill, start="+2")
    for name, power_w in ("Strong", 350), ("Weak", 190):
        race(programs, name, url, event, "--headless", "--source", f"watts:{power_w}")
    watcher, seen = connect("Weak"), []
    while len(watcher.ask("get_results", id=event).results) < 2:
        live = watcher.ask("get_live", id=event)
        if live.time_s > 10:
            seen.append((live.time_s, {row.name: row for row in live.riders}))
        watcher.listen(0.3)
    club.wait_for_state(event, "finished")

    first = watcher.ask("get_replay", id=event)
    [strong] = (rider.number for rider in first.entry.riders if rider.name == "Strong")
    distances_m = [0.0]
    for second in watcher.ask("get_replay", id=event, next=first.next).seconds:
        apply_snapshot(riders := {}, 0, second)
        distances_m.append(riders[strong].distance_cm / 100)
    for time_s, rows in seen:
        passed_s = bisect.bisect(distances_m, rows["Weak"].distance_m) - 0.5
        assert rows["Weak"].gap_s == pytest.approx(time_s - passed_s, abs=0.8)
        assert rows["Strong"].gap_s == 0
    assert {bool(rows["Strong"].flags & FINISHED_FLAG) for _, rows in seen} == {False, True}


def test_whoever_comes_to_a_race_under_way_is_sent_its_past_once(club, connect):
    club.add_riders("Early", "Late")
    club.serve("--time-scale", 10)
    early, late = connect("Early"), connect("Late")
    event = club.create_event("--laps", 50, "--bots", 3, start="+1")
    early.ask("enter", id=event)
    early.power_w = 200
    early.wait_until(lambda: early.snapshot and early.snapshot.tick > 300)
    late.ask("watch", id=event)
    told = late.wait_until(lambda: late.snapshot and late.snapshot.past and late.snapshot)
    assert told.past[:2] == bytes([17, 4])  # four riders, a tick after the gun
    late.wait_until(lambda: late.snapshot.tick > told.tick)
    late.wait_until(lambda: late.snapshot.past or late.snapshot.tick > told.tick + 900)
    assert not late.snapshot.past
