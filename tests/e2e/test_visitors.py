"""Watching with no login: what a visitor is shown, and the limits that keep room for riders."""
import os
import time

import pytest

import wire_race
from preload import preload
from ride_files import write_hill
from web_client import ask
from wire_client import Refused, apply_snapshot


def replay(client, event):
    """Its entry, and the riders at each second."""
    page = client.ask("get_replay", id=event)
    entry, seconds = page.entry, []
    while page.next:
        page = client.ask("get_replay", id=event, next=page.next)
        for second in page.seconds:
            seconds.append({})
            apply_snapshot(seconds[-1], 0, second)
    return entry, seconds


def test_a_visitor_is_shown_a_race_and_its_replay_but_no_more_than_its_page(programs, club,
                                                                            connect):
    club.add_riders("Ana", "Ben")
    club.serve("--time-scale", 30)
    ana, ben, visitor = connect("Ana"), connect("Ben"), connect()
    event = wire_race.start(club, {ana: 400}, "--bots", 2,
                            course=write_hill(programs.folder / "home.gpx", 600, 5))
    assert ask(club, "get_live", id=event)["watchable"]
    shown, whole = visitor.ask("watch", id=event), ben.ask("watch", id=event)
    assert shown.course.x_m == whole.course.x_m and whole.course.origin_latitude_deg
    assert not (shown.course.origin_latitude_deg or shown.course.origin_longitude_deg)
    visitor.ask("follow", rider=1)
    visitor.ask("leave", id=event)
    assert visitor.refusal("say", text="Good luck!").code == "DENIED"
    ana.ask("say", text="Good luck!")

    efforts = {visitor: set(), ben: set()}

    def note_efforts():
        for watcher, seen in efforts.items():
            seen.update((rider.effort_dwkg, rider.cadence_rpm) for rider in watcher.riders.values())
        assert not (visitor.snapshot and (visitor.snapshot.spare_w or visitor.snapshot.reserve_pct))
        return all(wire_race.heard(watcher, "results") for watcher in efforts)
    wire_race.ride_until([ana, ben, visitor], note_efforts)
    assert efforts[visitor] - {(0, 0)} == {(0, 90)} and (53, 90) in efforts[ben]
    assert wire_race.heard(ben, "said") and not wire_race.heard(visitor, "said")
    assert visitor.riders[3].distance_cm > 50000

    assert ask(club, "get_live", id=event)["watchable"]
    (entry, seconds), (_, members_seconds) = replay(visitor, event), replay(ben, event)
    assert not entry.course.origin_latitude_deg
    assert [riders[3].distance_cm for riders in seconds] == \
        [riders[3].distance_cm for riders in members_seconds]
    assert {(rider.effort_dwkg, rider.cadence_rpm) for riders in seconds
            for rider in riders.values()} - {(0, 0)} == {(0, 90)}
    assert members_seconds[10][3].effort_dwkg == 53
    for rows in (entry.outcomes, visitor.ask("get_results", id=event).results,
                 wire_race.heard(visitor, "outcome"), visitor.wait_for("results").results):
        assert [(row.status, row.avg_power_w) for row in rows if not row.bot] == [(1, 0)]


@pytest.mark.slow
def test_only_so_many_visitors_watch_and_members_are_not_counted(club, connect):
    club.add_riders("Ana", "Ben")
    club.serve("--snapshot-hz", 10)
    event = club.create_event(start="+600")
    connect("Ana").ask("enter", id=event)

    def visitor_at(house):
        return connect(source=f"127.0.1.{house}")
    watching = []
    for house in range(1, 6):
        for _ in range(100):
            watching.append(visitor_at(house))
            watching[-1].ask("watch", id=event)
        if house == 1:
            assert "100 visitors at your address" in str(visitor_at(1).refusal("watch", id=event))
    late = visitor_at(6)
    assert "500 visitors are watching" in str(late.refusal("watch", id=event))
    assert connect("Ben", source="127.0.1.1").ask("watch", id=event).you
    watching[-1].ask("leave")
    assert late.ask("watch", id=event).you


@pytest.mark.slow
def test_visitors_wait_their_turn_for_large_replies_and_members_do_not(programs, club, connect):
    club.add_riders("Ana", "Ben")
    club.serve()
    event = club.create_event("--bots", 0, start="+600",
                              course=write_hill(programs.folder / "long.gpx", 200000))
    size = connect("Ana").ask("enter", id=event).ByteSize()
    visitor, ben = connect(), connect("Ben")
    began, count = time.monotonic(), 24_000_000 // size
    for _ in range(count):
        visitor.ask("watch", id=event)
    assert time.monotonic() - began > ((count - 1) * size - 8e6) / 4e6 > 3

    crowd = [connect() for _ in range(130)]
    requests = [one.send("watch", id=event) for one in crowd]
    began = time.monotonic()
    assert ben.ask("enter", id=event).you and time.monotonic() - began < 5
    with pytest.raises(Refused, match="at your address are waiting"):
        crowd[-1].reply_to(requests[-1])


@pytest.mark.slow
def test_a_visitor_who_watches_is_not_asked_to_log_in(programs, club, connect, request):
    club.add_riders("Ana")
    jump = programs.folder / "jump"
    club.serve(env={**preload(programs.folder, "jumping_clock"),
                    "PACELINE_MONOTONIC_JUMP": str(jump)})
    request.addfinalizer(club.crash)  # its threads' timed waits will be minutes long
    event = club.create_event(start="+1500")
    connect("Ana").ask("enter", id=event)
    visitor, idler = connect(), connect()
    visitor.ask("watch", id=event)

    def pass_time(since_s, until_s, idle):
        for passed_s in range(since_s, until_s, 2):
            jump.touch()
            os.truncate(jump, passed_s)
            for _ in range(2):  # and so it answers the pings
                visitor.ask("hello", protocol_version=1)
                idle()
    pass_time(0, 260, lambda: idler.ask("hello", protocol_version=1))
    with pytest.raises(Refused, match="nobody logged in within 300 s"):
        pass_time(260, 310, lambda: idler.listen(0.01))
    pass_time(jump.stat().st_size, 330, lambda: None)
    visitor.ask("follow", rider=1)
