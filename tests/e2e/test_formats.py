"""Time trials, handicaps, pens, primes, late joining, quick races, ratings and the jury."""
import sqlite3

import pytest

from riders import log_in, race


def add_by_ftp(club, **ftps):
    for name, ftp in ftps.items():
        club.run("user", "add", name, "--mass", 75, "--ftp", ftp)


def starts(club, event):
    return {row["name"]: (row["category"], row["start_s"])
            for row in club.json("event", "starts", event) if not row["bot"]}


def ride_together(watts):
    """Wire clients on trainers, until each has the results."""
    for client, power in watts.items():
        client.power_w, client.from_trainer = power, True
    while not all(any(kind == "results" for kind, _ in client.news) for client in watts):
        for client in watts:
            client.listen(0.03)


@pytest.mark.slow
def test_handicap_gaps_follow_ratings_and_can_be_edited(programs, club, connect):
    add_by_ftp(club, Ana=300, Ben=225, Cy=150)
    url = club.serve("--time-scale", 100)
    log_in(programs, Ana=url, Ben=url, Cy=url)
    event = club.create_event("--format", "handicap", "--laps", 2, course="criterium",
                              start="+9000")
    for name in ("Ana", "Ben", "Cy"):
        connect(name).ask("enter", id=event)
    gaps = starts(club, event)
    assert gaps["Cy"] == (None, 0) and 0 < gaps["Ben"][1] < gaps["Ana"][1]
    club.run("event", "place", event, "Ben", "--after", 400)
    assert starts(club, event) == {**gaps, "Ben": (None, 400)}
    assert "no categories" in club.refusal("event", "place", event, "Ben", "--category", "A")

    event = club.json("event", "restart", event, "--minutes", 0.05)["id"]
    riders = [race(programs, name, url, event, "--headless", "--source", f"watts:{power}")
              for name, power in (("Ana", 300), ("Ben", 225), ("Cy", 150))]
    ana, ben, cy = (rider.finish()["you"] for rider in riders)
    assert (ana["start_s"], ben["start_s"], ben["position"]) == (gaps["Ana"][1], 400, 3)
    assert abs(ana["time_s"] - cy["time_s"]) < 0.08 * cy["time_s"]
    assert club.json("replay", "verify", event)["status"] == "verified"


def test_a_time_trial_is_won_on_time_and_equals_a_prediction(programs, club):
    add_by_ftp(club, Ana=200, Ben=300)
    url = club.serve("--time-scale", 50)
    log_in(programs, Ana=url, Ben=url)
    event = club.create_event("--format", "time-trial", "--interval", 90, "--laps", 4)
    riders = [race(programs, name, url, event, "--headless", "--source", f"watts:{power}")
              for name, power in (("Ana", 200), ("Ben", 300))]
    ana, ben = (rider.finish()["you"] for rider in riders)
    assert (ben["position"], ben["start_s"], ana["position"]) == (1, 90, 2)
    alone = programs.json("paceline-server", "predict", "--course", "velodrome", "--laps", 4,
                          "--power", 300, "--mass", 75)
    assert ben["time_s"] == pytest.approx(alone["time_s"], abs=0.01)
    assert len(ben["splits_s"]) == 3 and ben["splits_s"] == sorted(ben["splits_s"])
    assert club.json("replay", "verify", event)["status"] == "verified"
    with sqlite3.connect(club.data / "paceline.db") as database:
        database.execute("UPDATE results SET splits = zeroblob(12) WHERE name = 'Ben'")
    assert club.json("replay", "verify", event, expect=1)["status"] == "mismatch"


def test_pens_and_primes_are_scored_by_category_and_without_bots(programs, club, connect):
    add_by_ftp(club, Ana=320, Ben=250, Cy=250, Di=200)
    url = club.serve("--time-scale", 60)
    log_in(programs, Ana=url, Ben=url, Cy=url, Di=url)
    club.run("series", "create", "Cup", "--points", "10,6", "--primes", "2,1")
    event = club.create_event("--categories", "--primes", "--laps", 4, "--bots", 8, "--series",
                              "Cup", start="+4")
    assert "rating is 1050" in str(connect("Ana").refusal("enter", id=event, category=2))
    riders = [race(programs, name, url, event, "--headless", "--source", f"watts:{power}", *more)
              for name, power, *more in (("Ana", 250), ("Ben", 600), ("Cy", 150),
                                         ("Di", 120, "--category", "A"))]
    results = [rider.finish()["you"] for rider in riders]
    assert [(row["category"], row["start_s"]) for row in results] == \
        [("A", 0), ("B", 60), ("B", 60), ("A", 0)]
    # Three sprints, at the end of each lap but the last.
    assert [(row["category"], row["position"], row["name"], row["points"])
            for row in club.json("series", "standings", "Cup")["standings"]] == \
        [("A", 1, "Ana", 16), ("A", 2, "Di", 9), ("B", 1, "Ben", 16), ("B", 2, "Cy", 9)]
    assert club.json("replay", "verify", event)["status"] == "verified"


