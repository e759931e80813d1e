"""Registering, staying logged in and logging out, from the command line."""
import json
import stat

import pytest

from programs import Club

NO_PASSWORD = {"env": {"PACELINE_PASSWORD": None}, "start_new_session": True}
COMMANDS = ["train", "race", "events", "results", "register", "login", "logout", "logins"]


def config_file(programs, name):
    return programs.folder / "home" / ".config" / "paceline" / name


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_and_wrong_usage_exits_with_2(programs, command):
    shown = programs.run("paceline", command, "--help").stdout
    assert shown.count(f"paceline {command}") >= 2 and "--json" in shown
    assert "--nonsense" in programs.refusal("paceline", command, "--nonsense", expect=2)


def test_a_rider_registers_stays_logged_in_and_logs_out(programs, club):
    url = club.serve("--tls", "--registration", "open")
    name = 'Zoë ; "Z"'
    account = programs.json("paceline", "register", "--server", url, "--user", name, "--mass", 61)
    assert (account["name"], account["mass_kg"]) == (name, 61)
    for file in "tokens.json", "settings.ini":
        assert stat.S_IMODE(config_file(programs, file).stat().st_mode) == 0o600

    event = club.create_event("--laps", 4, "--bots", 3, start="+3600")
    [listed] = programs.json("paceline", "events", **NO_PASSWORD)
    assert listed["id"] == event and listed["state"] == "scheduled"
    assert (listed["distance_m"], listed["bots"], listed["entered"]) == (1000, 3, False)
    assert "Club night" in programs.run("paceline", "events", **NO_PASSWORD).stdout
    assert programs.json("paceline", "results", event, **NO_PASSWORD)["results"] == []
    assert "99" in programs.refusal("paceline", "results", 99)

    wrong = {"PACELINE_PASSWORD": "not the password"}
    assert "password" in programs.refusal("paceline", "login", "--user", name, env=wrong)
    changed = programs.json("paceline", "login", "--user", name, "--ftp", 260)
    assert (changed["mass_kg"], changed["ftp_w"]) == (61, 260)
    outcomes = [login["outcome"] for login in programs.json("paceline", "logins", **NO_PASSWORD)]
    assert outcomes == ["logged in", "wrong password", "signed up"]

    tokens = config_file(programs, "tokens.json").read_text()
    programs.run("paceline", "logout", **NO_PASSWORD)
    assert json.loads(config_file(programs, "tokens.json").read_text())["logins"] == []
    assert "--user" in programs.refusal("paceline", "events", expect=2, **NO_PASSWORD)
    assert "nobody is logged in" in programs.refusal("paceline", "logout")

    # A copy of the old token is worthless, and the password takes over from it.
    config_file(programs, "tokens.json").write_text(tokens)
    assert "PACELINE_PASSWORD" in programs.refusal("paceline", "events", **NO_PASSWORD)
    assert len(programs.json("paceline", "events")) == 1


def test_a_token_is_not_sent_to_another_key_at_the_same_address(programs, club):
    club.add_riders("Ana")
    url = club.serve("--tls")
    programs.run("paceline", "login", "--server", url, "--user", "Ana")
    club.stop()

    other = Club(programs, "other")
    other_url = other.serve("--tls", listen=url.split("/")[2])
    assert "does not match the pin" in programs.refusal("paceline", "events")
    said = programs.refusal("paceline", "events", "--server", other_url, expect=2)
    assert "nobody is logged in" in said
    other.stop()


@pytest.mark.parametrize("rule, sentence", [("closed", "closed"), ("invite", "invite link")])
def test_registration_that_is_not_open_says_so_before_asking_for_a_password(programs, club, rule,
                                                                            sentence):
    url = club.serve("--registration", rule)
    assert sentence in programs.refusal("paceline", "register", "--server", url, "--user", "Ana",
                                        **NO_PASSWORD)


def test_the_server_must_be_named_the_first_time(programs):
    assert "--server" in programs.refusal("paceline", "events", expect=2)
    assert "--server" in programs.refusal("paceline", "events", "--server", "ftp://x/", expect=2)
