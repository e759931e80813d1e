"""Training on the club's server outlasts a reload of the browser's tab."""
import time

import pytest

import garmin
from tab import Tab
from test_survival import restart
from workout_files import write_steps

pytestmark = pytest.mark.slow

RIDES_KEPT = ("fetch('../api/list_rides', {method: 'POST', body: '{}', headers: {'Content-Type':"
              " 'application/json'}}).then(reply => reply.json()).then(it => it.rides.length)")


def start_workout(programs, club, chromium, *steps):
    club.add_riders("Ada")
    tab = Tab(chromium, club.serve("--time-scale", 2))
    tab.log_in("Ada")
    tab.open("ride/?source=watts:200")
    tab.wait_for("Start")
    workout = write_steps(programs.folder / "Tuesday.zwo", *steps)
    for kind in "dragEnter", "drop":
        tab.send("Input.dispatchDragEvent", type=kind, x=99, y=99,
                 data={"items": [], "files": [str(workout)], "dragOperationsMask": 1})
    tab.wait_for("Workouts: Tuesday")
    tab.press("Enter")
    tab.wait_for("Ride: Step 1, 120 W")
    time.sleep(3)
    return tab


def test_a_reload_comes_back_to_the_same_step_and_the_same_file(programs, club, chromium):
    tab = start_workout(programs, club, chromium, (600, 0.6), (60, 0.7), (600, 0.8), (10, 1.0))
    tab.press("n", "n", "+")
    tab.wait_for(step := "Ride: Step 3, 168 W")
    time.sleep(2)
    address = tab.evaluate("location.search")

    twin = Tab(chromium, club.url)
    twin.open(f"ride/{address}")
    twin.wait_for("Start")
    twin.leave()
    tab.show()
    assert tab.title() == step, "a second tab leaves the ride alone"

    address = address.replace("watts%3A200", "watts%3A210")
    tab.evaluate(f"window.isOld = true; history.replaceState(null, '', '{address}')")
    tab.send("Page.reload")
    tab.wait_until("!window.isOld")
    tab.wait_for(step)
    time.sleep(2)
    tab.press("n")
    tab.wait_for("Results.*")
    ride = garmin.decode(tab.download(programs.folder / "fit", "o"))
    watts = [record["power"] for record in ride["recordMesgs"]]
    assert watts == sorted(watts) and set(watts) == {200, 210} and watts.count(200) >= 8
    assert len(ride["lapMesgs"]) >= 3 and tab.wait_until(RIDES_KEPT) == 1
    assert "training" not in tab.evaluate("location.search") and not tab.errors


def test_a_crashed_tab_comes_back_also_after_a_restart(programs, club, chromium):
    tab = start_workout(programs, club, chromium, (600, 0.6), (600, 0.8))
    tab.press("n")
    tab.wait_for(step := "Ride: Step 2, 160 W")
    time.sleep(2)
    address = tab.evaluate("location.search")
    chromium.post("Page.crash", tab.session)
    club.stop()
    restart(club, "--time-scale", 2)

    after = Tab(chromium, club.url)
    after.open(f"ride/{address}")
    after.wait_for(step)
    after.hold("Escape", until="Results.*")
    ride = garmin.decode(after.download(programs.folder / "fit", "o"))
    assert len(ride["lapMesgs"]) == 2 and after.wait_until(RIDES_KEPT) == 1


def test_a_ride_that_another_has_replaced_is_offered_back(programs, club, chromium, connect):
    tab = start_workout(programs, club, chromium, (3600, 0.6))
    address = tab.evaluate("location.search")
    tab.leave()
    connect("Ada").ask("train", setup={"course": "lake"})
    tab.open(f"ride/{address}")
    tab.wait_for("Interrupted ride")
    tab.press("Enter")
    tab.wait_for("Start")
    assert tab.wait_until(RIDES_KEPT) == 1
