"""What a new club is told that it needs, and the backups that it gets unasked."""
import os

import pytest

from pebble import free_ports
from preload import preload
from programs import Club, wait_until
from web_client import ask, log_in, send

DAY_S = 86400


def undone(club):
    return [row["name"] for row in club.json("club", "check") if not row["ok"]]


def test_the_checks_follow_what_has_been_done(club):
    club.run("user", "add", "Olga", "--role", "admin")
    club.serve()
    assert undone(club) == ["name", "reach", "trust", "members", "course", "series", "race"]
    assert "colour" in club.refusal("club", "set", "--colour", "red;x")
    club.run("club", "set", "--name", "Example Wheelers", "--colour", "#1B4FA0")
    club.run("invite", "create")
    club.run("series", "create", "Cup")
    club.create_event(start="+9000")
    assert undone(club) == ["reach", "trust"]
    assert ask(club, "get_club")["colour"] == "#1b4fa0"


def test_a_server_counts_as_reached_once_somebody_has_come_from_outside(club):
    club.add_riders("Ana")
    inner = f"127.0.0.1:{free_ports(1)[0]}"
    club.serve("--behind-proxy", "--public-address", "club.example", listen=inner)
    club.url = f"ws://{inner}/"
    for visitor, is_outside in [("192.168.1.7", False), ("fd00::7", False), ("100.64.0.7", False),
                                ("203.0.113.7", True)]:
        send(club, "/api/get_club", {}, headers={"X-Forwarded-For": visitor})
        assert ("reach" not in undone(club)) == is_outside, visitor
    assert "trust" not in undone(club)


def test_an_admin_downloads_a_backup_that_restores(programs, club, connect):
    club.run("user", "add", "Adam", "--role", "admin")
    club.run("user", "add", "Olga", "--role", "organiser")
    club.run("club", "set", "--name", "Example Wheelers")
    club.serve()
    adam = log_in(club, "Adam")
    ask(club, "make_backup", adam)
    club.add_riders("Ana")
    [backup] = ask(club, "make_backup", adam)["backups"]
    path = f"/backups/{backup['name']}"
    assert [send(club, path, cookie=cookie).status for cookie in ("", log_in(club, "Olga"))] == \
        [403, 403]
    assert send(club, "/backups/..%2Fpaceline.db", cookie=adam).status == 404
    download = send(club, path, cookie=adam)
    assert "Example_Wheelers" in download.headers["Content-Disposition"]
    assert "downloaded" in club.json("club", "log")[0]["what"]
    (saved := programs.folder / "saved").write_bytes(download.body)
    event = club.create_event(start="+600")
    connect("Ana").ask("enter", id=event)
    assert "once it is over" in send(club, path, cookie=adam).text
    other = Club(programs, "other")
    other.run("restore", saved)
    assert other.json("user", "list") == club.json("user", "list")


@pytest.mark.slow
def test_a_backup_is_made_each_night_and_a_few_are_kept(programs, club):
    club.add_riders("Ana")
    (jump := programs.folder / "jump").touch()
    clock = {**preload(programs.folder, "jumping_clock"), "PACELINE_CLOCK_JUMP": str(jump)}
    club.serve("--backups", 2, env=clock)
    names = []
    for day in 1, 2, 3:
        os.truncate(jump, day * DAY_S)
        names += wait_until(lambda: {row["file"] for row in club.json("club", "backups")}
                            - set(names), f"the backup of night {day}")
    wait_until(lambda: sorted(map(str, (club.data / "backups").iterdir())) == names[1:],
               "the oldest to go")
    other = Club(programs, "other")
    other.run("restore", names[-1])
    assert other.json("user", "list") == [{"name": "Ana", "role": "rider"}]
