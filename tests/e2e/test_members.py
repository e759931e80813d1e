"""The first admin, and looking after members: roles, bans, passwords, lists and their data."""
import re
import urllib.parse

import pytest

from programs import PASSWORD
from wire_client import Refused

CLEAN_LIST = '''Name,Role,Weight,Height,FTP
Zoë Müller,organiser,61.5,168,215
"Smith, Jo ""Ace""",,80,,
'''
LISTS = {
    "clean": CLEAN_LIST.encode(),
    "excel": ('\ufeffMembers 2027;;;;;\r\n\r\nName;E-mail;Role;Weight (kg);Height (cm);FTP (W)\r\n'
              'Zoë Müller;z@example.org;Organiser;61,5;168;215\r\n'
              '"Smith, Jo ""Ace""";;;80 kg;;\r\n;;;;;\r\n').encode(),
    "windows-1252": CLEAN_LIST.replace("\n", "\r").encode("cp1252"),
    "unicode text": ('First name\tSurname\tRole\tWeight\tHeight (m)\tFTP\r\n'
                     'Zoë\u00a0\tMüller\torganizer\t61.5\t1.68\t215\r\n'
                     'Smith, Jo\t"""Ace"""\trider\t80').encode("utf-16"),
}


def code_of(link):
    return urllib.parse.parse_qs(urllib.parse.urlsplit(link).fragment)["invite"][0]


def admin_links(club):
    return re.findall(r"https?://\S+invite=\S+", club.log.read_text())


def test_the_first_start_prints_a_link_that_makes_one_admin(programs, club, connect):
    club.serve("--tls", "--registration", "closed")
    club.stop()
    club.serve("--tls", "--registration", "closed")
    stale, link = admin_links(club)
    assert connect().refusal("sign_up", name="Eve", password=PASSWORD,
                             invite=code_of(stale)).code == "DENIED"
    programs.run("paceline", "register", "--server", link, "--user", "Ana")
    assert connect().refusal("sign_up", name="Eve", password=PASSWORD,
                             invite=code_of(link)).code == "DENIED"
    assert club.json("user", "list") == [{"name": "Ana", "role": "admin"}]
    club.stop()
    club.serve()
    assert len(admin_links(club)) == 2


def test_the_admin_link_dies_when_a_command_makes_an_admin(club, connect):
    club.serve("--registration", "open")
    club.run("user", "add", "Ana", "--role", "admin")
    session = connect().ask("sign_up", name="Eve", password=PASSWORD,
                            invite=code_of(admin_links(club)[0]))
    assert session.role == 1


def test_a_new_role_holds_at_once_and_an_admin_cannot_unseat_themselves(club, connect):
    club.add_riders("Ana")
    club.serve()
    ana = connect("Ana")
    club.run("user", "role", "ana", "admin")
    assert len(ana.ask("list_users").users) == 1
    for task in ("set_role", "set_ban", "delete_user"):
        assert "another admin" in str(ana.refusal(task, name="Ana"))
    club.run("user", "role", "Ana", "rider")
    assert ana.refusal("list_users").code == "DENIED"
    assert "no account" in club.refusal("user", "role", "Ben", "rider")


def test_a_ban_ends_the_race_the_logins_and_the_entries_until_it_is_lifted(club, connect):
    club.add_riders("Ana")
    club.serve("--time-scale", 10)
    ana = connect("Ana")
    later = club.create_event(start="+7200")
    ana.ask("enter", id=later)
    event = club.create_event("--laps", 50, start="+2")
    ana.ask("enter", id=event)
    club.wait_for_state(event, "racing")
    club.run("user", "ban", "Ana")
    with pytest.raises(Refused, match="banned"):
        ana.wait_for("results")
    club.wait_for_state(event, "finished")
    assert club.json("results", event)["results"][0]["status"] == "dnf"
    assert [row["entrants"] for row in club.json("event", "list") if row["id"] == later] == [0]
    assert connect().refusal("resume", token=ana.session.token).code == "DENIED"
    assert "banned" in str(connect().refusal("log_in", name="Ana", password=PASSWORD))
    code = code_of(club.json("user", "reset", "Ana")["link"])
    assert "banned" in str(connect().refusal("sign_up", name="Ana", password="a way back in?",
                                             invite=code))
    assert club.json("user", "list")[0]["banned"]
    club.run("user", "unban", "Ana")
    assert connect("Ana").session.name == "Ana"


