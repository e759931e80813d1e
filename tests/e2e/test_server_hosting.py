"""What a host does: serving, the commands around it, and what is left after a stop."""
import csv
import io
import os
import socket
import sqlite3

import pytest

from programs import Club
from ride_files import write_hill

COMMANDS = ["serve", "user add", "user list", "user logins", "invite create", "event create",
            "event list", "results", "replay verify", "course add", "course list",
            "course inspect", "predict", "simulate", "user import", "user role", "user reset",
            "user ban", "user unban", "user export", "user delete", "backup", "restore",
            "event riders", "event message", "event delay", "event remove", "event cancel",
            "event restart", "ruling add", "ruling undo", "ruling list", "series create",
            "series list", "series standings", "event starts", "event place", "event flags",
            "event trace", "event finalise", "event reopen"]


def edit(club, statement):
    database = sqlite3.connect(club.data / "paceline.db")
    with database:
        database.execute(statement)
    database.close()


def race_bots(club):
    club.serve("--time-scale", 100)
    event = club.create_event("--laps", 1, "--bots", 3, start="+0")
    club.wait_for_state(event, "finished")
    return event


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_and_wrong_usage_exits_with_2(programs, command):
    shown = programs.run("paceline-server", *command.split(), "--help").stdout
    assert shown.count(f"paceline-server {command}") >= 2
    assert "--nonsense" in programs.refusal("paceline-server", *command.split(), "--nonsense",
                                            expect=2)


@pytest.mark.parametrize("running", [False, True], ids=["stopped", "running"])
def test_commands_work_with_or_without_a_server(programs, club, running):
    if running:
        club.serve()
    club.run("user", "add", "Olga", "--role", "organiser")
    assert "taken" in club.refusal("user", "add", "olga")
    assert club.json("user", "list") == [{"name": "Olga", "role": "organiser"}]

    hill = write_hill(programs.folder / "hill.gpx")
    club.run("course", "add", hill, "--name", "The Hill")
    assert "already" in club.refusal("course", "add", hill, "--name", "the hill")
    assert {"velodrome", "lake", "island", "The Hill"} <= \
        {course["name"] for course in club.json("course", "list")}

    event = club.create_event("--bots", 2, course="the hill", start="2036-01-05T19:30+01:00")
    [listed] = club.json("event", "list")
    assert (listed["id"], listed["course"], listed["start"]) == \
        (event, "The Hill", "2036-01-05T18:30:00Z")
    assert club.json("results", event)["results"] == []


def test_commands_that_run_side_by_side_all_take_effect(programs, club):
    adding = [programs.start("paceline-server", "user", "add", f"Rider {i}", "--data", club.data)
              for i in range(6)]
    club.serve()
    for process in adding:
        programs.finish(process)
    assert len(club.json("user", "list")) == 6


@pytest.mark.parametrize("flags, code, words", [
    (["--course", "moon", "--start", "+60"], 1, "moon"),
    (["--course", "broken.gpx", "--start", "+60"], 1, "broken.gpx"),
    (["--course", "lake", "--start", "tomorrow"], 2, "tomorrow"),
    (["--course", "lake", "--start", "2027-02-30T10:00"], 2, "2027-02-30"),
    (["--course", "lake", "--start", "2020-01-01T10:00"], 1, "in the past"),
    (["--course", "lake", "--start", "+60", "--humidity", 300], 2, "--humidity"),
    (["--course", "lake", "--start", "+60", "--laps", 1000], 1, "km"),
])
def test_a_bad_event_is_one_sentence_and_stores_nothing(programs, club, flags, code, words):
    (programs.folder / "broken.gpx").write_text("<gpx><trk><trkseg><trkpt lat=")
    assert words in club.refusal("event", "create", "--name", "Night", *flags, expect=code)
    assert club.json("event", "list") == []


def test_a_busy_port_and_a_busy_folder_are_one_sentence(programs, club):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = club.refusal("serve", "--listen", f"127.0.0.1:{port}")
        assert str(port) in said and "in use" in said
    club.serve()
    assert str(club.data) in club.refusal("serve", "--listen", "127.0.0.1:0")
    assert club.json("user", "list") == []


def test_the_pin_stays_the_same_across_restarts_and_differs_between_clubs(programs, club):
    pin = club.serve("--tls").split("pin=")[1]
    club.stop()
    assert club.serve("--tls").split("pin=")[1] == pin
    other = Club(programs, "other")
    assert other.serve("--tls").split("pin=")[1] != pin
    other.stop()


def test_a_result_survives_a_kill_and_verifies_until_it_is_changed(club):
    event = race_bots(club)
    before = club.json("results", event)
    assert [row["position"] for row in before["results"]] == [1, 2, 3]
    club.crash()
    club.serve()
    assert club.json("results", event) == before
    club.stop()
    assert club.json("replay", "verify", event)["status"] == "verified"

    def verdict():
        return club.run("replay", "verify", event, "--json", expect=1).stdout

    log = club.data / "races" / f"{event}.log"
    whole = log.read_bytes()
    log.write_bytes(whole[:-200])
    assert '"incomplete"' in verdict()
    log.write_bytes(whole)
    edit(club, "UPDATE results SET time_s = time_s - 0.001 WHERE rider = 1")
    assert '"mismatch"' in verdict()


