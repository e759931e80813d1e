"""Races ridden by a client that knows only the proto file and the protocol's page."""
import sqlite3

import pytest
import websockets

import wire_race
from crowd import metrics
from programs import wait_until
from ride_files import write_circle
from wire_client import Refused

LINK_LOST, STAND_IN = 8, 128


def you(client, entry):
    return client.riders.get(entry.you)


def test_a_client_written_from_the_docs_registers_races_and_gets_the_result(club, connect):
    club.serve("--tls", "--registration", "open", "--time-scale", 10)
    client = connect()
    client.ask("sign_up", name="Ana", password="long enough", body={"mass_kg": 60})
    club.create_event("--laps", 2, "--bots", 4)
    [event] = client.ask("list_events").events
    entry = client.ask("enter", id=event.id)
    assert entry.course.length_m == pytest.approx(250) and len(entry.course.x_m) > 100
    assert [rider.bot for rider in entry.riders] == [True] * 4 + [False]

    client.power_w = 300
    assert client.wait_until(lambda: client.snapshot).countdown_ms > 0
    assert len(client.riders) == 5 and you(client, entry).distance_cm <= 0
    client.wait_until(lambda: you(client, entry).distance_cm > 25000)
    assert (you(client, entry).effort_dwkg, you(client, entry).cadence_rpm) == (50, 90)
    assert 700 < you(client, entry).speed_cmps < 1500

    results = client.wait_for("results").results
    assert you(client, entry).distance_cm > 49000
    stored = club.json("results", event.id)["results"]
    assert [(row.name, round(row.time_s, 3)) for row in results] == \
        [(row["name"], row["time_s"]) for row in stored]
    assert [news.name for kind, news in client.news if kind == "outcome"] == \
        [row.name for row in results]


@pytest.mark.threads
def test_bad_messages_get_a_sentence_and_do_not_disturb_a_race(club, connect):
    club.add_riders("Ana", "Ben")
    club.serve("--time-scale", 10)
    ana = connect("Ana")
    event = club.create_event("--laps", 2, "--bots", 1, start="+1")
    entry = ana.ask("enter", id=event)
    ana.power_w = 250
    ana.wait_until(lambda: you(ana, entry) and you(ana, entry).distance_cm > 0)

    for name, message, words in [
            (None, b"\xff\xff\xff", "not a Paceline request"),
            (None, "hello", "not text"),
            (None, bytes(5000), "4096 bytes before logging in"),
            ("Ben", b"\x1a\x05\x08", "not a Paceline request"),
            ("Ben", b"\x1a\x03\x08\xa8\x46", "at most 2500 W"),
            ("Ben", bytes((16 << 20) + 1), "larger than the limit")]:
        other = connect(name)
        other.send_raw(message)
        with pytest.raises(Refused, match=words):
            other.wait_for("anything")
        ana.ask("list_events")
    assert "hello" in str(connect(hello=False).refusal("list_events"))
    assert "update the server" in str(connect(hello=False).refusal("hello", protocol_version=2))

    ben = connect("Ben")
    assert "already started" in str(ben.refusal("enter", id=event))
    assert ben.refusal("leave").code == ben.refusal("pause", paused=True).code == "CONFLICT"
    assert ana.refusal("pause", paused=True).code == "CONFLICT"

    assert [row.status for row in ana.wait_for("results").results] == [1, 1]
    assert club.json("replay", "verify", event)["status"] == "verified"


def test_a_request_from_a_later_version_is_refused_without_hanging_up(club, connect):
    club.serve()
    client = connect()
    client.send_raw(b"\x08\x63\xfa\x3e\x00")
    with pytest.raises(Refused, match="does not know that request"):
        client.reply_to(99)
    assert client.ask("hello", protocol_version=1).protocol_version == 1


def test_a_flood_of_requests_is_slowed(club, connect):
    club.add_riders("Ana")
    club.serve()
    client = connect("Ana")
    refusals = []
    for request in [client.send("list_logins") for _ in range(250)]:
        try:
            client.reply_to(request)
        except Refused as refused:
            refusals.append(refused.code)
    assert set(refusals) == {"BUSY"} and len(refusals) <= 152


