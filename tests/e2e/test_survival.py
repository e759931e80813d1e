"""Races go on through lost links, bad links and a killed server."""
import contextlib
import random
import signal
import socket
import sqlite3
import threading
import time
import urllib.parse

import pytest
import websockets

from faulty_link import FaultyLink
from programs import PASSWORD, wait_until
from ride_files import read_ride
from riders import log_in, race
from test_season import presence
from wire_client import Refused, WireClient

STAND_IN, PAUSED, DNF = 128, 2, 2


def restart(club, *flags):
    return club.serve(*flags, listen=urllib.parse.urlsplit(club.url).netloc)


def ride_files(programs, name):
    return list((programs.folder / name).rglob("*.fit"))


def test_a_stand_in_is_marked_on_the_road_and_in_the_results(club, connect):
    club.add_riders("Ana", "Ben")
    club.serve("--time-scale", 4)
    ana, ben = connect("Ana"), connect("Ben")
    event = club.create_event("--laps", 1, start="+1")
    number = ana.ask("enter", id=event).you
    ben.ask("enter", id=event)
    ana.power_w, ben.power_w = 400, 500
    while not ben.snapshot or ben.snapshot.tick < 120:
        ana.listen(0.05)
        ben.listen(0.05)
    ana.close()
    ben.wait_until(lambda: ben.riders[number].flags & STAND_IN)
    assert ben.riders[number].effort_dwkg < 30
    assert ben.wait_for("outcome").name == "Ben"
    ana = connect("Ana")
    ana.ask("enter", id=event)
    ana.power_w = 400
    ana.wait_for("results")
    rows = {row["name"]: row for row in club.json("results", event)["results"]}
    assert (rows["Ana"]["stand_in_count"], rows["Ben"]["stand_in_count"]) == (1, 0)
    assert 5 < rows["Ana"]["stand_in_s"] <= 15
    assert "stand-in, " in club.run("results", event).stdout
    assert club.json("replay", "verify", event)["status"] == "verified"


@pytest.mark.slow
def test_a_cut_a_new_address_and_a_killed_client_each_leave_one_result_and_one_file(programs, club):
    club.add_riders("Cut", "Moved", "Killed")
    url = club.serve("--tls")
    with FaultyLink(url) as cut_link, FaultyLink(url) as moving_link:
        urls = {"Cut": cut_link.url, "Moved": moving_link.url, "Killed": url}
        log_in(programs, **urls)
        event = club.create_event("--laps", 1, "--bots", 2, start="+4")
        riders = {name: race(programs, name, urls[name], event) for name in urls}
        for rider in riders.values():
            rider.wait_for("racing")
        time.sleep(4)
        cut_link.cut()
        moving_link.source = "127.0.0.2"
        moving_link.stall()
        riders["Killed"].process.kill()
        riders["Killed"].finish(expect=-signal.SIGKILL)
        time.sleep(4)
        riders["Killed"] = race(programs, "Killed", url, event)
        time.sleep(6)
        cut_link.mend()
        rides = {name: rider.finish() for name, rider in riders.items()}
    rows = [row for row in club.json("results", event)["results"] if not row["bot"]]
    assert sorted(row["name"] for row in rows) == sorted(urls)
    for row in rows:
        assert (row["status"], row["stand_in_count"]) == ("finished", 1)
        assert row["time_s"] == rides[row["name"]]["you"]["time_s"]
        [file] = ride_files(programs, row["name"])
        distances_m = [record.distance_m for record in read_ride(file)]
        assert distances_m == sorted(distances_m) and distances_m[-1] == 250
    assert 8 <= rides["Cut"]["you"]["stand_in_s"] <= 15
    assert club.json("replay", "verify", event)["status"] == "verified"


