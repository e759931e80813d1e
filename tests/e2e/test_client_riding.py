"""Whole rides without a window, against the real server."""
import os
import pathlib
import shutil
import signal
import subprocess
import time

import pytest

from fake_trainer import FakeTrainer
from faulty_link import FaultyLink
from programs import BUILD, PATIENCE_S, wait_until
from ride_files import read_ride, write_hill, write_ride
from riders import STEADY, Rider, journal_size, log_in, race

SHORT = ["--course", "velodrome", "--laps", 2, "--bots", 3]


def placings(results):
    return [(row["position"], row["name"], row["status"], row["time_s"]) for row in results]


def assert_whole(records, ride, distance_m):
    """One record a second from the gun to the line, never going backwards."""
    assert [r.time_s - records[0].time_s for r in records] == list(range(len(records)))
    assert len(records) - 1 == pytest.approx(ride["you"]["time_s"], abs=1)
    assert all(a.distance_m <= b.distance_m for a, b in zip(records, records[1:]))
    assert records[0].distance_m < 5
    assert records[-1].distance_m == pytest.approx(distance_m, abs=1)


def test_training_needs_no_account_and_leaves_a_ride_file(programs):
    ride = programs.json("paceline", "train", *SHORT, "--time-scale", 20, *STEADY)
    assert [row["status"] for row in ride["results"]] == ["finished"] * 4
    assert ride["final"] and ride["you"] in ride["results"] and not ride["you"]["bot"]
    assert pathlib.Path(ride["fit_file"]).parent == \
        programs.folder / "home/.local/share/paceline/rides"
    records = read_ride(ride["fit_file"])
    assert_whole(records, ride, 500)
    assert {record.power_w for record in records} == {250}


def test_the_stored_weight_and_source_are_used(programs):
    hill = write_hill(programs.folder / "hill.gpx", 600, 15)
    settings = programs.folder / "Ana/.config/paceline/settings.ini"
    settings.parent.mkdir(parents=True)
    settings.write_text("[rider]\nmass_kg = 120\n[sensors]\nsource = watts:300\n")
    flags = ["train", "--course", hill, "--bots", 0, "--time-scale", 30, "--headless"]
    heavy, light = Rider(programs, "Ana", *flags), Rider(programs, "Ana", *flags, "--mass", 50)
    heavy, light = heavy.finish(), light.finish()
    assert heavy["you"]["time_s"] > 1.2 * light["you"]["time_s"]
    assert heavy["fit_file"] != light["fit_file"]


@pytest.mark.slow
def test_training_over_a_time_against_bots_at_my_level_and_the_paper_s(programs):
    def train(*flags):
        return programs.json("paceline", "train", "--course", "velodrome", "--minutes", 1,
                             "--bots", 1, "--seed", 1, "--time-scale", 30, *STEADY, *flags)

    def bot(*flags):
        return next(row for row in train(*flags)["results"] if row["bot"])

    ride = train("--mass", 60, "--ftp", 120, "--my-level")
    first, second = ride["results"]
    assert first["time_s"] == second["time_s"] == 60 and first["distance_m"] > second["distance_m"]
    assert_whole(read_ride(ride["fit_file"]), ride, ride["you"]["distance_m"])
    mine = next(row for row in ride["results"] if row["bot"])
    assert mine["avg_power_w"] == pytest.approx(bot("--wkg", 2)["avg_power_w"], rel=0.1)
    paper = ("--model", "paper", "--level", 5)
    assert bot(*paper)["avg_power_w"] > 600 > bot(*paper, "--wait", "--mass", 250)["avg_power_w"]


def test_hosted_training_goes_on_after_the_link_is_cut(programs, club):
    club.add_riders("Ana")
    with FaultyLink(club.serve("--time-scale", 10)) as link:
        ana = Rider(programs, "Ana", "train", *SHORT, "--server", link.url, "--user", "Ana",
                    "--fit", "ride.fit", *STEADY)
        ana.wait_for("racing")
        link.cut()
        ana.wait_for("link to the server is down")
        link.mend()
        ride = ana.finish()
    assert (ride["you"]["name"], ride["you"]["status"]) == ("Ana", "finished")
    assert link.connections == 2 and ride["fit_file"] == "ride.fit"
    assert_whole(read_ride(programs.folder / "ride.fit"), ride, 500)


