"""Training on a club's server goes on after a restart."""
import os
import time

import pytest
from google.protobuf import json_format

from programs import wait_until
from ride_files import read_ride, write_hill
from riders import Rider, log_in
from test_survival import restart
from workout_files import write_steps

PEN, RACING, PAUSED = 0, 1, 2
PACE_GROUP, WORKOUT = 1, 3
FAST = ("--time-scale", 10)


def files(club):
    return list(club.data.glob("training/*"))


def ride_to(rider, time_s, **more):
    rider.power_w = 250
    while not rider.snapshot or rider.snapshot.tick < 60 * time_s:
        if more:
            rider.send("input", power_w=250, cadence_rpm=90, **more)
        rider.listen(0.05)


def pause(rider):
    """Gives the tick and everybody's place, once the log has had time to hold the pause."""
    rider.ask("pause", paused=True)
    rider.listen(0.6)
    assert rider.snapshot.phase == PAUSED
    return places(rider)


def places(rider):
    rider.wait_until(lambda: rider.snapshot)
    return rider.snapshot.tick, {number: (one.distance_cm, one.speed_cmps, one.offset_cm)
                                 for number, one in rider.riders.items()}


def as_planned(entry):
    entry.event.starts_in_ms = entry.event.state = 0
    return entry


@pytest.mark.threads
@pytest.mark.parametrize("setup, inputs", [
    ({"company": WORKOUT, "reversed": True, "from_m": 500}, {"target_w": 310, "end_s": 900}),
    ({"company": PACE_GROUP, "wkg": 2.7, "weather": {"wind_mps": 4, "sky": 2, "hour": 19}}, {}),
    ({"laps": 2, "level": 4, "bots_wait": True, "primes": True, "cutoff_s": 9000}, {})])
def test_a_paused_ride_comes_back_exactly_after_a_crash_and_after_a_stop(club, connect, setup,
                                                                         inputs):
    club.add_riders("Ben", "Ana")
    club.serve(*FAST)
    ana = connect("Ana")
    road = json_format.MessageToDict(ana.ask("get_course", name="criterium"))
    entry = as_planned(ana.ask("train", setup={"bots": 5, **setup}, course={**road, "name": "Mine"},
                               look=0x322, body={"mass_kg": 58}))
    for time_s, stop in ((5, club.crash), (10, club.stop)):
        ride_to(ana, time_s, **inputs)
        before = pause(ana)
        stop()
        with open(files(club)[0], "ab") as file:
            file.write(b"\x02 a torn record")
        restart(club, *FAST)
        assert connect("Ben").refusal("resume_training").code == "NOT_FOUND"
        ana = connect("Ana")
        assert as_planned(ana.ask("resume_training")) == entry
        assert places(ana) == before and ana.snapshot.phase == PAUSED
        ana.ask("pause", paused=False)
    ana.ask("leave")
    ana.wait_for("results")
    assert not files(club) and not ana.ask("list_events").events
    assert not list(club.data.glob("races/*"))


def test_a_ride_in_its_countdown_starts_and_a_new_ride_replaces_a_saved_one(club, connect):
    club.add_riders("Ana")
    club.serve()
    ana = connect("Ana")
    ana.ask("train", setup={"course": "velodrome"})
    ana.ask("train", setup={"course": "lake"})
    ana.listen(0.6)
    assert ana.snapshot.phase == PEN and len(files(club)) == 1
    club.crash()
    restart(club, *FAST)
    ana = connect("Ana")
    assert ana.ask("resume_training").course.name.lower() == "lake"
    ride_to(ana, 1)
    club.crash()
    [saved] = files(club)
    restart(club)
    ana = connect("Ana")
    ana.ask("train", setup={"course": "velodrome"})
    assert len(files(club)) == 1 and not saved.exists()
    assert ana.ask("resume_training").course.indoor


def start_training(club, connect, *names):
    club.add_riders(*names)
    club.serve(*FAST)
    for name in names:
        rider = connect(name)
        rider.ask("train", setup={"course": "velodrome", "bots": 1})
        ride_to(rider, 0.1)
    return sorted(files(club))


def test_a_ride_that_is_damaged_stale_or_too_large_is_dropped(club, connect):
    damaged, stale, large = start_training(club, connect, "Ana", "Ben", "Cat")
    os.truncate(large, 16_000_000)
    wait_until(lambda: "limit of 16 MB" in club.log.read_text(), "the limit")
    assert not large.exists() and connect("Cat").ask("resume_training").you
    club.crash()
    damaged.write_bytes(damaged.read_bytes()[:40])
    os.utime(stale, (0, time.time() - 30 * 60 + 2))
    restart(club)
    assert connect("Ana").refusal("resume_training").code == "NOT_FOUND"
    assert "cannot go on: its plan is damaged" in club.log.read_text()
    wait_until(lambda: not files(club), "the stale ride to go")
    assert connect("Ben").refusal("resume_training").code == "NOT_FOUND"


def test_deleting_a_member_and_restoring_a_backup_remove_rides(programs, club, connect):
    saved = start_training(club, connect, "Ana", "Ben", "Cat", "Dan")
    club.run("backup", programs.folder / "club.backup")
    for name, then in (("Ana", club.crash), ("Ben", club.serve), ("Cat", club.stop)):
        club.run("user", "delete", name, "--yes")
        saved.pop(0)
        assert sorted(files(club)) == saved
        then()
    club.run("restore", programs.folder / "club.backup")
    assert not files(club)


@pytest.mark.slow
def test_the_client_rides_a_workout_through_a_restart(programs, club):
    club.add_riders("Ana")
    log_in(programs, Ana=club.serve(*FAST))
    ana = Rider(programs, "Ana", "train", "--server", club.url, "--user", "Ana", "--bots", 3,
                "--course", write_hill(programs.folder / "hill.gpx"), "--workout",
                write_steps(programs.folder / "two.zwo", (35, 0.6), (35, 1.0)),
                "--headless", "--source", "watts:200")
    ana.wait_for("racing")
    time.sleep(1.5)
    club.crash()
    time.sleep(3)
    restart(club, *FAST)
    ride = ana.finish()
    assert (ride["you"]["status"], ride["you"]["time_s"]) == ("finished", 70)
    [file] = (programs.folder / "Ana").rglob("*.fit")
    records = read_ride(file)
    assert len(records) == pytest.approx(70, abs=2)
    assert records[-1].distance_m == pytest.approx(ride["you"]["distance_m"], abs=10)
    assert records[-1].time_s - records[0].time_s > 95, "the gap is a pause in the file"
    wait_until(lambda: not files(club), "the ride's file to go")
