"""Kit, chat and spectators, through a client that knows only the proto file."""
import pytest

from wire_client import apply_snapshot

RAIN = 2
PONYTAIL_ON_A_DISC_IN_PINK = 0x322


def test_riders_see_each_others_kit_and_hear_each_other(club, connect):
    club.add_riders("Ana", "Ben")
    club.serve("--time-scale", 5)
    ana, ben = connect("Ana"), connect("Ben")
    assert ana.refusal("say", text="Anybody?").code == "CONFLICT"
    event = club.create_event("--laps", 20, "--bots", 0, "--sky", "rain", "--hour", 19.5,
                              start="+5")
    entry = ana.ask("enter", id=event, look=PONYTAIL_ON_A_DISC_IN_PINK)
    assert (entry.event.setup.weather.sky, entry.event.setup.weather.hour) == (RAIN, 19.5)
    assert [rider.look for rider in ben.ask("enter", id=event, look=0xFFFF1).riders] == [0x322, 1]
    assert ana.wait_for("joined").look == 1

    ana.ask("say", text="Καλή τύχη, <b>%s</b>")
    said = ben.wait_for("said")
    assert (said.rider, said.text) == (entry.you, "Καλή τύχη, <b>%s</b>")
    assert "plain text" in str(ana.refusal("say", text="\x1b[2J"))
    assert "120 characters" in str(ana.refusal("say", text="x" * 121))

    ben.power_w = 200
    ben.wait_until(lambda: ben.snapshot and ben.snapshot.tick > 0)
    assert "set phrases" in str(ben.refusal("say", text="Hello"))
    for _ in range(4):
        ben.ask("say", text="Your turn")
    assert ben.refusal("say", text="Your turn").code == "BUSY"
    assert [ana.wait_for("said").rider for _ in range(5)] == [1, 2, 2, 2, 2]


def test_a_spectator_follows_a_race_and_its_replay_shows_the_same(club, connect):
    club.add_riders("Ana", "Ben")
    club.serve("--time-scale", 10)
    ana, ben = connect("Ana"), connect("Ben")
    event = club.create_event("--laps", 2, "--bots", 3, start="+2")
    assert ben.refusal("follow", rider=1).code == "CONFLICT"
    ana.ask("enter", id=event, look=PONYTAIL_ON_A_DISC_IN_PINK)
    assert "not over yet" in str(ben.refusal("get_replay", id=event))
    assert ben.ask("watch", id=event).you == 4
    assert "no rider 5" in str(ben.refusal("follow", rider=5))
    ben.ask("follow", rider=2)
    assert ben.refusal("say", text="Good luck!").code == "CONFLICT"

    ana.power_w, ben.power_w = 200, 1500
    seen = {}
    while not any(kind == "results" for kind, _ in ben.news):
        ana.listen(0.03)
        ben.listen(0.03)
        if ben.snapshot:
            assert ben.snapshot.reserve_pct == 0, "a spectator is not told who is tired"
            assert ben.riders[4].effort_dwkg < 40, "nor pedals for anybody"
            seen[ben.riders[2].tick] = ben.riders[2].distance_cm
    results = ben.wait_for("results").results
    assert "Ben" not in [row.name for row in results]
    assert "is over" in str(ben.refusal("watch", id=event))

    page = ben.ask("get_replay", id=event)
    assert {rider.name: rider.look for rider in page.entry.riders}["Ana"] == 0x322
    assert [row.name for row in page.entry.outcomes] == [row.name for row in results]
    seconds = []
    while page.next:
        page = ben.ask("get_replay", id=event, next=page.next)
        seconds += page.seconds
    assert len(seconds) == pytest.approx(results[-1].time_s, abs=2)
    tick = min(seen, key=lambda tick: abs(tick - 900))
    replayed = {}
    apply_snapshot(replayed, 0, seconds[tick // 60 - 1])
    assert replayed[2].distance_cm + replayed[2].speed_cmps * (tick % 60) / 60 == \
        pytest.approx(seen[tick], abs=150)
    assert not ben.ask("get_replay", id=event, next=1 << 40).seconds
