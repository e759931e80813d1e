"""A request with an idempotency key is done once, and a change is pushed to whoever waits."""
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from web_client import ask, log_in, send

pytestmark = pytest.mark.threads


@pytest.fixture
def olga(club):
    club.run("user", "add", "Olga", "--role", "admin")
    club.serve()
    return log_in(club, "Olga")


def keyed(key):
    return {"headers": {"Idempotency-Key": key}}


def at_once(club, *request, **options):
    with ThreadPoolExecutor(8) as pool:
        responses = list(pool.map(lambda _: send(club, *request, **options), range(8)))
    assert {(one.status, one.text) for one in responses} == {(200, responses[0].text)}
    return json.loads(responses[0].text)


def test_a_repeat_gets_the_first_reply_and_does_nothing(club, olga):
    club.run("user", "add", "Omar", "--role", "organiser")
    event = club.create_event(start="2032-01-05T19:30Z")
    delay = "/api/delay_event", {"id": event, "seconds": 120}

    def start():
        return club.json("event", "list")[0]["start"][11:16]
    at_once(club, *delay, olga, **keyed("one"))
    assert start() == "19:32"
    at_once(club, *delay, olga, **keyed("two"))
    at_once(club, *delay, log_in(club, "Omar"), **keyed("one"))
    assert start() == "19:36", "another key, or another's"
    assert send(club, *delay, **keyed("one")).status == 403

    club.stop()
    club.serve()
    refused = send(club, *delay, olga, **keyed("one"))
    assert refused.status == 409 and "already" in refused.text and start() == "19:36"
    assert send(club, "/api/create_invite", {"uses": 1, "days": 1}, olga,
                **keyed("one")).status == 200, "another task"
    assert send(club, delay[0], {"id": 9, "seconds": 60}, olga, **keyed("three")).status == 404
    assert send(club, *delay, olga, **keyed("three")).status == 200, "a refusal is not remembered"
    assert send(club, *delay, olga, **keyed("k" * 65)).status == 400 and start() == "19:38"


def test_slow_requests_are_done_once_too(club, olga):
    invites = at_once(club, "/api/import_users", b"Name\nAna\nBen\n", olga,
                      "application/octet-stream", **keyed("list"))["invites"]
    assert {row["link"] for row in invites} == {row["link"] for row in club.json("invite", "list")}
    assert len(invites) == 2
    assert len(at_once(club, "/api/make_backup", {}, olga, **keyed("backup"))["backups"]) == 1


def test_a_change_wakes_those_who_wait_for_one(club, olga):
    revision = ask(club, "await_change")["revision"]
    ask(club, "list_events", olga)
    assert ask(club, "await_change", revision=revision, within_s=1)["revision"] == revision
    with ThreadPoolExecutor(20) as pool:
        waiting = [pool.submit(ask, club, "await_change", revision=revision, within_s=60)
                   for _ in range(20)]
        ask(club, "list_events")
        assert not any(one.done() for one in waiting)
        club.create_event(start="+9000")
        assert revision not in {one.result(30)["revision"] for one in waiting}

        revision = ask(club, "await_change")["revision"]
        pool.submit(ask, club, "await_change", revision=revision, within_s=60)
        ask(club, "list_events")
        club.stop()
    club.serve()
    assert ask(club, "await_change")["revision"] != revision
