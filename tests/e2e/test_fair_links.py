"""A link that stalls or is lost neither wins a race nor loses one."""
import signal
import time

import pytest

from faulty_link import FaultyLink
from programs import wait_until
from ride_files import read_ride, write_ride
from riders import log_in, race

FINISHED_FLAG, FINISHED, DNF = 4, 1, 2


def rows_of(club, event):
    return {row["name"]: row for row in club.json("results", event)["results"]}


def test_a_rider_carried_to_the_end_has_no_result_until_they_come_back(club, connect):
    club.add_riders("Back", "Gone")
    club.serve("--time-scale", 20)
    back, gone, laptop = connect("Back"), connect("Gone"), connect("Gone")
    event = club.create_event("--minutes", 1, "--bots", 1, start="+1")
    number = back.ask("enter", id=event).you
    gone.ask("enter", id=event)
    back.power_w = gone.power_w = 300
    while not back.snapshot or back.snapshot.tick < 300:
        back.listen(0.02)
        gone.listen(0.02)
    back.close()
    gone.close()
    laptop.ask("watch", id=event)
    laptop.wait_until(lambda: laptop.snapshot and laptop.riders[number].flags & FINISHED_FLAG)
    assert laptop.wait_for("outcome").bot
    assert len(rows_of(club, event)) == 1

    back = connect("Back")
    back.ask("enter", id=event)
    outcome = back.wait_for("outcome")
    assert (outcome.name, outcome.status, outcome.time_s) == ("Back", FINISHED, 60)
    laptop.ask("leave", id=event)
    assert [(row.name, row.status) for row in back.wait_for("results").results if not row.bot] == [
        ("Back", FINISHED), ("Gone", DNF)]
    assert club.json("replay", "verify", event)["status"] == "verified"


@pytest.mark.slow
def test_a_client_that_quits_is_a_dnf_and_one_that_returns_is_shown_its_finish(programs, club):
    club.add_riders("Cut", "Quit")
    url = club.serve("--time-scale", 8)
    with FaultyLink(url) as link:
        urls = {"Cut": link.url, "Quit": url}
        log_in(programs, **urls)
        event = club.create_event("--minutes", 1, "--bots", 1)
        riders = {name: race(programs, name, urls[name], event) for name in urls}
        for rider in riders.values():
            rider.wait_for("racing")
        time.sleep(1)
        link.cut()
        riders["Quit"].process.kill()
        riders["Quit"].finish(expect=-signal.SIGKILL)
        assert len(wait_until(lambda: rows_of(club, event), "the end of the minute")) == 1
        link.mend()
        riders["Cut"].wait_for("you finished in place 2, in 1:00")
        ride = riders["Cut"].finish()
    rows = rows_of(club, event)
    assert (rows["Cut"]["status"], rows["Quit"]["status"]) == ("finished", "dnf")
    assert ride["you"]["distance_m"] == rows["Cut"]["distance_m"]
    assert len(read_ride(ride["fit_file"])) == pytest.approx(61, abs=1)
    assert race(programs, "Quit", url, event).finish()["you"]["status"] == "dnf"
    assert club.json("replay", "verify", event)["status"] == "verified"


@pytest.mark.slow
def test_a_stall_as_a_sprint_begins_or_ends_changes_no_time_trial(programs, club, connect):
    faults = {"Begins": (9.9, 1.3), "Ends": (14.9, 1.3), "Long": (9.5, 2.5), "Redials": (9.5, 4)}
    club.add_riders("Clear", "Watcher", *faults)
    url = club.serve()
    sprint = write_ride(programs.folder / "sprint.fit", [250] * 10 + [800] * 5 + [250] * 60)
    with FaultyLink(url) as a, FaultyLink(url) as b, FaultyLink(url) as c, FaultyLink(url) as d:
        links = dict(zip(faults, (a, b, c, d)))
        urls = {"Clear": url} | {name: link.url for name, link in links.items()}
        log_in(programs, **urls)
        event = club.create_event("--laps", 2, "--format", "time-trial", start="+7")
        riders = [race(programs, name, urls[name], event, "--headless", "--source",
                       f"file:{sprint}") for name in urls]
        for name, rider in zip(urls, riders):
            rider.wait_for("in the pen")
            club.run("event", "place", event, name, "--after", 0)
        watcher = connect("Watcher")
        watcher.ask("watch", id=event)
        for name, (at_s, duration_s) in sorted(faults.items(), key=lambda item: item[1]):
            watcher.wait_until(lambda: watcher.snapshot and watcher.snapshot.tick >= 60 * at_s)
            links[name].hold(duration_s)
        watcher.wait_for("results")
        assert [link.connections for link in links.values()] == [2, 2, 2, 3]
    rows = rows_of(club, event)
    print({name: row["time_s"] for name, row in rows.items()})
    for name in faults:
        assert rows[name]["time_s"] == pytest.approx(rows["Clear"]["time_s"], abs=0.15)
    assert club.json("replay", "verify", event)["status"] == "verified"


def test_a_long_race_ends_when_its_last_person_leaves(club, connect):
    club.add_riders("Ana")
    club.serve("--time-scale", 20)
    ana = connect("Ana")
    event = club.create_event("--laps", 1000, "--bots", 5, start="+1")
    ana.ask("enter", id=event)
    ana.wait_until(lambda: ana.snapshot and ana.snapshot.tick > 60)
    ana.ask("leave")
    assert {row.status for row in ana.wait_for("results").results} == {DNF}
    assert (club.data / "races" / f"{event}.log").stat().st_size < 100_000
