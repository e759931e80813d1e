"""The rides that members keep in their accounts."""
import base64
import contextlib
import json
import os
import shutil
import sqlite3
import struct
import time

import pytest

from programs import ROOT, Club
from raw_sockets import FILE, Link, fetch, log_in
from ride_files import checksum, read_ride, write_ride
from test_faults import assert_whole, racing, small_disk  # noqa: F401
from web_client import ask

START = 1_799_173_800  # 2027-01-05T18:30:00Z
FIT_EPOCH = 631_065_600
TITLE = 'Zoë\'s "race" <img src=x onerror=alert(1)>/../..'


def fit(start=START, seconds=60, padding=0, kind=4):
    """As recorded an hour east of Greenwich. `padding` is about how many bytes it has beyond."""
    def define(number, *fields):
        return struct.pack("<BBBHB", 0x40, 0, 0, number, len(fields) // 3) + bytes(fields)
    stamp = start - FIT_EPOCH
    body = define(0, 0, 1, 0) + bytes([0, kind]) + define(20, 253, 4, 0x86, 7, 2, 0x84)
    body += b"".join(struct.pack("<BIH", 0, stamp + i, 250) for i in range(seconds + 1))
    body += define(34, 253, 4, 0x86, 5, 4, 0x86) + struct.pack("<BII", 0, stamp, stamp + 3600)
    body += define(0xFF00, 0, 255, 0x0D)
    zeros = padding // 256 * 256
    data = struct.pack("<BBHI4s", 12, 0x20, 2100, len(body) + 256 + zeros, b".FIT") + body
    # After its own checksum the sum is 0, and zeros leave it so.
    data += bytes(254)
    return data + struct.pack("<H", checksum(data)) + bytes(zeros + 2)


def summary(start=START, seconds=60, **more):
    return json.dumps({"start": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(start)),
                       "duration_s": seconds, "title": TITLE, "distance_m": 12345.6,
                       "avg_power_w": 250, **more})


def ride(start=START, seconds=60, padding=0, **more):
    return {"summary": summary(start, seconds, **more),
            "fit": base64.b64encode(fit(start, seconds, padding)).decode()}


def post(club, cookie, start=START, seconds=60, padding=0):
    body = summary(start, seconds).encode() + b"\n" + fit(start, seconds, padding)
    return fetch(club.url, "/api/keep_ride", body, cookie, FILE)


def files(club):
    return sorted(path.name for path in club.data.glob("rides/*/*"))


@pytest.fixture
def ana(club, connect):
    club.add_riders("Ana")
    club.serve()
    return connect("Ana")


@pytest.mark.threads
def test_a_ride_is_kept_once_in_its_longest_version_and_stays_deleted(club, connect, ana):
    for seconds in (60, 60, 300, 120):
        ana.ask("keep_ride", **ride(seconds=seconds, peaks_w=[seconds] * 10, unknown="x"))
    ana.ask("keep_ride", **ride(START + 9000))
    club.crash()
    club.serve()
    ana = connect("Ana")
    assert [(row.start_unix_s, row.duration_s, row.title) for row in ana.ask("list_rides").rides] \
        == [(START + 9000, 60, TITLE), (START, 300, TITLE)]
    kept = ana.ask("get_ride", start_unix_s=START)
    assert kept.fit == fit(seconds=300)
    assert json.loads(kept.summary)["peaks_w"] == [300] * 10 and "unknown" not in kept.summary
    assert ana.ask("get_ride_summaries", starts_unix_s=[5, START]).summaries == [kept.summary]
    assert "at most 50" in str(ana.refusal("get_ride_summaries", starts_unix_s=[START] * 51))

    for _ in range(2):
        ana.ask("delete_ride", start_unix_s=START)
    assert files(club) == [f"{START + 9000}.fit", f"{START + 9000}.json"]
    for seconds in (300, 900):
        assert ana.refusal("keep_ride", **ride(seconds=seconds)).code == "CONFLICT"
    listed = ana.ask("list_rides")
    assert len(listed.rides) == 1
    assert [(row.start_unix_s, row.title) for row in listed.deleted] == [(START, "")]
    assert ana.refusal("get_ride", start_unix_s=START).code == "NOT_FOUND"
    assert ana.refusal("delete_ride", start_unix_s=5).code == "NOT_FOUND"