def test_a_reset_link_sets_one_members_password_once(programs, club, connect):
    club.run("user", "add", "Ana", "--role", "organiser", "--mass", 58)
    club.add_riders("Ben")
    club.serve()
    thief = connect("Ana")
    replaced, link = (club.json("user", "reset", "Ana")["link"] for _ in range(2))
    new = {"env": {"PACELINE_PASSWORD": "a brand new one"}}
    register = ("paceline", "register", "--server")
    assert "used up" in programs.refusal(*register, replaced, "--user", "Ana", **new)
    assert "this link is for Ana" in programs.refusal(*register, link, "--user", "Ben", **new)
    assert programs.json(*register, link, "--user", "ana", **new)["mass_kg"] == 58
    assert "used up" in programs.refusal(*register, link, "--user", "Ana")
    with pytest.raises(Refused, match="password has been changed"):
        thief.wait_for("anything")
    assert connect().refusal("resume", token=thief.session.token).code == "DENIED"
    assert connect().refusal("log_in", name="Ana", password=PASSWORD).code == "DENIED"
    assert connect().ask("log_in", name="Ana", password="a brand new one").role == 2


def test_a_member_changes_their_password_and_stays_logged_in(programs, club, connect):
    club.add_riders("Ana")
    url = club.serve()
    elsewhere = connect("Ana")
    programs.run("paceline", "login", "--server", url, "--user", "Ana")
    new = {"PACELINE_NEW_PASSWORD": "a brand new one"}
    assert "wrong" in programs.refusal("paceline", "password",
                                       env={**new, "PACELINE_PASSWORD": "a bad guess"})
    assert "8" in programs.refusal("paceline", "password", env={"PACELINE_NEW_PASSWORD": "short"})
    programs.run("paceline", "password", env=new)
    assert programs.json("paceline", "logins",
                         env={"PACELINE_PASSWORD": None})[0]["outcome"] == "new password"
    assert connect().refusal("resume", token=elsewhere.session.token).code == "DENIED"
    assert connect().ask("log_in", name="Ana", password="a brand new one").name == "Ana"


@pytest.mark.parametrize("saved_as", LISTS)
def test_a_member_list_imports_the_same_however_it_was_saved(programs, club, connect, saved_as):
    club.serve()
    path = programs.folder / "members.csv"
    path.write_bytes(LISTS[saved_as])
    zoe, jo = club.json("user", "import", path)
    assert (zoe["name"], jo["name"]) == ("Zoë Müller", 'Smith, Jo "Ace"')
    assert connect().refusal("log_in", name=zoe["name"], password="").code == "DENIED"
    sessions = [connect().ask("sign_up", name=member["name"], password=PASSWORD,
                              invite=code_of(member["link"])) for member in (zoe, jo)]
    assert [(s.role, s.body.mass_kg, s.body.height_cm, s.body.ftp_w) for s in sessions] == \
        [(2, 61.5, 168, 215), (1, 80, 178, 200)]
    assert club.json("user", "import", path) == []


@pytest.mark.parametrize("last_row, words", [
    ("Cy,,heavy", 'row 4: the weight "heavy" is not a number'),
    ("Cy,,7", "row 4: .*kg"),
    ("Cy,captain", 'row 4: the role "captain"'),
    (",rider,70", "row 4: .*empty"),
    ("Cy,,70,5,180,200", "row 4: it has more cells"),
    ('"Cy,,70', "row 4: a quotation mark"),
    ("zoë müller", "row 4: .* twice"),
])
def test_a_bad_row_is_named_and_nobody_is_imported(programs, club, last_row, words):
    club.serve()
    path = programs.folder / "members.csv"
    path.write_text(CLEAN_LIST + last_row)
    assert re.search(f"members.csv: {words}", club.refusal("user", "import", path))
    assert club.json("user", "list") == []


def test_a_cell_is_never_taken_for_the_missing_heading(programs, club):
    path = programs.folder / "members.csv"
    path.write_text("Who,Role,Weight\nAna,rider,60\nBen,rider,70\n")
    assert "no column is headed Name" in club.refusal("user", "import", path)


def test_a_member_is_exported_and_then_deleted_without_disturbing_results(club, connect):
    club.run("user", "add", "Anastasia", "--mass", 58.5)
    club.serve("--time-scale", 20)
    ana = connect("Anastasia")
    event = club.create_event("--laps", 1, "--bots", 1, start="+2")
    ana.ask("enter", id=event)
    assert f"is in event {event}" in club.refusal("user", "delete", "Anastasia", "--yes")
    ana.power_w = 300
    ana.wait_for("results")
    data = club.json("user", "export", "Anastasia")
    assert (data["mass_kg"], data["entries"], data["logins"][0]["address"]) == \
        (58.5, [event], "127.0.0.1")
    assert data["results"][0]["status"] == "finished"
    assert "argon2" not in ana.ask("export_me").json and "Anastasia" in ana.ask("export_me").json

    assert "--yes" in club.refusal("user", "delete", "Anastasia", expect=2)
    club.run("user", "delete", "Anastasia", "--yes")
    assert "Former member" in [row["name"] for row in club.json("results", event)["results"]]
    assert club.json("replay", "verify", event)["status"] == "verified"
    assert not any(b"nastasia" in path.read_bytes() for path in club.data.rglob("*")
                   if path.is_file())