def test_silence_is_a_lost_link_and_entering_again_is_the_same_rider(club, connect):
    club.add_riders("Ana", "Ben")
    club.serve("--time-scale", 4)
    ana, ben = connect("Ana"), connect("Ben")
    event = club.create_event("--laps", 20, start="+1")
    entry = ana.ask("enter", id=event)
    ben.ask("enter", id=event)
    assert ana.wait_for("joined").name == "Ben"
    ana.power_w = 400
    ana.wait_until(lambda: you(ana, entry) and you(ana, entry).distance_cm > 500)
    ben.wait_until(lambda: you(ben, entry) and you(ben, entry).flags & LINK_LOST
                   and you(ben, entry).distance_cm > 500)
    assert you(ben, entry).flags & STAND_IN
    assert you(ben, entry).effort_dwkg <= 27, "her FTP of 200 W for 75 kg, not the 400 W she left"
    ben.wait_until(lambda: not you(ben, entry).flags & STAND_IN)
    last_stand_in_tick = you(ben, entry).tick
    ben.wait_until(lambda: you(ben, entry).tick > last_stand_in_tick)
    assert you(ben, entry).flags & LINK_LOST and you(ben, entry).effort_dwkg == 0

    again = connect()
    again.ask("resume", token=ana.session.token)
    assert again.ask("enter", id=event).you == entry.you
    again.power_w = 400
    again.wait_until(lambda: you(again, entry) and you(again, entry).effort_dwkg > 0)
    assert you(again, entry).distance_cm > 500 and not you(again, entry).flags & LINK_LOST
    ana.power_w = None
    with pytest.raises(Refused, match="another connection"):
        ana.wait_for("anything")


@pytest.mark.slow
def test_a_race_ends_for_those_who_leave_stand_still_or_are_too_slow(club, connect):
    names = ["Quick", "Slow", "Quitter", "Idle", "Withdrawn"]
    club.add_riders(*names)
    club.serve("--time-scale", 10)
    clients = [connect(name) for name in names]
    quick, slow, quitter, _, withdrawn = clients
    event = club.create_event("--laps", 1, "--cutoff", 60, start="+2")
    for client in clients:
        client.ask("enter", id=event)
    withdrawn.ask("withdraw", id=event)
    quick.power_w, slow.power_w, quitter.power_w = 400, 10, 200

    def everyone_pedals_until(condition):
        def turn():
            for client in quick, slow, quitter:
                client.listen(0.02)
            return condition()
        wait_until(turn, "the race")

    everyone_pedals_until(lambda: quitter.snapshot and quitter.snapshot.tick > 120)
    quitter.ask("leave")
    everyone_pedals_until(lambda: any(kind == "results" for kind, _ in quick.news))
    statuses = {row["name"]: row["status"] for row in club.json("results", event)["results"]}
    assert statuses == {"Quick": "finished", "Slow": "dnf", "Quitter": "dnf", "Idle": "dns",
                        "Withdrawn": "dns"}
    assert club.json("replay", "verify", event)["status"] == "verified"


@pytest.mark.slow
def test_an_entrant_who_never_comes_to_the_pen_did_not_start(club, connect):
    club.add_riders("Ana")
    club.serve()
    event = club.create_event("--laps", 1, "--bots", 1, start="+7200")
    entry = connect("Ana").ask("enter", id=event)
    assert entry.you == 0 and entry.pen_opens_in_ms == pytest.approx(5400000, abs=120000)
    club.stop()
    with sqlite3.connect(club.data / "paceline.db") as database:
        database.execute("UPDATE events SET start_ms = start_ms - 7200000")
    club.serve("--time-scale", 100)
    club.wait_for_state(event, "finished")
    assert [(row["name"], row["status"]) for row in club.json("results", event)["results"]][1] == \
        ("Ana", "dns")