def test_over_http_a_ride_goes_up_and_comes_down_with_a_good_name(club, ana):
    cookie = log_in(club.url, "Ana")
    assert post(club, "").status == 403
    assert post(club, cookie, padding=4_990_000).status == 200
    response = fetch(club.url, f"/rides/{START}.fit", None, cookie)
    assert response.body == fit(padding=4_990_000)
    assert response.headers["Content-Type"] == "application/vnd.ant.fit"
    assert response.headers["Cache-Control"] == "no-store"
    name = "2027-01-05-193000-zo{}-s-race-img-src-x-onerror-alert-1.fit"
    assert response.headers["Content-Disposition"] == \
        f"attachment; filename=\"{name.format('__')}\"; filename*=UTF-8''{name.format('%C3%AB')}"
    kept = ask(club, "get_ride", cookie, start_unix_s=START)
    assert json.loads(kept["summary"])["title"] == TITLE
    for body in (b"", fit()):
        response = fetch(club.url, "/api/keep_ride", body, cookie, FILE)
        assert response.status == 400 and "summary" in response.json()["error"]
    ask(club, "delete_ride", cookie, start_unix_s=START)
    for path in (START, "x", "", -1, 2**70):
        assert fetch(club.url, f"/rides/{path}.fit", None, cookie).status == 404


def test_only_a_real_ride_with_a_sound_summary_is_kept(club, ana, tmp_path):
    good = fit()
    for data, words in [(b"", "not a FIT file"), (b"<gpx>" * 9, "not a FIT file"),
                        (good[:-9], "cut short"), (good[:40] + b"?" + good[41:], "checksum"),
                        (fit(kind=5), "no recorded ride"), (fit(seconds=0), "no recorded ride"),
                        (write_ride(tmp_path / "bare.fit", [9] * 99).read_bytes(), "no recorded"),
                        (fit(seconds=59), "duration"), (fit(START + 90000), "start")]:
        refused = ana.refusal("keep_ride", summary=summary(), fit=base64.b64encode(data).decode())
        assert words in str(refused)
    for text, words in [("", "not JSON"), ("[]", "JSON object"), ("{}", "start"),
                        (summary(seconds=0), "duration_s"), (summary(title=5), "title"),
                        (summary(title="a\r\nSet-Cookie: b"), "control characters"),
                        (summary(title="\u202egpj.exe"), "control characters"),
                        (summary(title="é" * 128), "255 bytes"),
                        (summary(from_trainer=1), "from_trainer"),
                        (summary(avg_power_w=2501), "avg_power_w"),
                        (summary(distance_m=-1), "distance_m"), (summary(load="9"), "load"),
                        (summary(peaks_w=[1]), "list of 10"),
                        (summary(notes="x" * 32000), "32000 bytes")]:
        assert words in str(ana.refusal("keep_ride", **{**ride(), "summary": text}))
    assert not ana.ask("list_rides").rides and files(club) == []


def test_nobody_else_can_read_or_delete_a_ride_and_the_export_has_it(club, connect, ana):
    ana.ask("keep_ride", **ride(peaks_w=[400] * 10))
    ana.ask("keep_ride", **ride(START + 9000))
    ana.ask("delete_ride", start_unix_s=START + 9000)
    assert fetch(club.url, f"/rides/{START}.fit").status == 403
    for role in ("rider", "organiser", "admin"):
        club.run("user", "add", role, "--role", role)
        other = connect(role)
        listed = other.ask("list_rides")
        assert not listed.rides and not listed.deleted
        assert not other.ask("get_ride_summaries", starts_unix_s=[START]).summaries
        for task in ("get_ride", "delete_ride"):
            assert other.refusal(task, start_unix_s=START).code == "NOT_FOUND"
        assert fetch(club.url, f"/rides/{START}.fit", None, log_in(club.url, role)).status == 404
        other.ask("keep_ride", **ride(seconds=200))
    by_admin = other.ask("export_user", name="Ana").json
    assert json.loads(by_admin)["ride_count"] == 1
    for words in ("Zo", "2027-01-05T18:30:00", "2027-01-05T21:00:00"):
        assert words not in by_admin

    export = json.loads(ana.ask("export_me").json)
    (own,) = export["rides"]
    assert (own["title"], own["peaks_w"]) == (TITLE, [400] * 10)
    assert export["deleted_rides"] == [{"start": "2027-01-05T21:00:00Z", "duration_s": 60}]
    assert fetch(club.url, own["fit_file"], None, log_in(club.url, "Ana")).body == fit()
    club.stop()
    (stored,) = json.loads(club.run("user", "export", "Ana").stdout)["rides"]
    with open(stored["fit_file"], "rb") as file:
        assert file.read() == fit()