def test_two_riders_race_bots_over_tls_and_everyone_agrees(programs, club):
    club.add_riders("Ana", "Ben")
    url = club.serve("--tls", "--time-scale", 30)
    log_in(programs, Ana=url, Ben=url)
    watts = [200 + 10 * (second % 17) for second in range(51)]
    recording = write_ride(programs.folder / "ben.fit", watts)
    event = club.create_event("--bots", 20, course=write_hill(programs.folder / "hill.gpx"))
    with FakeTrainer(power_w=280, heart_rate_bpm=171) as trainer:
        ana = race(programs, "Ana", url, event, "--headless", "--source", trainer.source)
        ben = race(programs, "Ben", url, event, "--headless", "--source", f"file:{recording}")
        ana, ben = ana.finish(), ben.finish()
        grades = [slope.grade_pct for slope in trainer.slopes]

    official = club.json("results", event)["results"]
    assert [row["status"] for row in official] == ["finished"] * 22
    assert placings(ana["results"]) == placings(ben["results"]) == placings(official)
    fetched = programs.json("paceline", "results", event, home="Ana")["results"]
    assert placings(fetched) == placings(official)
    assert club.json("replay", "verify", event)["status"] == "verified"

    assert ana["you"]["avg_power_w"] == pytest.approx(280, rel=0.05)
    assert ben["you"]["avg_power_w"] == pytest.approx(280, rel=0.05)
    assert [row["avg_power_w"] for row in ana["results"] if row["name"] == "Ben"] == [None]
    assert 4 < max(grades) < 5.5 and -5.5 < min(grades) < -3 and grades[-1] == 0
    assert grades.index(max(grades)) < grades.index(min(grades))

    assert read_ride(ana["fit_file"])[-1].heart_rate_bpm == 171
    records = read_ride(ben["fit_file"])
    assert_whole(records, ben, 1200)
    assert [r.power_w for r in records] == [watts[i % len(watts)] for i in range(len(records))]


@pytest.mark.slow
def test_riders_come_back_from_a_cut_a_silent_link_a_crash_and_a_sleep(programs, club):
    club.add_riders("Cut", "Stalled", "Killed", "Doubled", "Asleep", "Absent")
    url = club.serve("--time-scale", 10)
    with FaultyLink(url) as cut_link, FaultyLink(url) as stalled_link:
        log_in(programs, Cut=cut_link.url, Stalled=stalled_link.url, Killed=url, Doubled=url,
               Asleep=url)
        event = club.create_event("--laps", 3, "--bots", 2)
        cut = race(programs, "Cut", cut_link.url, event)
        stalled = race(programs, "Stalled", stalled_link.url, event)
        killed, doubled, asleep = (race(programs, name, url, event)
                                   for name in ("Killed", "Doubled", "Asleep"))
        for rider in cut, stalled, killed, doubled, asleep:
            rider.wait_for("racing")
        wait_until(lambda: journal_size(programs, "Killed") > 500, "some seconds of riding")

        asleep.process.send_signal(signal.SIGSTOP)
        wake_at = time.monotonic() + 6
        cut_link.cut()
        stalled_link.stall()
        killed.process.kill()
        killed.finish(expect=-signal.SIGKILL)
        again, second = (race(programs, name, url, event) for name in ("Killed", "Doubled"))
        wait_until(lambda: cut_link.refused >= 2, "attempts to reconnect")
        cut_link.mend()
        doubled.finish(expect=1)
        wait_until(lambda: time.monotonic() > wake_at, "a sleep too long to fill in")
        asleep.process.send_signal(signal.SIGCONT)
        rides = [rider.finish() for rider in (cut, stalled, again, second, asleep)]

    assert "another connection" in doubled.log.read_text()
    official = club.json("results", event)["results"]
    assert [row["status"] for row in official] == ["finished"] * 7
    assert all(placings(ride["results"]) == placings(official) for ride in rides)
    assert club.json("replay", "verify", event)["status"] == "verified"
    for ride in rides[:2]:
        records = read_ride(ride["fit_file"])
        assert_whole(records, ride, 750)
        assert {record.power_w for record in records} == {250}

    records = read_ride(rides[2]["fit_file"])
    assert records[0].distance_m < 5 and records[-1].distance_m == 750
    assert records[-1].time_s - records[0].time_s == pytest.approx(rides[2]["you"]["time_s"], abs=1)
    assert journal_size(programs, "Killed") == 0

    # Watts that nobody measured are not made up.
    times = [record.time_s for record in read_ride(rides[4]["fit_file"])]
    assert max(later - earlier for earlier, later in zip(times, times[1:])) > 20

    # Once it is over, the same command shows how it ended; a stranger to it is turned away.
    late = race(programs, "Killed", url, event).finish()
    assert late["you"] == rides[2]["you"] and late["fit_file"] is None
    assert race(programs, "Absent", url, event).finish(expect=1) is None