@pytest.mark.slow
def test_300_ms_of_delay_with_jitter_and_stalls_gives_the_same_time(programs, club):
    club.add_riders("Near", "Far")
    url = club.serve()
    with FaultyLink(url) as link:
        log_in(programs, Near=url, Far=link.url)
        link.lag(delay_s=0.3, jitter_s=0.1, stall_s=0.5)
        events = [club.create_event("--laps", 1, start="+7") for _ in range(2)]
        near, far = race(programs, "Near", url, events[0]), race(programs, "Far", link.url,
                                                                 events[1])
        assert far.finish()["you"] == {**near.finish()["you"], "name": "Far"}
        assert link.connections == 2


@pytest.mark.parametrize("end", ["crash", pytest.param("stop", marks=pytest.mark.slow)])
@pytest.mark.threads
def test_after_a_restart_clients_come_back_and_the_race_goes_on(programs, club, end):
    club.add_riders("Ana", "Ben")
    flags = "--tls", "--time-scale", 4
    url = club.serve(*flags)
    log_in(programs, Ana=url, Ben=url)
    event = club.create_event("--laps", 2, "--bots", 3)
    ana, ben = race(programs, "Ana", url, event), race(programs, "Ben", url, event)
    ana.wait_for("racing")
    time.sleep(3)
    getattr(club, end)()
    assert club.json("results", event)["state"] == "racing"
    restart(club, *flags)
    ana.wait_for("the server is back; the race goes on in")
    rides = ana.finish(), ben.finish()
    official = club.json("results", event)["results"]
    assert [row["status"] for row in official] == ["finished"] * 5
    assert club.json("replay", "verify", event)["status"] == "verified"
    for name, ride in zip(["Ana", "Ben"], rides):
        assert ride["you"] in official and ride["you"]["name"] == name
        [file] = ride_files(programs, name)
        records = read_ride(file)
        assert records[-1].distance_m == 500
        assert len(records) == pytest.approx(ride["you"]["time_s"] + 1, abs=1)


def test_giving_up_from_afar_counts_only_while_the_link_is_lost(club, connect):
    club.add_riders("Ana", "Ben")
    club.serve()
    ana, ben, laptop = connect("Ana"), connect("Ben"), connect("Ana")
    event = club.create_event("--laps", 50, "--bots", 0, start="+1")
    for rider in (ana, ben):
        rider.ask("enter", id=event)
        rider.power_w = 200
    ana.wait_until(lambda: ana.snapshot and ana.snapshot.tick > 0)
    laptop.ask("leave", id=event)
    laptop.ask("leave", id=event + 1)
    tick = ana.snapshot.tick
    ana.wait_until(lambda: ana.snapshot.tick > tick + 120)
    assert club.json("results", event)["results"] == []
    ana.close()
    wait_until(lambda: presence(club, event)["Ana"] == "link_lost", "Ana to be missed")
    laptop.ask("leave", id=event)
    outcome = ben.wait_for("outcome")
    assert (outcome.name, outcome.status) == ("Ana", DNF)


def test_a_restart_loses_at_most_2_s_and_survives_a_torn_log(club, connect):
    club.add_riders("Ana")
    club.serve()
    ana = connect("Ana")
    event = club.create_event("--bots", 2, start="+1")
    entry, ana.power_w = ana.ask("enter", id=event, look=1), 300
    ana.wait_until(lambda: ana.snapshot and ana.snapshot.tick > 230)
    club.crash()
    with open(club.data / "races" / f"{event}.log", "ab") as log:
        log.write(b"\2\1\0\0\0\7\0")
    club.serve()
    back = connect("Ana")
    again = back.ask("enter", id=event)
    assert (again.you, again.riders) == (entry.you, entry.riders)
    snapshot = back.wait_until(lambda: back.snapshot)
    assert snapshot.phase == PAUSED and 0 < snapshot.countdown_ms <= 20000
    assert snapshot.tick >= ana.snapshot.tick - 120
    assert back.riders[entry.you].speed_cmps > 200
    club.crash()
    club.serve()
    third = connect("Ana")
    third.ask("enter", id=event)
    assert third.wait_until(lambda: third.snapshot).tick == snapshot.tick


