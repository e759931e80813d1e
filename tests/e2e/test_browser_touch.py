"""The browser client worked by fingers alone. Places are in the page's pixels on a phone."""
import time

import pytest

from fake_web_bluetooth import FakeWebBluetooth
from programs import wait_until
from ride_files import read_ride
from simulated_device import SimulatedDevice
from tab import Tab

pytestmark = pytest.mark.slow

UPRIGHT_BAR, UPRIGHT_THUMBS, SIDEWAYS_BAR = 817, 757, 363
IS_TYPING = "document.activeElement.tagName == 'INPUT' && !document.forms[0].hidden"


@pytest.fixture
def phone(club, chromium):
    """`phone(screen, *flags)` starts the server, and gives a tab on which Ada is logged in."""
    tabs = []

    def open_one(screen, *flags):
        club.add_riders("Ada", "Ben")
        tab = Tab(chromium, club.serve(*flags))
        tab.bluetooth = FakeWebBluetooth(tab)
        tabs.append(tab)
        tab.resize(screen, density=1)
        tab.log_in("Ada")
        return tab

    yield open_one
    for tab in tabs:
        tab.bluetooth.close()
        assert not tab.errors


def upright_row(index):
    return 108 + 47.6 * index


def sideways_row(index):
    return 84 + 47.7 * index


def drag(tab, x, from_y, to_y):
    tab.touch("Start", (x, from_y))
    for step in range(1, 5):
        tab.touch("Move", (x, from_y + (to_y - from_y) * step / 4))
    time.sleep(0.4)  # at rest, so that the list does not coast
    tab.touch("End")


def hold(tab, place, until):
    tab.touch("Start", place)
    tab.wait_for(until)
    tab.touch("End")


def type_in(tab, place, text):
    tab.tap(*place)
    tab.wait_until(IS_TYPING)
    tab.send("Input.insertText", text=text)


def test_upright_a_rider_sets_up_training_rides_it_and_takes_the_file(programs, phone, connect):
    tab = phone("phone", "--time-scale", 4)
    tab.open("ride/")
    tab.wait_for("Start")
    drag(tab, 100, upright_row(0), upright_row(2))
    tab.touch("Start", (100, upright_row(0)))
    tab.touch("Cancel")
    tab.tap(200, upright_row(3))
    tab.wait_for("Rider")
    for row, number in (2, "61,5"), (4, "240"):
        type_in(tab, (200, upright_row(row)), number)
        assert tab.evaluate("document.activeElement.inputMode") == "decimal"
        tab.follow("form button")
        tab.wait_until("document.forms[0].hidden")
    tab.tap(330, UPRIGHT_BAR)
    tab.wait_for("Start")

    tab.tap(100, upright_row(1))
    tab.wait_for("Training: Lake")
    tab.tap(352, upright_row(0))
    tab.wait_for("Training: (?!Lake).*")
    tab.tap(140, upright_row(0))
    tab.wait_for("Training: Lake")
    for _ in range(12):
        tab.tap(140, upright_row(3))
    tab.tap(355, UPRIGHT_BAR)
    tab.wait_for("Ride")

    # A drop of sweat lies on the glass while the thumb adds 30 W.
    for _ in range(3):
        tab.touch("Start", (200, 400))
        tab.touch("Start", (200, 400), (350, UPRIGHT_THUMBS))
        tab.touch("End")
    time.sleep(1.5)
    tab.touch("Start", (272, UPRIGHT_THUMBS))
    time.sleep(1.5)
    tab.touch("End")
    time.sleep(1.5)
    tab.tap(115, UPRIGHT_BAR)
    tab.wait_for("Ride: Paused")
    tab.tap(115, UPRIGHT_BAR)
    tab.wait_for("Ride")
    tab.tap(40, UPRIGHT_BAR)
    tab.wait_for("Ride: Hold to give up this ride")
    tab.wait_for("Ride")
    hold(tab, (40, UPRIGHT_BAR), "Results: .*")

    folder = programs.folder / "downloads"
    tab.chromium.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
    [file] = wait_until(lambda: list(folder.glob("*.fit")) or tab.tap(212, UPRIGHT_BAR),
                        "the download")[:1]
    watts = [record.power_w for record in read_ride(file)]
    assert (max(watts), watts[-1]) == (720, 210)
    tab.tap(335, UPRIGHT_BAR)
    tab.wait_for("Training: Lake")
    body = connect("Ada").session.body
    assert (body.mass_kg, body.ftp_w) == (61.5, 240)


def test_sideways_a_rider_pairs_chats_shifts_and_gives_up_a_race(club, phone, connect):
    tab = phone("phone-sideways")
    trainer = tab.bluetooth.add(SimulatedDevice(power_w=240, name="KICKR"))
    tab.bluetooth.wanted = trainer.name
    event = club.create_event("--bots", 0, "--laps", 50, start="+18")
    ben = connect("Ben")
    ben.ask("enter", id=event)
    tab.open(f"ride/?event={event}")
    tab.wait_for("Arriving: Your trainer")
    tab.tap(200, sideways_row(0))
    tab.wait_for(r"Pen: 0:\d\d")
    tab.tap(700, SIDEWAYS_BAR)
    tab.wait_for("Pen: Chat")
    type_in(tab, (400, 208), "Καλή τύχη, Ben")
    tab.press("Enter")
    assert ben.wait_for("said").text == "Καλή τύχη, Ben"

    # The gun takes the keyboard away.
    tab.tap(700, SIDEWAYS_BAR)
    type_in(tab, (400, 208), "Too late")
    ben.wait_until(lambda: tab.title().startswith("Ride"))
    assert not tab.evaluate(IS_TYPING)
    tab.tap(610, SIDEWAYS_BAR)
    tab.wait_for("Ride: Chat")
    tab.tap(310, 302)
    assert ben.wait_for("said").text == "I'm going"
    for _ in range(3):
        tab.tap(800, 290)
    trainer.wait_for(lambda: trainer.slopes and trainer.slopes[-1].grade_pct > 0.5)

    # The phone is turned, and what had no room in the bar is under More.
    tab.resize("phone", density=1)
    tab.wait_until("document.querySelector('canvas').width == 390")
    tab.tap(268, UPRIGHT_BAR)
    tab.wait_for("Ride: More")
    tab.tap(290, 760)
    trainer.wait_for(lambda: trainer.holds_target(120))
    tab.tap(345, UPRIGHT_THUMBS)
    trainer.wait_for(lambda: trainer.holds_target(130))
    hold(tab, (40, UPRIGHT_BAR), "Results: Did not finish")


def test_a_list_is_dragged_a_race_is_picked_and_the_screen_is_filled(club, phone):
    tab = phone("phone-sideways")
    for number in range(8):
        club.run("event", "create", "--name", f"Race {number}", "--course", "velodrome",
                 "--start", f"+{4000 + number * 100}")
    tab.open("ride/")
    tab.wait_for("Start")
    tab.tap(150, 172)
    tab.wait_for("Races: Race 0")
    drag(tab, 400, 280, 20)
    tab.tap(400, 280)
    tab.wait_for("Races: Race 7")
    tab.tap(400, 280)
    tab.wait_for("Pen: 1 h 18 min")
    tab.tap(634, SIDEWAYS_BAR)
    tab.wait_until("document.fullscreenElement !== null")
