"""A crowd at one address, clients who only take up room, and the stated limits under a cap."""
import concurrent.futures
import contextlib
import math

import pytest

from crowd import allow_many_sockets, processor_s
from heavy_requests import FILE_MAX_BYTES, MESSAGE_MAX_BYTES, WORST_JSON, long_route
from programs import is_sanitized, wait_until
from raw_sockets import FILE, Link, fetch, have_spoken, log_in
from ride_files import write_hill

BUSY = 6


@pytest.fixture
def link(club):
    """`link()` opens a connection that stays open until the test ends."""
    allow_many_sockets()
    with contextlib.ExitStack() as links:
        yield lambda: links.enter_context(Link(club.url))


def serve_olga(club, *flags, **options):
    """Gives an organiser's cookie."""
    club.run("user", "add", "Olga", "--role", "organiser")
    return log_in(club.serve(*flags, **options), "Olga")


@pytest.mark.parametrize("phones, refreshes", [
    pytest.param(40, 10, marks=pytest.mark.threads), pytest.param(200, 15, marks=pytest.mark.slow)])
def test_a_clubhouse_follows_a_race_while_the_organiser_gives_orders(club, phones, refreshes):
    allow_many_sockets()
    olga = serve_olga(club)
    event = club.create_event("--bots", 40, start="+600")
    files = [(path,) for path in (f"/race/{event}", "/main.js", "/style.css", "/paceline.svg")]
    refresh = [("/api/await_change", {}), ("/api/get_live", {"id": event})]
    load = [*2 * refresh, ("/api/get_club", {}), ("/api/get_results", {"id": event})]
    order = "/api/delay_event", {"id": event, "seconds": 1}, olga
    for each in [files, load, *[refresh] * refreshes]:
        links = [Link(club.url).request(*request) for request in phones * each + [order]]
        assert {one.response().status for one in links} == {200}
        for one in links:
            one.close()


def test_a_flood_from_one_login_is_refused_and_costs_no_other_anything(club):
    flooding = serve_olga(club)

    def is_refused():
        links = [Link(club.url).request("/api/list_series", {}, flooding) for _ in range(200)]
        responses = [one.response() for one in links]
        for one in links:
            one.close()
        return [response for response in responses if response.status != 200]

    refusal = wait_until(is_refused, "a refusal")[0]
    assert refusal.status == 429 and "too many requests" in refusal.json()["error"]
    for cookie in "", log_in(club.url, "Olga"):
        assert fetch(club.url, "/api/list_series", {}, cookie).status == 200


def test_announcing_a_body_costs_others_nothing(programs, club, link):
    olga = serve_olga(club)
    for cookie in "", "paceline=made-up":
        refused = link().request("/api/preview_route", b"", cookie, FILE, FILE_MAX_BYTES).response()
        assert refused.status == 403
    for _ in range(150):
        link().request("/api/preview_route", b"", olga, FILE, FILE_MAX_BYTES)
        link().request("/api/list_events", b"", announced=1_000_000)
        link().request("/api/list_events", b"{", announced=2)
    assert fetch(club.url, "/api/list_events", {}).status == 200
    hill = write_hill(programs.folder / "hill.gpx").read_bytes()
    assert fetch(club.url, "/api/preview_route", hill, olga, FILE).status == 200


@pytest.mark.parametrize("flags", [[], ["--tls"]], ids=["plain", "TLS"])
def test_a_large_body_is_read_whole_and_a_refusal_reaches_its_sender(club, flags):
    olga = serve_olga(club, *flags)
    for spaces in 4000, 4100, 9000, 20000, 999_998:
        assert fetch(club.url, "/api/list_events", b"{" + b" " * spaces + b"}").status == 200
    too_large = fetch(club.url, "/api/preview_route", bytes(FILE_MAX_BYTES + 1), olga, FILE)
    assert too_large.status == 413 and b"30 MB" in too_large.body
    assert "organiser" in fetch(club.url, "/api/add_route/A", bytes(9**7), "", FILE).json()["error"]
    assert "4096 bytes" in fetch(club.url, "/api/get_rider", {"name": "A" * 5000}).json()["error"]


def test_a_request_that_would_be_kept_waiting_must_be_small(club, link):
    olga, name = serve_olga(club), "A" * 5000
    for task in "log_in", "get_standings":
        refusal = fetch(club.url, f"/api/{task}", {"name": name}, olga)
        assert refusal.status == 400 and "4096 bytes" in refusal.json()["error"]
        rider = link().upgrade(olga.removeprefix("paceline="))
        assert rider.send(id=3, hello={"protocol_version": 1, "program": name}).reply().id == 3
        assert "4096 bytes" in rider.send(id=4, **{task: {"name": name}}).reply().failure.message