class Member(threading.Thread):
    """Registers somebody new and rides on, until the server dies; notes what it was told."""

    def __init__(self, url, event, token, told):
        super().__init__()
        self.url, self.event, self.token, self.told = url, event, token, told

    def run(self):
        with contextlib.suppress(OSError, EOFError, Refused, websockets.WebSocketException):
            with contextlib.closing(WireClient(self.url)) as client:
                self.ride(client) if self.token else self.register(client)

    def register(self, client):
        while True:
            name = f"Rider {random.getrandbits(64)}"
            client.ask("sign_up", name=name, password=PASSWORD)
            self.told["names"].add(name)
            client.ask("log_out")

    def ride(self, client):
        client.ask("resume", token=self.token)
        client.ask("enter", id=self.event)
        client.power_w = 150
        while True:
            row = client.wait_for("outcome")
            self.told["finishes"].add((self.event, row.name, round(row.time_s, 3)))


@pytest.mark.slow
def test_100_kills_lose_no_account_and_no_finish(club, connect):
    chance, told, events = random.Random(1), {"names": set(), "finishes": set()}, []
    flags = "--registration", "open", "--time-scale", 40
    club.add_riders("Ana")
    club.serve(*flags)
    token = connect("Ana").session.token
    for _ in range(100):
        if not events or club.json("results", events[-1])["state"] == "finished":
            events.append(club.create_event("--laps", 3, "--bots", 12, "--late", 600, start="+0"))
        members = [Member(club.url, events[-1], key, told) for key in (token, None)]
        for member in members:
            member.start()
        time.sleep(chance.uniform(0.02, 1.4))
        club.crash()
        for member in members:
            member.join()
        with contextlib.closing(sqlite3.connect(f"file:{club.data}/paceline.db?mode=ro",
                                                uri=True)) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        club.serve(*flags)
    assert len(told["names"]) > 50 and len(told["finishes"]) > 20
    assert told["names"] <= {user["name"] for user in club.json("user", "list")}
    assert told["finishes"] <= {(event, row["name"], row["time_s"] or 0) for event in events
                                for row in club.json("results", event)["results"]}
    for event in events[:-1]:
        assert club.json("replay", "verify", event)["status"] == "verified"
    assert "abandoned" not in club.log.read_text()


@pytest.mark.slow
def test_a_deaf_client_and_a_trickled_handshake_are_shown_out_while_others_race(club, connect):
    club.add_riders("Ana", "Deaf")
    address = urllib.parse.urlsplit(club.serve("--tls"))
    ana, deaf = connect("Ana"), connect("Deaf")
    event = club.create_event("--bots", 100, course="lake", start="+1")
    for client in ana, deaf:
        client.ask("enter", id=event)
    ana.power_w = 250
    with socket.create_connection((address.hostname, address.port)) as slow:
        with pytest.raises(OSError):
            for byte in b"\x16\3\1\2\0" + bytes(500):
                slow.send(bytes([byte]))
                ana.listen(0.2)

    def presence():
        ana.listen(0.5)
        return {row["name"]: row["is"] for row in club.json("event", "riders", event)}

    wait_until(lambda: presence()["Deaf"] != presence()["Ana"], "the deaf client's end")
    assert ana.snapshot.tick > 600 and ana.riders[101].flags & STAND_IN == 0


@pytest.mark.threads
def test_a_large_field_hears_of_every_rider_and_every_finish(club, connect):
    club.add_riders("Ana", "Ben")
    club.serve("--time-scale", 50)
    ana, ben = connect("Ana"), connect("Ben")
    event = club.create_event("--laps", 1, "--bots", 120, "--cutoff", 30, start="+2")
    ana.ask("enter", id=event)
    ben.ask("enter", id=event)
    results = ana.wait_for("results").results
    assert [rider.name for kind, rider in ana.news if kind == "joined"][-1] == "Ben"
    assert sorted(row.rider for kind, row in ana.news if kind == "outcome") == list(range(1, 123))
    assert len(results) == 122