@pytest.mark.parametrize("is_serving", [True, False])
def test_a_deleted_member_leaves_no_ride_in_the_folder(club, connect, ana, is_serving):
    club.add_riders("Ben")
    ana.ask("keep_ride", **ride(title="A secret ride"))
    connect("Ben").ask("keep_ride", **ride(START + 1))
    if not is_serving:
        club.stop()
    club.run("user", "delete", "Ana", "--yes")
    assert files(club) == [f"{START + 1}.fit", f"{START + 1}.json"]
    assert not [path for path in club.data.rglob("*")
                if path.is_file() and b"A secret ride" in path.read_bytes()]


def test_a_backup_brings_rides_back_and_a_restore_moves_later_ones_out(club, connect, ana):
    for start in (START, START + 1000, START + 2000):
        ana.ask("keep_ride", **ride(start, padding=1_200_000))
    ana.ask("delete_ride", start_unix_s=START + 1000)
    next(club.data.glob(f"rides/*/{START + 2000}.fit")).unlink()  # as if deleted during the backup
    club.run("backup", "club.backup")
    ana.ask("keep_ride", **ride(START + 3000))
    club.stop()
    club.run("restore", "club.backup")
    assert list(club.data.glob(f"before-restore-*/rides/*/{START + 3000}.fit"))
    assert [name for name in files(club) if name.endswith(".fit")] == [f"{START}.fit"]
    club.serve()
    ana = connect("Ana")
    assert [row.start_unix_s for row in ana.ask("list_rides").rides] == [START]
    assert ana.ask("get_ride", start_unix_s=START).fit == fit(padding=1_200_000)
    assert ana.refusal("keep_ride", **ride(START + 1000)).code == "CONFLICT"


def test_an_older_club_is_backed_up_and_then_keeps_rides(programs, club, connect):
    old = Club(programs, "old")
    old.data.mkdir()
    shutil.copy(ROOT / "tests" / "fixtures" / "version-2" / "paceline.db", old.data)
    old.run("backup", "old.backup")
    club.run("restore", "old.backup")
    club.serve()
    recorded = (ROOT / "tests" / "fixtures" / "version-2" / "ride.fit").read_bytes()
    start = FIT_EPOCH + read_ride(ROOT / "tests" / "fixtures" / "version-2" / "ride.fit")[0].time_s
    zoe = connect("Zoë")
    zoe.ask("keep_ride", summary=summary(start, 10), fit=base64.b64encode(recorded).decode())
    assert zoe.ask("get_ride", start_unix_s=start).fit == recorded


def fill_account(club, table, count, fit_bytes=1000):
    """Rows alone, since thousands of uploads would take minutes."""
    more = ", 'Old', 0, 0, ?, 0" if table == "rides" else ""
    with contextlib.closing(sqlite3.connect(club.data / "paceline.db", timeout=60)) as database:
        database.executemany(f"REPLACE INTO {table} VALUES (1, ?, 60{more})",
                             [(start, fit_bytes)[:1 + bool(more)] for start in range(1, count + 1)])
        database.commit()