@pytest.mark.threads
def test_stalled_uploads_make_way_and_visitors_never_displace_a_member(club, link):
    olga, nearly_all = serve_olga(club), b"{" + b" " * 999_998
    hers = link().request("/api/list_events", nearly_all, olga, announced=1_000_000)
    stalled = [link().request("/api/list_events", nearly_all, announced=1_000_000)
               for _ in range(15)]
    wait_until(lambda: len(have_spoken(stalled)) >= 5, "refusals")
    refusal = have_spoken(stalled)[0].response()
    assert refusal.status == 429 and "being uploaded" in refusal.json()["error"]
    assert fetch(club.url, "/api/list_events", nearly_all + b"}").status == 200
    hers.socket.sendall(b"}")
    assert hers.response().status == 200


@pytest.mark.parametrize("flags", [[], pytest.param(["--tls"], marks=pytest.mark.slow)],
                         ids=["plain", "TLS"])
def test_idle_sockets_make_way_when_there_is_room_for_no_more(club, connect, link, flags):
    olga = serve_olga(club, *flags, wrapper=["prlimit", "--nofile=400"])
    riding = connect("Olga")
    uploading = link().request("/api/list_events", b"{" + b" " * 5000, olga, announced=5003)
    assert fetch(club.url, "/api/list_events", {}, olga).status == 200
    for count in range(150):
        if count % 10 == 0:
            riding.listen(0.01)  # to answer pings, however long the handshakes take
        if count == 75:
            uploading.socket.sendall(b" ")  # likewise, as a body may pause for only 10 s
        link()
        link().request("/api/list_events", b"{", announced=2)
        link().upgrade()
    assert fetch(club.url, "/api/list_events", {}).status == 200
    link().upgrade(riding.session.token)
    riding.ask("list_events")
    uploading.socket.sendall(b"}")
    assert uploading.response().status == 200


@pytest.mark.threads
def test_one_login_cannot_hold_on_to_every_socket(club, link):
    olga = serve_olga(club, wrapper=["prlimit", "--nofile=400"])
    for _ in range(250):
        link().request("/api/list_events", b"", olga, announced=5000)
        assert fetch(club.url, "/api/list_series", {}, olga).status == 200
    newcomers = [link() for _ in range(20)]
    assert {one.request("/api/list_events", {}).response().status for one in newcomers} == {200}


@pytest.mark.threads
def test_strangers_at_a_riders_address_cannot_keep_the_rider_out(club, link):
    token = serve_olga(club).removeprefix("paceline=")
    strangers = [link().upgrade() for _ in range(256)]
    for one in strangers:  # its thread counts it after the upgrade's answer, but before a pong
        assert one.send_frame(b"!", opcode=9).file.read(3) == b"\x8a\x01!"
    link().upgrade(token)
    [idlest] = wait_until(lambda: have_spoken(strangers), "a hang-up")
    assert "have not logged in" in idlest.reply().failure.message


@pytest.mark.threads
def test_routes_are_read_and_replies_written_once_and_off_the_clubs_thread(club, connect, link):
    olga = serve_olga(club)
    name = 'Ω "long" \\ <b>'
    path = "/api/add_route/%CE%A9%20%22long%22%20%5C%20%3Cb%3E"
    assert fetch(club.url, "/api/preview_route", long_route(600), olga, FILE).status == 200
    assert fetch(club.url, path, long_route(40), olga, FILE).status == 200
    assert processor_s(club.server, "uploads") > 0

    readers = [link().request("/api/get_course", {"name": name}, olga)]
    heads = [readers[0].head()]
    once_s = processor_s(club.server, "large replies")
    readers += [link().request("/api/get_course", {"name": name}, olga) for _ in range(20)]
    heads += [reader.head() for reader in readers[1:]]
    assert processor_s(club.server, "large replies") == once_s > 0
    assert len({reader.response(head).body for reader, head in zip(readers, heads)}) == 1

    course, sent = connect("Olga").ask("get_course", name=name), heads[0].json()
    assert list(sent) == [field.name for field in sorted(course.DESCRIPTOR.fields,
                                                         key=lambda field: field.number)
                          if field.type != field.TYPE_BYTES]
    assert (sent["name"], sent["loop"], sent["usual_laps"]) == (name, False, course.usual_laps)
    assert sent["grade"] == [float(f"{grade:.12g}") for grade in course.grade]
    assert [mark["kind"] for mark in sent["marks"]] == [mark.kind for mark in course.marks] != []