def test_a_crash_leaves_one_file_of_a_race_whose_start_was_moved(programs, club):
    club.add_riders("Ana")
    url = club.serve("--time-scale", 10)
    event = club.create_event("--laps", 100, start="+600")
    ana = race(programs, "Ana", url, event)
    ana.wait_for("pen")
    club.run("event", "edit", event, "--start", "+1")
    wait_until(lambda: journal_size(programs, "Ana") > 1000, "some seconds of riding")
    ana.process.kill()
    ana.finish(expect=-signal.SIGKILL)

    again = race(programs, "Ana", url, event)
    again.wait_for("racing")
    club.run("event", "end", event)
    path = again.finish()["fit_file"]
    assert [str(file) for file in (programs.folder / "Ana").rglob("*.fit")] == [path]
    assert len(read_ride(path)) > 10 and journal_size(programs, "Ana") == 0


def test_a_rider_without_a_window_reads_each_message_once(programs, club):
    club.add_riders("Ana")
    url = club.serve()
    event = club.create_event(start="+600")
    ana = race(programs, "Ana", url, event)
    ana.wait_for("in the pen")
    for words in ("Mind the %s cobbles", "Two minutes"):
        club.run("event", "message", event, words)
        ana.wait_for(f"Race control: {words}")
    assert ana.log.read_text().count("Race control") == 2


@pytest.mark.parametrize("manner", [["--headless"], ["--screenshot", "a.png", "--at", 9999]])
def test_ctrl_c_saves_the_ride_and_ends_the_private_server(programs, manner):
    with FakeTrainer() as trainer:
        ana = Rider(programs, "Ana", "train", "--course", write_hill(programs.folder / "hill.gpx"),
                    "--time-scale", 10, *manner, "--source", trainer.source, "--fit", "a.fit")
        trainer.wait_for(lambda: any(slope.grade_pct > 1 for slope in trainer.slopes), PATIENCE_S)
        [server] = children_of(ana.process)
        ana.process.send_signal(signal.SIGINT)
        assert ana.finish(expect=1) is None
        assert trainer.slopes[-1].grade_pct == 0
    assert "a.fit" in ana.log.read_text() and "error: interrupted" in ana.log.read_text()
    assert read_ride(programs.folder / "a.fit")[-1].distance_m > 10
    assert not os.path.exists(f"/proc/{server}")


def children_of(process):
    def parent(stat):
        try:
            return int(stat.read_text().rpartition(")")[2].split()[1])
        except OSError:
            return None
    return [int(stat.parent.name) for stat in pathlib.Path("/proc").glob("[0-9]*/stat")
            if parent(stat) == process.pid]


def test_a_private_server_that_dies_or_is_missing_is_one_sentence(programs):
    ana = Rider(programs, "Ana", "train", "--course", "lake", *STEADY)
    ana.wait_for("in the pen")
    os.kill(children_of(ana.process)[0], signal.SIGKILL)
    ana.finish(expect=1)
    assert "error: the private server stopped" in ana.log.read_text()

    alone = shutil.copy(BUILD / "paceline", programs.folder)
    done = subprocess.run([alone, "train", "--course", "lake", *STEADY], text=True,
                          capture_output=True, env=programs.environment("Ana", {"PATH": "/none"}))
    assert done.returncode == 1 and "needs paceline-server" in done.stderr


@pytest.mark.parametrize("flags, code, words", [
    (["--course", "lake", "--headless"], 2, "--source"),
    (["--course", "lake", "--headless", "--source", "watts:lots"], 2, "watts"),
    (["--course", "lake", "--model", "arcade", *STEADY], 2, "--model"),
    (["--course", "lake", "--laps", 2, "--minutes", 5, *STEADY], 2, "not both"),
    (["--course", "lake", "--my-level", "--wkg", 3, *STEADY], 2, "--my-level"),
    (["--course", "lake", "--screenshot", "a.png"], 2, "--at"),
    (["--course", "lake", "--user", "Ana", *STEADY], 2, "--server"),
    (["--course", "moon", *STEADY], 1, "moon"),
    (["--course", "missing.gpx", *STEADY], 1, "missing.gpx"),
    (["--course", "broken.gpx", *STEADY], 1, "broken.gpx"),
    (["--course", "hill.gpx", "--laps", 2, *STEADY], 1, "lap"),
    (["--course", "lake", "--headless", "--source", "file:broken.gpx"], 1, "broken.gpx"),
    (["--course", "lake", "--fit", "nowhere/ride.fit", *STEADY], 1, "nowhere/ride.fit"),
    (["--course", "lake", "--fit", ".", *STEADY], 1, "not an ordinary file"),
    (["--course", "lake"], 1, "--headless"),
])
def test_bad_input_to_train_is_one_sentence(programs, flags, code, words):
    write_hill(programs.folder / "hill.gpx")
    (programs.folder / "broken.gpx").write_text("<gpx><trk><trkseg><trkpt lat=")
    assert words in programs.refusal("paceline", "train", *flags, expect=code)


def test_an_unknown_event_is_one_sentence(programs, club):
    club.add_riders("Ana")
    assert "77" in programs.refusal("paceline", "race", "--server", club.serve(), "--user", "Ana",
                                    "--event", 77, *STEADY)
