"""Race night in the organiser's hands, rulings, and a scored series."""
import csv
import io
import json
import os

import pytest

from programs import wait_until
from wire_client import Refused


def presence(club, event):
    return {row["name"]: row["is"] for row in club.json("event", "riders", event)}


def test_weekly_rounds_keep_their_hour_across_a_clock_change(club):
    club.run("series", "create", "Spring", "--best", 2)
    create = ("event", "create", "--name", "Spring", "--course", "lake", "--start",
              "2032-03-23T19:30", "--weeks", 3)
    assert "not a time zone" in club.refusal(*create, "--zone", "Europe/Berlim", expect=2)
    assert "no series" in club.refusal(*create, "--series", "Autumn")
    club.run(*create, "--zone", "Europe/Berlin", "--series", "spring", env={"TZ": "Asia/Tokyo"})
    assert [(row["name"], row["start"]) for row in club.json("event", "list")] == [
        ("Spring, round 1", "2032-03-23T18:30:00Z"), ("Spring, round 2", "2032-03-30T17:30:00Z"),
        ("Spring, round 3", "2032-04-06T17:30:00Z")]
    club.run("event", "cancel", 2)
    assert club.json("series", "standings", "Spring")["rounds"] == [1, 2, 3], "numbers stay"
    assert "at most 104 rounds" in club.refusal(*create[:-1], 103, "--series", "Spring")
    assert len(club.json("event", "list")) == 3
    assert "already" in club.refusal("series", "create", "SPRING")
    assert "no place gets more" in club.refusal("series", "create", "Odd", "--points", "5,9")
    assert [series["best"] for series in club.json("series", "list")] == [2]


@pytest.mark.threads
def test_the_organiser_sees_delays_addresses_and_removes(club, connect):
    club.add_riders("Ana", "Ben", "Cy")
    club.serve()
    ana, ben, cy = (connect(name) for name in ("Ana", "Ben", "Cy"))
    event = club.create_event("--laps", 50, start="+600")
    for rider in (ana, ben, cy):
        rider.ask("enter", id=event)
    cy.close()
    wait_until(lambda: presence(club, event) == {"Ana": "riding", "Ben": "riding",
                                                 "Cy": "link_lost"}, "Cy to be missed")
    club.run("event", "delay", event, "--minutes", 5)
    assert ana.wait_for("said").text == "The start is put back by 5:00."
    ana.wait_until(lambda: ana.snapshot and ana.snapshot.countdown_ms > 600000)
    assert ana.ask("list_events").events[0].starts_in_ms > 600000
    club.run("event", "message", event, "Mind the <cobbles>")
    said = ana.wait_for("said")
    assert (said.rider, said.text) == (0, "Mind the <cobbles>")

    club.run("event", "remove", event, "Ben")
    with pytest.raises(Refused, match="taken you out"):
        ben.wait_for("anything")
    assert "taken you out" in str(connect("Ben").refusal("enter", id=event))
    assert set(presence(club, event)) == {"Ana", "Cy"}


def test_a_restarted_race_keeps_its_entrants_and_series_and_closes_its_log(club, connect):
    club.add_riders("Ana", "Ben")
    club.serve("--time-scale", 10)
    club.run("series", "create", "Cup")
    ana, ben = connect("Ana"), connect("Ben")
    event = club.create_event("--laps", 100, "--bots", 2, "--series", "Cup", start="+2")
    for rider in (ana, ben):
        rider.ask("enter", id=event)
    club.wait_for_state(event, "racing")
    assert "restart it instead" in club.refusal("event", "delay", event, "--minutes", 1)
    club.run("event", "remove", event, "Ben")
    assert ana.wait_for("outcome").name == "Ben"

    again = club.json("event", "restart", event, "--minutes", 10)["id"]
    with pytest.raises(Refused, match=f"restarted this race as event {again}"):
        ana.wait_for("results")
    assert club.json("results", event)["state"] == "abandoned"
    assert presence(club, again) == {"Ana": "absent"}
    assert club.json("series", "standings", "Cup")["rounds"] == [again]
    assert len(connect("Ana").ask("enter", id=again).riders) == 3
    assert "is over" in club.refusal("event", "cancel", event)
    descriptors = f"/proc/{club.server.pid}/fd"
    wait_until(lambda: not any(os.path.realpath(entry.path).endswith(f"races/{event}.log")
                               for entry in os.scandir(descriptors)), "the log to be closed")


@pytest.mark.slow
def test_a_series_is_scored_and_follows_its_rulings(programs, club, connect):
    names = ["Ana", "=Ben()", "Cy"]
    club.add_riders(*names)
    url = club.serve("--time-scale", 20)
    club.run("series", "create", "Cup", "--points", "10,6,4", "--best", 2)
    rounds = []
    for watts in [(600, 300, 150), (300, 600, 150), (150, 300, 600)]:
        rounds.append(club.create_event("--laps", 1, "--bots", 2, "--series", "Cup", start="+4"))
        riders = [programs.start("paceline", "race", "--server", url, "--user", name, "--event",
                                 rounds[-1], "--source", f"watts:{power}", "--headless",
                                 home=f"home{index}")
                  for index, (name, power) in enumerate(zip(names, watts))]
        for rider in riders:
            programs.finish(rider)
        club.wait_for_state(rounds[-1], "finished")

    def table():
        return [(row["name"], row["points"])
                for row in club.json("series", "standings", "Cup")["standings"]]

    # Ana was 1st, 2nd and 3rd, and Ben 2nd, 1st and 2nd: Ben's dropped round breaks the tie.
    assert table() == [("=Ben()", 16), ("Ana", 16), ("Cy", 14)]
    before = club.json("results", rounds[1])["results"]
    [penalty] = club.json("ruling", "add", rounds[1], "=Ben()", "--penalty", 600, "--reason", "Cut")
    assert table() == [("Ana", 20), ("Cy", 16), ("=Ben()", 12)]
    last = club.json("results", rounds[1])["results"][-1]
    assert (last["name"], last["position"]) == ("=Ben()", 5) and last["time_s"] > 600
    club.run("ruling", "add", rounds[0], "Ana", "--disqualify", "--reason", "Wrong weight")
    # Ben and Cy now have a win and a second each, and Cy's third is the better.
    assert table() == [("Cy", 16), ("=Ben()", 16), ("Ana", 14)]
    [ruling] = connect("Cy").ask("get_results", id=rounds[0]).rulings
    assert (ruling.name, ruling.disqualifies, ruling.reason) == ("Ana", True, "")
    assert all(club.json("replay", "verify", event)["status"] == "verified" for event in rounds)
    assert "Wrong weight" in json.dumps(club.json("user", "export", "Ana"))

    club.run("ruling", "undo", penalty["id"])
    assert "no ruling" in club.refusal("ruling", "undo", penalty["id"])
    assert club.json("results", rounds[1])["results"] == before
    assert not connect("Cy").ask("get_results", id=rounds[1]).rulings
    club.run("user", "delete", "Ana", "--yes")
    sheet = list(csv.reader(io.StringIO(club.run("series", "standings", "Cup", "--csv").stdout)))
    assert sheet[1:] == [["1", "'=Ben()", "20", "10", "10", "[6]"],
                         ["2", "Cy", "16", "6", "[4]", "10"],
                         ["3", "Former member", "10", "", "6", "4"]]
