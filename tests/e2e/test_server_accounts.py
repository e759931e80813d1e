"""Accounts, roles and limits, as any client of the protocol meets them."""
import concurrent.futures
import sqlite3
import stat
import time

import pytest

from programs import PASSWORD
from web_client import send
from wire_client import Refused, messages

RANKS = ["stranger", "rider", "organiser", "admin"]
WATCHING = {"get_results", "watch", "follow", "leave", "get_replay", "list_events", "get_live"}
LEAST_RANK = {
    **dict.fromkeys(["hello", "input", "sign_up", "log_in", "resume", "get_invite", "get_club"],
                    "stranger"),
    **dict.fromkeys(["list_logins", "set_body", "list_courses", "get_course", "list_events",
                     "enter", "withdraw", "train", "resume_training", "leave", "pause",
                     "set_look", "get_results", "say", "watch", "follow", "get_replay",
                     "change_password", "export_me", "list_series", "get_standings",
                     "get_live", "get_rider", "open_quick_race", "keep_ride", "list_rides",
                     "get_ride", "get_ride_summaries", "delete_ride", "log_out", "set_name",
                     "add_entry", "list_finished_events", "await_change", "get_route", "get_story",
                     "ride_again", "list_workouts", "use_remote", "show_dashboard", "get_class",
                     "set_class", "list_teams", "edit_team", "add_to_team", "remove_from_team"],
                    "rider"),
    **dict.fromkeys(["list_users", "create_invite", "add_course", "create_event", "get_roster",
                     "announce", "delay_event", "remove_rider", "cancel_event", "add_ruling",
                     "undo_ruling", "create_series", "set_start", "set_final", "get_trace",
                     "end_event", "list_rounds", "edit_event", "copy_event", "readmit_rider",
                     "edit_series", "delete_series", "rename_course", "set_retired", "edit_user",
                     "list_invites", "revoke_invite", "list_acts", "share_workout",
                     "unshare_workout", "set_scenery", "set_weight", "set_marshals",
                     "create_team", "delete_team"], "organiser"),
    **dict.fromkeys(["add_user", "list_user_logins", "set_role", "set_ban", "reset_password",
                     "import_users", "export_user", "delete_user", "preview_users", "set_club",
                     "check_club", "list_backups", "make_backup", "get_backup", "list_nodes",
                     "drain_node"], "admin"),
}


@pytest.mark.parametrize("pages", ["public", "members"])
def test_every_request_is_refused_below_its_role_and_only_there(club, connect, pages):
    requests = messages()["wire.Request"].DESCRIPTOR.oneofs_by_name["body"].fields
    assert {field.name for field in requests} == set(LEAST_RANK)
    for role in RANKS[1:]:
        club.run("user", "add", role, "--role", role)
    club.serve("--pages", pages)
    for rank in RANKS:
        client = connect(None if rank == "stranger" else rank)
        for task, least in sorted(LEAST_RANK.items(), key=lambda pair: pair[0] == "log_out"):
            if least == "stranger":
                continue
            try:
                client.ask(task)
                denied = False
            except Refused as refused:
                denied = refused.code == "DENIED"
            may = task in WATCHING and pages == "public" or RANKS.index(rank) >= RANKS.index(least)
            assert denied != may, (rank, task)


def test_a_wrong_name_and_a_wrong_password_get_the_same_answer(club, connect):
    club.add_riders("Ana")
    club.serve()
    client = connect()
    wrong_password = client.refusal("log_in", name="Ana", password="not this one")
    wrong_name = client.refusal("log_in", name="Nobody", password=PASSWORD)
    assert (wrong_name.code, str(wrong_name)) == (wrong_password.code, str(wrong_password))
    assert client.ask("log_in", name=" aNA ", password=PASSWORD).name == "Ana"
    history = club.json("user", "logins", "Ana")
    assert [(login["outcome"], login["address"]) for login in history] == \
        [("logged in", "127.0.0.1"), ("wrong password", "127.0.0.1")]


def test_guessing_is_slowed_but_cannot_lock_out_a_token(club, connect):
    club.add_riders("Ana", "Ben")
    club.serve()
    token = connect("Ana").session.token
    rival = connect()
    codes = [rival.refusal("log_in", name="Ana", password="a guess").code for _ in range(6)]
    assert codes == ["DENIED"] * 5 + ["BUSY"]
    assert "try again in" in str(rival.refusal("log_in", name="ana", password=PASSWORD))
    assert connect().ask("resume", token=token).name == "Ana"
    assert connect("Ben").session.name == "Ben"