@pytest.fixture
def capped(club, connect):
    """A server with 1 GB of address space, whose race must outlast the test. Gives a cookie."""
    if is_sanitized():
        pytest.skip("sanitizers need more address space than that")
    club.add_riders("Ana")
    olga = serve_olga(club, "--time-scale", 5, wrapper=["prlimit", "--as=1000000000"])
    ana = connect("Ana")
    event = club.create_event("--laps", 1000, "--bots", 20, start="+1")
    ana.ask("enter", id=event)
    ana.wait_until(lambda: ana.snapshot and ana.snapshot.tick > 0)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        test_is_over = concurrent.futures.Future()
        ana.power_w = 200
        riding = pool.submit(ana.wait_until, test_is_over.done)
        yield olga
        test_is_over.set_result(True)
        riding.result()
    tick = ana.snapshot.tick
    ana.wait_until(lambda: ana.snapshot.tick > tick)


def members(club, link, count):
    """WebSockets that have logged in, within the limit for each account."""
    names = [f"Rider {number}" for number in range(math.ceil(count / 30))]
    club.add_riders(*names)
    tokens = [log_in(club.url, name).removeprefix("paceline=") for name in names]
    return (link().upgrade(tokens[number // 30]) for number in range(count))


def wait_for_replies_to_begin(riders):
    """With pongs meanwhile, as they read no ping."""
    wait_until(lambda: len(have_spoken([rider.send_frame(b"!", opcode=10) for rider in riders]))
               == len(riders), "replies")


@pytest.mark.slow
@pytest.mark.plain_build
def test_under_a_cap_the_largest_messages_on_many_connections_are_survived(club, capped, link):
    senders = [sender.send_frame(bytes(MESSAGE_MAX_BYTES - 1), is_last=False)
               for sender in members(club, link, 70)]
    failure = senders[0].reply().failure
    assert failure.code == BUSY and "being uploaded" in failure.message
    whole = link().upgrade(capped.removeprefix("paceline="))
    for _ in range(5):
        whole.send(id=7, hello={"protocol_version": 1, "program": "a" * (MESSAGE_MAX_BYTES - 20)})
        assert whole.reply().HasField("welcome")


@pytest.mark.slow
@pytest.mark.plain_build
def test_under_a_cap_the_largest_bodies_in_their_worst_shape_are_survived(club, capped):
    requests = [("/api/import_users", WORST_JSON, cookie) for cookie in ("", capped)] * 20
    requests += [("/api/preview_route", long_route(2800).ljust(FILE_MAX_BYTES), capped, FILE)] * 40
    with concurrent.futures.ThreadPoolExecutor(len(requests)) as pool:
        responses = list(pool.map(lambda request: fetch(club.url, *request), requests))
    assert {response.status for response in responses[:40]} <= {400, 403, 429}
    assert {response.status for response in responses[40:]} == {200, 429}


@pytest.mark.slow
@pytest.mark.plain_build
def test_under_a_cap_a_whole_field_is_sent_the_longest_course_at_its_own_pace(club, capped, link):
    assert fetch(club.url, "/api/add_route/Long", long_route(2800), capped, FILE).status == 200
    phones = [link().request("/api/get_course", {"name": "Long"}, capped) for _ in range(40)]
    heads = [phone.head() for phone in phones]
    riders = list(members(club, link, 120))
    for number, rider in enumerate(riders, 10):
        rider.send(id=number, get_course={"name": "Long"})
    wait_for_replies_to_begin(riders)
    for number, rider in list(enumerate(riders, 10))[::20]:
        reply = rider.reply()
        assert (reply.id, reply.course.name) == (number, "Long")
        assert reply.ByteSize() * len(riders) > 10**9
    assert all(phone.response(head).is_whole() for phone, head in zip(phones[::8], heads[::8]))


@pytest.mark.slow
@pytest.mark.plain_build
def test_under_a_cap_those_who_do_not_read_make_way_for_those_who_do(club, capped, link):
    route, names = long_route(2800), [f"Long{number}" for number in range(12)]
    for name in names:
        assert fetch(club.url, f"/api/add_route/{name}", route, capped, FILE).status == 200
    stalled = [link().request("/api/get_course", {"name": name}, capped) for name in names[:3]]
    heads = [one.head() for one in stalled]
    assert fetch(club.url, "/api/get_course", {"name": names[3]}, capped).is_whole()
    assert not all(one.response(head).is_whole() for one, head in zip(stalled, heads))

    riders = []
    for rider, name in zip(members(club, link, len(names)), names):
        riders.append(rider.send(id=5, get_course={"name": name}))
        wait_for_replies_to_begin([rider])
    assert riders[0].reply() is None and riders[-1].reply().course.name == names[-1]
