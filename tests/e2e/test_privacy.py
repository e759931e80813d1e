"""What strangers and other members can learn of a member, and whom a name can pass for."""
import contextlib
import json
import shutil
import sqlite3
import unicodedata

import wire_race
from programs import PASSWORD, ROOT
from web_client import ask, log_in, send

LOOKALIKES = ["Ada\u3164", "Ada\u034f", "Ada\U000e0020", "\uff21da", "A\u00adda", "ADA\u2800",
              "Ada\ufffc", "Ada\U0001d159",
              unicodedata.normalize("NFD", "José"), "JOSÉ", "Bo\u3164Strauss", "bo  STRAUß"]


def test_weight_and_reasons_are_for_the_rider_and_organisers(club, connect):
    club.run("user", "add", "Ada", "--mass", 61.3, "--ftp", 233)
    club.run("user", "add", "Olga", "--role", "organiser")
    club.add_riders("Ben")
    club.serve("--time-scale", 20)
    event = wire_race.run(club, {connect("Ada"): 500}, "--laps", 1)
    club.run("ruling", "add", event, "Ada", "--penalty", 5, "--reason", "Weighed 96 kg")

    quiet, unknown = (send(club, "/api/get_rider", {"name": name}) for name in ("Ben", "Eve"))
    assert quiet.status == 404 and quiet.text.replace("Ben", "Eve") == unknown.text
    for reader, may_see in [("", False), ("Ben", False), ("Ada", True), ("Olga", True)]:
        cookie = reader and log_in(club, reader)
        results = ask(club, "get_results", cookie, id=event)
        assert [ruling["penalty_s"] for ruling in results["rulings"]] == [5]
        assert ("96 kg" in json.dumps(results)) == may_see
        assert bool(ask(club, "get_rider", cookie, name="Ada")["floor"]) == may_see


def test_a_rating_does_not_give_a_declared_weight_away(club, connect):
    for name, mass_kg in (("Ada", 60.2), ("Ben", 61.2)):
        club.run("user", "add", name, "--mass", mass_kg, "--ftp", 233)
    club.serve()
    event = club.create_event(start="+600")
    for name in ("Ada", "Ben"):
        connect(name).ask("enter", id=event)
    assert [row["rating"] for row in ask(club, "get_live", id=event)["riders"]] == [950, 950]


def test_no_new_name_can_pass_for_another(club, connect):
    club.add_riders("Ada", "José", "Bo Strauss")
    club.serve("--registration", "open")
    client = connect()
    for names, words in [(LOOKALIKES, "is taken"),
                         (["\u3164", "\u2800 \u115f", "\U000e0020", "\u0301"], "empty"),
                         (["Former member", "former\u00a0MEMBER\u034f"], "deleted accounts"),
                         (["race  control"], "the organiser")]:
        for name in names:
            assert words in str(client.refusal("sign_up", name=name, password=PASSWORD)), name
    assert connect(unicodedata.normalize("NFD", "josé")).session.name == "José"
    for name in ("Jose", "李雷", "Ада", unicodedata.normalize("NFD", "Zoë 🚴")):
        session = connect().ask("sign_up", name=name, password=PASSWORD)
        assert session.name == unicodedata.normalize("NFC", name)


def test_lookalikes_from_the_first_version_keep_their_accounts(club, connect):
    names = ["Ada\u3164", "Ada", "Ada\u034f", "José", unicodedata.normalize("NFD", "José"),
             "\u3164", "\u3164\u3164", "Former member"]
    club.data.mkdir()
    shutil.copy(ROOT / "tests" / "fixtures" / "version-1" / "paceline.db", club.data)
    with contextlib.closing(sqlite3.connect(club.data / "paceline.db")) as database, database:
        for name in names:
            database.execute(
                "INSERT INTO accounts (name, name_key, role, password_hash, mass_kg, height_cm,"
                " ftp_w, created_ms) SELECT ?, ?, 1, password_hash, 75, 178, 200, 0 FROM accounts"
                " WHERE id = 1", (name, name.lower()))
    club.serve("--registration", "open")
    assert [connect(name).session.name for name in names] == names
    for attempt in range(6):
        refused = connect().refusal("log_in", name="José", password="a guess")
        assert refused.code == ("DENIED" if attempt < 5 else "BUSY")
        connect(names[4])  # its twin, whose login must give no guess back
    assert connect(" ADA ").session.name == "Ada"
    assert "is taken" in str(connect().refusal("sign_up", name="Ada\U000e0020", password=PASSWORD))


def test_a_rating_from_the_first_version_is_not_shown_to_three_digits(club):
    club.data.mkdir()
    shutil.copy(ROOT / "tests" / "fixtures" / "version-1" / "paceline.db", club.data)
    club.serve()
    assert [ask(club, "get_rider", cookie, name="Zoë")["rides"][0]["rating"]
            for cookie in (log_in(club, "Zoë"), "")] == [767, 750]