def test_a_field_that_a_short_loop_cannot_hold_starts_in_waves(programs, club, connect):
    club.run("user", "add", "Ana", "--mass", 75, "--ftp", 400)
    club.run("user", "add", "Ben", "--mass", 75, "--ftp", 100)
    club.serve("--time-scale", 100)
    loop = write_circle(programs.folder / "loop.gpx", 20)
    said = club.refusal("event", "create", "--name", "Crush", "--course", loop, "--start", "+60",
                        "--bots", 500)
    watts = {connect("Ana"): 300, connect("Ben"): 300}
    event = wire_race.start(club, watts, "--bots", said.split()[-2], "--laps", 1, course=loop,
                            start="+4")
    wire_race.ride_until(watts, lambda: all(wire_race.heard(rider, "results") for rider in watts))

    rows = club.json("results", event)["results"]
    starts = {row["name"]: row["start_s"] for row in rows}
    assert set(starts.values()) == {0, 60, 120} and (starts["Ana"], starts["Ben"]) == (0, 120)
    for row in rows:
        assert row["status"] == "finished" and row["time_s"] < 60
    assert club.json("replay", "verify", event)["status"] == "verified"


@pytest.mark.threads
def test_training_pauses_and_is_kept_out_of_the_club_s_results(club, connect):
    club.add_riders("Ana")
    club.serve("--time-scale", 10)
    ana = connect("Ana")
    assert "moon" in str(ana.refusal("train", setup={"course": "moon"}))
    assert "500" in str(ana.refusal("train", setup={"course": "lake", "bots": 501}))
    ana.ask("train", setup={"course": "velodrome", "laps": 1, "bots": 2})
    ana.power_w = 300
    ana.wait_until(lambda: ana.snapshot and ana.snapshot.tick > 0)
    thoughts = ana.wait_until(lambda: ana.snapshot.thoughts.thoughts)
    assert {thought.rider for thought in thoughts} == {1, 2}
    assert all(thought.character for thought in thoughts)
    ana.wait_until(lambda: any(thought.path for thought in ana.snapshot.thoughts.thoughts))
    ana.ask("pause", paused=True)
    tick = ana.wait_until(lambda: ana.snapshot.phase == 2 and ana.snapshot.tick)
    ana.listen(0.5)
    assert ana.snapshot.tick == tick
    ana.ask("pause", paused=False)
    assert len(ana.wait_for("results").results) == 3
    assert club.json("event", "list") == []


def test_an_event_over_a_time_verifies_and_keeps_its_bots_plans_to_itself(club, connect):
    club.run("user", "add", "Olga", "--role", "organiser")
    club.serve("--time-scale", 20)
    olga = connect("Olga")
    assert "training only" in str(olga.refusal(
        "create_event", name="Soft", setup={"course": "lake", "bots_wait": True}))
    event = club.create_event("--minutes", 1, "--bots", 2, "--wkg", 2.2, start="+2")
    olga.ask("enter", id=event)
    olga.power_w = 500
    olga.wait_until(lambda: olga.news or olga.snapshot and olga.snapshot.HasField("thoughts"))
    assert not olga.snapshot.HasField("thoughts")
    assert olga.wait_for("results").results[0].name == "Olga"
    [listed] = club.json("event", "list")
    assert (listed["minutes"], listed["wkg"], listed["distance_m"]) == (1, 2.2, None)
    assert club.json("replay", "verify", event)["status"] == "verified"


@pytest.mark.slow
def test_whoever_answers_pings_may_idle_and_whoever_does_not_is_closed(club, connect):
    club.add_riders("Ana")
    club.serve()
    idle, deaf = connect("Ana"), connect()
    assert metrics(club.url)["connections"] == 2
    idle.wait_until(lambda: metrics(club.url)["connections"] == 1)
    idle.listen(6)
    assert not idle.ask("list_events").events
    with pytest.raises(websockets.ConnectionClosed):
        deaf.ask("list_events")
