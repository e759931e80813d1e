"""Workouts, company, ghosts, and what is left of a ride afterwards."""
import csv
import io
import signal
import subprocess
import time

import pytest

import garmin
from fake_trainer import FakeTrainer
from programs import wait_until
from ride_files import read_ride, write_hill, write_ride
from riders import Rider
from workout_files import write_steps


def train(programs, *flags, source="watts:200", scale=100):
    return programs.json("paceline", "train", "--headless", "--source", source, "--time-scale",
                         scale, *flags)


@pytest.mark.threads
def test_the_road_outlasts_the_workout(programs):
    ride = train(programs, "--course", write_hill(programs.folder / "hill.gpx"), "--workout",
                 write_steps(programs.folder / "long.zwo", (300, 0.6), (300, 1.0)))
    assert (ride["you"]["status"], ride["you"]["time_s"]) == ("finished", 600)
    assert ride["summary"]["distance_m"] > 3 * 1200 and ride["summary"]["duration_s"] == 600
    assert ride["summary"]["load"] == pytest.approx(100 * 600 / 3600, abs=0.1)


def test_a_road_is_ridden_reversed_and_from_part_way(programs):
    hill = ("--course", write_hill(programs.folder / "hill.gpx"), "--bots", 0)
    summary = train(programs, *hill, "--reverse", "--from", 0.6)["summary"]
    assert summary["distance_m"] == pytest.approx(600, abs=6) and summary["ascent_m"] < 1
    assert "cannot start at km 5.0" in programs.refusal(
        "paceline", "train", *hill, "--from", 5, "--headless", "--source", "watts:200")


@pytest.mark.slow
def test_the_fastest_ride_becomes_the_ghost_and_history_has_them_all(programs):
    lap = ("--course", "criterium", "--laps", 1, "--bots", 0)
    slow, fast, slower, last = (train(programs, *lap, source=f"watts:{power}")
                                for power in (200, 300, 150, 200))
    assert [ride["ghost_time_s"] for ride in (slow, fast, slower, last)] == \
        [None, slow["you"]["time_s"], fast["you"]["time_s"], fast["you"]["time_s"]]
    assert train(programs, *lap, "--reverse")["ghost_time_s"] is None
    assert [ride["summary"]["bests"][3] for ride in (slow, fast, last)] == [0, 1, 0]
    assert slow["summary"]["wind_s"] >= slow["summary"]["duration_s"] - 1
    history = programs.json("paceline", "rides", "list")
    assert len(history["rides"]) == 5
    assert {"duration_s": 60, "power_w": 300} in history["power_curve"]
    assert sum(week["load"] for week in history["weeks"]) == \
        pytest.approx(sum(ride["load"] for ride in history["rides"]), abs=0.2)


def test_a_free_ride_ends_when_the_rider_says(programs):
    rider = Rider(programs, "Ana", "train", "--course", "lake", "--company", "free", "--headless",
                  "--source", "watts:150", "--time-scale", 20)
    rider.wait_for("racing")
    time.sleep(1)
    rider.process.send_signal(signal.SIGINT)
    ride = rider.finish()
    assert ride["you"]["status"] == "finished" and len(read_ride(ride["fit_file"])) > 5


@pytest.mark.parametrize("company, status", [("race", "dnf"), ("pace", "finished"),
                                             ("free", "finished")])
def test_a_rider_who_stops_early_keeps_what_the_server_measured(programs, company, status):
    with FakeTrainer(power_w=250) as trainer:
        you = programs.json("paceline", "train", "--course", "lake", "--company", company,
                            "--source", trainer.source, "--screenshot", "a.png", "--at", 3)["you"]
    assert you["status"] == status and you["from_trainer"]
    assert you["avg_power_w"] == pytest.approx(250, abs=50)
    assert you["max_speed_kmh"] > you["avg_speed_kmh"] > 0


def test_a_killed_ride_is_offered_back_whole_but_a_running_one_is_not(programs):
    rider = Rider(programs, "Ana", "train", "--course", "lake", "--headless", "--source",
                  "watts:222")
    rider.wait_for("racing")
    began = time.monotonic()
    time.sleep(4)
    assert programs.json("paceline", "rides", "recover", home="Ana") == []
    ridden_s = time.monotonic() - began
    rider.process.kill()
    rider.process.wait()
    assert "rides recover" in programs.run(
        "paceline", "train", "--course", "velodrome", "--laps", 1, "--headless", "--source",
        "watts:900", "--time-scale", 100, home="Ana").stderr
    [ride] = programs.json("paceline", "rides", "recover", home="Ana")
    assert ride["duration_s"] >= ridden_s - 2 and ride["avg_power_w"] == 222
    assert read_ride(ride["fit_file"])[-1].distance_m > 0
    assert programs.json("paceline", "rides", "recover", home="Ana") == []