@pytest.mark.parametrize("spoil, cause", [
    (lambda club: edit(club, "UPDATE events SET start_ms = start_ms - 7200000"), "30 minutes"),
    (lambda club: (club.data / "races" / "1.log").unlink(), "1.log"),
    (lambda club: os.truncate(club.data / "races" / "1.log",
                              (club.data / "races" / "1.log").stat().st_size - 400),
     "stops before"),
], ids=["long ago", "no log", "a short log"])
def test_a_race_that_cannot_go_on_is_abandoned_if_only_bots_finished(club, connect, spoil, cause):
    club.add_riders("Ana")
    club.serve("--time-scale", 20)
    ana = connect("Ana")
    event = club.create_event("--laps", 1, "--bots", 1, start="+1")
    ana.ask("enter", id=event)
    told = ana.wait_for("outcome")
    club.crash()
    spoil(club)
    club.serve()
    assert cause in club.log.read_text()
    assert club.json("event", "list")[0]["state"] == "abandoned"
    assert club.json("results", event)["results"][0]["time_s"] == round(told.time_s, 3)
    assert "abandoned" in str(connect("Ana").refusal("enter", id=event))


def test_a_start_missed_by_a_little_is_ridden_and_one_missed_by_a_lot_is_not(club):
    late, lost = club.create_event(start="+600"), club.create_event(start="+600")
    edit(club, f"UPDATE events SET start_ms = start_ms - iif(id = {late}, 900000, 3600000)")
    club.serve()
    states = {event["id"]: event["state"] for event in club.json("event", "list")}
    assert states[lost] == "abandoned" and states[late] != "abandoned"


def test_a_name_is_never_a_formula_in_csv(club, connect):
    name = '=SUM(1,"2")'
    club.add_riders(name)
    club.serve()
    client = connect(name)
    event = club.create_event("--laps", 1, "--cutoff", 1, start="+1")
    client.ask("enter", id=event)
    club.wait_for_state(event, "finished")
    [row] = csv.DictReader(io.StringIO(club.run("results", event, "--csv").stdout))
    assert (row["name"], row["status"]) == ("'" + name, "dns")
    assert club.json("results", event)["results"][0]["name"] == name


@pytest.mark.parametrize("spoil, words", [
    (lambda club: edit(club, "PRAGMA user_version = 999"), "newer"),
    (lambda club: (club.data / "paceline.db").write_text("riders,times\n" * 999), "not a database"),
], ids=["newer", "something else"])
def test_a_database_that_cannot_be_used_is_left_untouched(club, spoil, words):
    club.add_riders("Ana")
    spoil(club)
    before = (club.data / "paceline.db").read_bytes()
    assert words in club.refusal("serve", "--listen", "127.0.0.1:0")
    assert words in club.refusal("user", "add", "Ben")
    assert (club.data / "paceline.db").read_bytes() == before


@pytest.mark.parametrize("text", [
    b"registration = open\nsnapshot-hz = 30\ntime-scale = 2\n",
    b'\xef\xbb\xbf; club\r\n[Server]\r\n  Registration = "open" ; why\r\n\tsnapshot-hz=30\r\n',
    "[server]\r\nregistration = open\r\nsnapshot-hz = 30\r\n".encode("utf-16"),
    "registration =\u00a0Open  # for the launch\nsnapshot-hz = 30\n".encode(),
    "registration = \"open\"\u00a0# for the launch\nsnapshot-hz = '30'\u00a0\n".encode(),
    f"registration = open ; {'why ' * 100}\nsnapshot-hz = 30\n".encode(),
], ids=["clean", "from Notepad", "UTF-16", "pasted from a page", "pasted in quotes", "a long line"])
def test_a_config_file_sets_options_and_the_command_line_wins(programs, club, connect, text):
    (programs.folder / "club.ini").write_bytes(text)
    club.serve("--config", "club.ini", "--time-scale", 5)
    welcome = connect().welcome
    assert (welcome.registration, welcome.snapshot_hz, welcome.time_scale) == (2, 30, 5)


@pytest.mark.parametrize("text, words", [
    ("tls = yes\nregistation = open\n", 'club.ini:2: there is no setting called "registation"'),
    ("\n\nsnapshot-hz = 600\n", "club.ini:3"),
    ("tls\n", "club.ini:1: this is not NAME = VALUE"),
    ("tls = maybe\ntls\n", "club.ini:1: tls must be yes or no"),
    ("[club]\ntls = yes\n", "club.ini:2: the only section is [server]"),
    ("tls = yes\n\0", "club.ini:1: this is not a text file"),
])
def test_a_bad_config_names_its_line(programs, club, text, words):
    (programs.folder / "club.ini").write_text(text)
    assert words in club.refusal("serve", "--config", "club.ini")