def test_each_limit_is_named_and_lifts_when_a_ride_is_deleted(club, connect):
    club.add_riders("Ana")
    fill_account(club, "rides", 4999)
    club.serve()
    ana, cookie = connect("Ana"), log_in(club.url, "Ana")
    assert "up to 5 MB" in str(ana.refusal("keep_ride", **ride(padding=5_000_000)))
    with Link(club.url) as link:  # refused before any of it is sent
        response = link.request("/api/keep_ride", b"", cookie, FILE, announced=6_000_000).response()
    assert response.status == 400 and "up to 5 MB" in response.json()["error"]

    ana.ask("keep_ride", **ride())
    assert "up to 5000 rides" in str(ana.refusal("keep_ride", **ride(START + 9000)))
    ana.ask("keep_ride", **ride(seconds=90))
    ana.ask("delete_ride", start_unix_s=4999)
    club.stop()
    fill_account(club, "rides", 199, fit_bytes=5_000_000)
    club.serve()
    ana = connect("Ana")
    assert "up to 1000 MB" in str(ana.refusal("keep_ride", **ride(START + 9000, padding=300_000)))
    ana.ask("delete_ride", start_unix_s=1)
    ana.ask("keep_ride", **ride(START + 9000, padding=300_000))


def test_the_list_of_deleted_rides_stops_growing(club, connect):
    club.add_riders("Ana")
    fill_account(club, "deleted_rides", 10000)
    club.serve()
    ana = connect("Ana")
    ana.ask("keep_ride", **ride())
    ana.ask("delete_ride", start_unix_s=START)
    deleted = ana.ask("list_rides").deleted
    assert (len(deleted), deleted[0].start_unix_s, deleted[-1].start_unix_s) == (10000, START, 2)


@pytest.mark.slow
def test_uploads_stop_while_a_race_still_has_the_disk_that_it_needs(
        club, connect, small_disk):  # noqa: F811
    club.add_riders("Ben")
    club.serve()
    cookie, start = log_in(club.url, "Ben"), START
    while (response := post(club, cookie, start, padding=100_000)).status == 200:
        start += 1000
    assert start > START and "what is left is for races" in response.json()["error"]
    disk = shutil.disk_usage(club.data)
    assert disk.free > 0.45 * disk.total and fetch(club.url, "/health").status == 200
    club.stop()
    ana, event = racing(club, connect)
    assert_whole(club, ana, event)
    club.stop()


@pytest.mark.slow
@pytest.mark.threads
def test_a_stuck_disk_holds_up_only_rides_and_only_a_few_wait_for_it(club, connect, ana):
    club.add_riders("Ben")
    ana.ask("keep_ride", **ride())
    stored = next(club.data.glob("rides/*/*.fit"))
    stored.unlink()
    os.mkfifo(stored)  # writing it waits for a reader
    links = [connect("Ana") for _ in range(4)]
    waiting = [link.send("keep_ride", **ride()) for link in links]
    try:
        cookie = log_in(club.url, "Ana")
        assert ana.refusal("keep_ride", **ride(START + 9000)).code == "BUSY"
        assert len(ask(club, "list_rides", cookie)["rides"]) == 1
        assert club.create_event("--laps", 1) and connect("Ben").ask("list_events").events
    finally:
        reader = os.open(stored, os.O_RDONLY | os.O_NONBLOCK)
    for link, request in zip(links, waiting):
        link.reply_to(request)
    os.close(reader)
    ana.ask("keep_ride", **ride(START + 9000))


@pytest.mark.slow
def test_a_page_lists_downloads_and_deletes_rides(club, ana, browser):
    for day in range(32):
        ana.ask("keep_ride", **ride(START - 86400 * day, 1800, title="Lake" if day else TITLE))
    browser.log_in(club.url, "Ana")
    browser.follow("All your rides")
    text = browser.wait_for("Earlier rides")
    assert TITLE in text and "30 min · 12.3 km · 250 W" in text and text.count("FIT file") == 30
    browser.check_looks("rides")
    browser.press("Earlier rides")
    assert browser.wait_for("32 of 5000 rides").count("FIT file") == 32
    browser.follow("FIT file")
    saved = browser.downloaded("2027-01-05-193000-zoë-s-race-img-src-x-onerror-alert-1.fit")
    assert saved.read_bytes() == fit(seconds=1800)

    browser.press("Delete")
    assert TITLE in browser.answer("Go back")
    assert len(ana.ask("list_rides").rides) == 32
    browser.press("Delete")
    browser.answer("Delete the ride")
    browser.wait_for("31 of 5000 rides")
    assert [row.start_unix_s for row in ana.ask("list_rides").deleted] == [START]
