"""Connections on several network threads. A second is used from 32 sockets, a third from 128."""
import contextlib
import os
import pathlib
import socket
import ssl
import urllib.parse

import pytest

from crowd import allow_many_sockets, metrics
from programs import PATIENCE_S, wait_until
from raw_sockets import Link, fetch, have_spoken

pytestmark = pytest.mark.threads


@pytest.fixture
def link(club):
    allow_many_sockets()
    with contextlib.ExitStack() as links:
        yield lambda: links.enter_context(Link(club.url))


def wakings(club):
    """Of each network thread."""
    statuses = [(task / "status").read_text()
                for task in pathlib.Path(f"/proc/{club.server.pid}/task").iterdir()]
    return [int(status.split("\nvoluntary_ctxt_switches:")[1].split()[0])
            for status in statuses if status.startswith("Name:\tnetwork\n")]


def test_the_threads_follow_the_cores_unless_they_are_set(club):
    cores = sorted(os.sched_getaffinity(0))[:2]
    club.serve(wrapper=["taskset", "-c", ",".join(map(str, cores))])
    wait_until(lambda: len(wakings(club)) == len(cores), "a thread for each core")
    club.stop()
    (club.data / "server.ini").write_text("network-threads = 5\n")
    club.serve()
    wait_until(lambda: len(wakings(club)) == 5, "five threads")


def test_riders_on_three_threads_ride_one_race_and_all_hear_of_the_stop(club, connect, link):
    names = "Ana", "Ben", "Cai"
    club.add_riders(*names)
    club.serve("--network-threads", 3)
    riders, strangers = [], []
    for name, count in zip(names, (32, 96, 0)):
        riders.append(connect(name))
        strangers += [link().upgrade() for _ in range(count)]
    event = club.create_event("--laps", 1000, "--bots", 2, "--late", 600, start="+1")
    numbers = [rider.ask("enter", id=event).you for rider in riders]

    def all_see_all_move():
        for rider in riders:
            rider.power_w = 200
            rider.listen(0.05)
        for stranger in strangers:
            stranger.send_frame(b"!", opcode=10)
        return all(number in rider.riders and rider.riders[number].effort_dwkg > 0
                   for rider in riders for number in numbers)

    wait_until(all_see_all_move, "everybody's watts")
    wait_until(lambda: all_see_all_move() and min(wakings(club)) > 20, "work for every thread")
    assert metrics(club.url)["connections"] == len(riders + strangers)
    club.stop()
    assert {one.reply().failure.message for one in strangers} == {"the server is stopping"}


def test_uploads_on_two_threads_share_one_budget(club, link):
    club.serve("--network-threads", 2)
    links = [link() for _ in range(32 + 9)]
    nearly_all = b"{" + b" " * 999_998
    stalled = [one.request("/api/list_events", nearly_all, announced=1_000_000)
               for one in links[:9] + links[32:]]
    wait_until(lambda: len(have_spoken(stalled)) >= 8, "all but 10 MB to be refused")
    assert {one.response().status for one in have_spoken(stalled)} == {429}
    assert fetch(club.url, "/api/list_events", nearly_all + b"}").status == 200


def test_a_tls_session_resumes_on_another_thread(club, link):
    parts = urllib.parse.urlsplit(club.serve("--tls", "--network-threads", 2))
    context = ssl._create_unverified_context()

    def visit(session):
        plain = socket.create_connection((parts.hostname, parts.port), PATIENCE_S)
        with context.wrap_socket(plain, session=session) as secure:
            secure.sendall(b"GET /health HTTP/1.1\r\n\r\n")
            assert secure.recv(4096).startswith(b"HTTP/1.1 200")
            return secure.session, secure.session_reused

    session, _ = visit(None)
    for _ in range(33):
        link().upgrade()
    assert visit(session)[1]