def test_a_ramp_test_gives_three_quarters_of_the_best_minute(programs):
    watts = [100] * 301 + [104 + 12 * (second // 60) for second in range(600)] + [40] * 900
    ride = train(programs, "--workout", "ramp-test", "--ftp", 200, "--bots", 0,
                 source=f"file:{write_ride(programs.folder / 'test.fit', watts)}", scale=200)
    assert ride["tested_ftp_w"] == 0.75 * 212 and 1205 < ride["you"]["time_s"] < 1220
    assert not (programs.folder / "home/.config/paceline/settings.ini").exists()


@pytest.mark.slow
def test_a_ramp_test_on_a_trainer_sets_the_ftp(programs):
    with FakeTrainer() as trainer:
        rider = Rider(programs, "home", "train", "--workout", "ramp-test", "--headless", "--source",
                      trainer.source, "--time-scale", 20)
        trainer.wait_for(lambda: trainer.holds_target(188), 100)
        rider.process.send_signal(signal.SIGINT)
        rider.wait_for("your FTP is now 13")
    assert "ftp_w = 13" in (programs.folder / "home/.config/paceline/settings.ini").read_text()


@pytest.mark.slow
@pytest.mark.threads
def test_a_trainer_holds_each_step_the_ride_pauses_and_other_decoders_agree(programs):
    steps = [(12, 0.6), (10, 1.5), (8, None), (16, 0.9)]
    with FakeTrainer(power_w=140) as trainer:
        rider = Rider(programs, "Ana", "train", "--course", write_hill(programs.folder / "a.gpx"),
                      "--workout", write_steps(programs.folder / "steps.zwo", *steps),
                      "--headless", "--source", trainer.source)
        for target_w in (120, 300):
            trainer.wait_for(lambda: trainer.holds_target(target_w), 60)
        trainer.wait_for(lambda: trainer.mode == "slope", 60)
        trainer.wait_for(lambda: trainer.holds_target(180), 60)
        time.sleep(5)
        trainer.power_w = trainer.cadence_rpm = 0
        rider.wait_for("paused")
        time.sleep(3)
        trainer.power_w, trainer.cadence_rpm = 140, 90
        wait_until(lambda: "riding on" in rider.log.read_text(), "the ride to go on")
        ride = rider.finish()
        assert trainer.holds_slope(0)
    watts = [record.power_w for record in read_ride(ride["fit_file"])]
    assert (set(watts[4:13]), set(watts[16:23]), set(watts[26:31]), watts[34]) == \
        ({120}, {300}, {140}, 180)

    summary, decoded = ride["summary"], garmin.decode(ride["fit_file"])
    [session] = decoded["sessionMesgs"]
    assert [lap["totalTimerTime"] for lap in decoded["lapMesgs"]] == [12, 10, 8, 16]
    assert [event["eventType"] for event in decoded["eventMesgs"]] == ["start", "stopAll"] * 2
    assert (session["subSport"], session["totalTimerTime"]) == ("virtualActivity", 46)
    assert session["totalElapsedTime"] >= 49 and "avgHeartRate" not in session
    assert session["totalDistance"] == pytest.approx(ride["you"]["distance_m"], abs=0.1)
    assert session["avgPower"] == pytest.approx(summary["avg_power_w"], abs=0.55)
    assert session["avgPower"] == pytest.approx(ride["you"]["avg_power_w"], rel=0.04)
    babel = subprocess.run(["gpsbabel", "-t", "-i", "garmin_fit", "-f", ride["fit_file"], "-o",
                            "unicsv", "-F", "-"], check=True, capture_output=True, text=True)
    points = list(csv.DictReader(io.StringIO(babel.stdout)))
    assert babel.stderr == "" and len(points) == 47
    assert sum(float(point["Power"] or 0) for point in points[1:]) / 46 == \
        pytest.approx(summary["avg_power_w"], abs=0.1)
    north_m = 111195 * (float(points[-1]["Latitude"]) - float(points[0]["Latitude"]))
    assert north_m == pytest.approx(summary["distance_m"], abs=8)