@pytest.mark.slow
def test_guessing_at_many_names_slows_the_address_whoever_logs_in_between(club, connect):
    club.add_riders("Eve")
    club.serve()
    client, began_s = connect(), time.monotonic()
    for guesses in range(1, 33):
        connect("Eve")
        assert client.refusal("log_in", name=f"Rider {guesses}", password="guess").code == "DENIED"
        assert guesses <= 30 + (time.monotonic() - began_s) / 10


@pytest.mark.slow
def test_a_clubhouse_gets_in_from_one_address_despite_its_slips(club):
    names = [f"Rider {number}" for number in range(200)]
    club.serve()
    code = club.json("invite", "create", "--uses", 200)["link"].split("invite=")[1].split("&")[0]

    def join(name):
        slips = names.index(name) % 40 < 7
        for task, more, refusal in (("sign_up", {"invite": code}, 400), ("log_in", {}, 403)):
            for password, status in [("slip", refusal)] * slips + [(PASSWORD, 200)]:
                response = send(club, f"/api/{task}", {"name": name, "password": password, **more})
                assert response.status == status, response.text
        return slips

    with concurrent.futures.ThreadPoolExecutor(len(names)) as room:
        assert sum(room.map(join, names)) == 35


def test_a_token_outlives_a_restart_until_it_is_revoked_or_expires(club, connect):
    club.add_riders("Ana")
    club.serve()
    revoked, expired = connect("Ana").session.token, connect("Ana").session.token
    club.stop()
    club.serve()
    first, second = connect(), connect()
    first.ask("resume", token=revoked)
    second.ask("resume", token=revoked)
    first.ask("log_out")
    assert first.refusal("list_logins").code == "DENIED"
    with pytest.raises(Refused, match="has ended"):
        second.wait_for("anything")
    assert connect().refusal("resume", token=revoked).code == "DENIED"

    assert connect().ask("resume", token=expired).name == "Ana"
    with sqlite3.connect(club.data / "paceline.db") as database:
        database.execute("UPDATE tokens SET expires_ms = 1")
    assert connect().refusal("resume", token=expired).code == "DENIED"


def test_no_secret_is_stored_or_logged_in_the_clear(club, connect):
    club.serve("--tls")
    code = club.json("invite", "create")["link"].split("invite=")[1]
    token = connect().ask("sign_up", name="Ana", password=PASSWORD, invite=code).token
    assert stat.S_IMODE((club.data / "commands.sock").stat().st_mode) == 0o600
    club.stop()
    files = [file for file in club.data.rglob("*") if file.is_file()]
    kept = b"".join(file.read_bytes() for file in [*files, club.log])
    assert b"$argon2id$" in kept
    assert not any(secret.encode() in kept for secret in (PASSWORD, token, code))
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}


def test_an_invite_is_used_up_only_by_accounts_that_were_made(club, connect):
    club.add_riders("Ana")
    club.serve()
    code = club.json("invite", "create", "--uses", 1)["link"].split("invite=")[1].split("&")[0]
    client = connect()
    for name, invite, expected in [("Ben", "", "DENIED"), ("Ben", "00" * 12, "DENIED"),
                                   ("ANA", code, "CONFLICT")]:
        refused = client.refusal("sign_up", name=name, password=PASSWORD, invite=invite)
        assert refused.code == expected
    client.ask("sign_up", name="Ben", password=PASSWORD, invite=code)
    assert connect().refusal("sign_up", name="Cy", password=PASSWORD, invite=code).code == "DENIED"
    assert club.json("user", "list") == [{"name": "Ana", "role": "rider"},
                                         {"name": "Ben", "role": "rider"}]


@pytest.mark.parametrize("changes, words", [
    ({"name": " \u200b "}, "empty"),
    ({"name": "x" * 41}, "40 characters"),
    ({"name": "Ana\x1b[2J"}, "control characters"),
    ({"name": "A\u200bna"}, "taken"),
    ({"password": "short"}, "8"),
    ({"password": "x" * 300}, "at most"),
    ({"body": {"mass_kg": 5}}, "kg"),
    ({"body": {"ftp_w": "NaN"}}, "FTP"),
])
def test_a_bad_account_is_refused_with_its_cause(club, connect, changes, words):
    club.add_riders("Ana")
    club.serve("--registration", "open")
    refused = connect().refusal("sign_up", **{"name": "Ben", "password": PASSWORD, **changes})
    assert words in str(refused)
    assert len(club.json("user", "list")) == 1