@pytest.mark.slow
def test_late_riders_and_those_with_no_trainer_are_let_in_or_told_why_not(programs, club):
    club.add_riders("Ana")
    url = club.serve("--time-scale", 20)
    log_in(programs, Ana=url)
    command = ("paceline", "race", "--headless", "--source", "watts:250", "--event")
    strict = club.create_event("--trainers-only", "--laps", 200, "--bots", 1, start="+1")
    kind = club.create_event("--late", 300, "--laps", 8, "--bots", 4, start="+2")
    assert "for trainers" in programs.refusal(
        *command, club.create_event("--trainers-only", start="+600"), home="Ana")
    club.wait_for_state(kind, "racing")
    assert "takes no late riders" in programs.refusal(*command, strict, home="Ana")
    you = programs.json(*command, kind, home="Ana")["you"]
    assert you["late"] and you["status"] == "finished" and you["start_s"] > 0
    assert club.json("replay", "verify", kind)["status"] == "verified"


def test_any_rider_opens_a_quick_race_within_limits(programs, club, connect):
    club.add_riders("Ana", "Ben")
    url = club.serve()
    log_in(programs, Ana=url)
    quick = ("paceline", "quick", "--course", "lake", "--format", "handicap")
    opened = programs.json(*quick, home="Ana")
    assert (opened["name"], opened["quick"], opened["format"]) == ("Ana's race", True, "handicap")
    ben = connect("Ben")
    assert ben.ask("enter", id=opened["id"]).you == 1
    assert "within the hour" in str(ben.refusal("open_quick_race", start_unix_ms=2 * 10**12))
    assert "one race" in str(ben.refusal("open_quick_race", series="Cup"))
    programs.run(*quick, home="Ana")
    assert "2 quick races open" in programs.refusal(*quick, home="Ana")


@pytest.mark.slow
def test_ratings_follow_results_and_rulings_and_a_weight_edit_is_flagged(club, connect):
    club.run("user", "add", "Ana", "--mass", 80, "--ftp", 240)
    club.run("user", "add", "Ben", "--mass", 80, "--ftp", 240)
    club.serve()
    ana, ben = connect("Ana"), connect("Ben")
    event = club.create_event("--laps", 1, "--bots", 2, start="+2")
    for rider in (ana, ben):
        rider.ask("enter", id=event)
    second = connect("Ana")
    second.ask("set_body", mass_kg=55)
    second.ask("set_body", mass_kg=80)
    ride_together({ana: 1700, ben: 700})

    def ratings():
        return [ben.ask("get_rider", name=name).rating for name in ("Ana", "Ben")]

    assert ratings() == [770, 730]
    flags = [row["text"] for row in club.json("event", "flags", event)]
    assert len(flags) == 3 and "21.2 W/kg for 5 s" in flags[0] and "to 55.0 kg" in flags[1]
    assert not ben.ask("get_results", id=event).flags
    trace = club.json("event", "trace", event, "Ana")
    assert trace["mass_kg"] == 80 and set(trace["power_w"]) == {1700}

    [ruling] = club.json("ruling", "add", event, "Ana", "--disqualify", "--reason", "Watts")
    assert ratings() == [730, 770] and ben.ask("get_rider", name="Ben").wins == 1
    assert not club.json("results", event)["final"]
    club.run("event", "finalise", event)
    assert club.json("results", event)["final"]
    assert "reopen" in club.refusal("ruling", "undo", ruling["id"])
    assert ratings() == [730, 770]
    club.run("event", "reopen", event)
    club.run("ruling", "undo", ruling["id"])
    assert ratings() == [770, 730]
    ben.ask("set_body", ftp_w=400)
    career = ben.ask("get_rider", name="Ben")
    assert (career.rating, career.floor, career.category) == (1125, 1125, 1)
