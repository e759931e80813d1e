"""The client at /ride/, in real browsers, with Bluetooth emulated by Chromium itself."""
import gzip
import http.client
import json
import re
import shutil
import subprocess
import time
import urllib.parse

import pytest

import garmin
from desktop import Desktop
from fake_trainer import FakeTrainer
from fake_web_bluetooth import FakeWebBluetooth
from input_tap import InputTap
from programs import BUILD, wait_until
from riders import log_in, race
from ride_files import read_ride, write_hill
from simulated_device import SimulatedDevice
from tab import Tab
from test_survival import restart
from workout_files import write_steps

pytestmark = pytest.mark.slow
STRICT_UPLOADS = """{
  const {prototype} = WebGL2RenderingContext, {bufferData} = prototype;
  prototype.bufferData = function (...values) {
    if (values[4] === 0) throw new Error('a length of 0 uploads all the rest of the memory');
    bufferData.apply(this, values);
  };
}"""


@pytest.fixture
def open_tab(chromium):
    """`open_tab(url, name)` gives a tab that is logged in, with `tab.bluetooth` in its reach."""
    tabs = []

    def open_one(url, name="Ada"):
        tab = Tab(chromium, url)
        tab.bluetooth = FakeWebBluetooth(tab)
        tab.send("Page.addScriptToEvaluateOnNewDocument", source=STRICT_UPLOADS)
        tabs.append(tab)
        tab.log_in(name)
        return tab

    yield open_one
    for tab in tabs:
        tab.bluetooth.close()
        assert not tab.errors


def enter_on(tab, event, trainer):
    tab.bluetooth.wanted = tab.bluetooth.add(trainer).name
    tab.open(f"ride/?event={event}")
    tab.wait_for("Arriving: Your trainer")
    tab.press("Enter")
    return trainer


def shows_a_road(picture):
    """A menu's backdrop is dark, and a dead canvas has one colour."""
    sky = picture.convert("RGB").getpixel((picture.width * 2 // 3, picture.height // 4))
    return sum(sky) > 350 and len(picture.convert("RGB").getcolors(1 << 24)) > 1000


def result_of(club, event, name):
    return next(row for row in club.json("results", event)["results"] if row["name"] == name)


def test_a_browser_and_a_native_rider_ride_a_time_trial_in_the_same_time(programs, club, open_tab):
    club.add_riders("Ada", "Ben")
    url = club.serve("--time-scale", 6)
    log_in(programs, Ben=url)
    tab = open_tab(url)
    tab.open("ride/")
    tab.wait_for("Start")
    event = club.create_event("--format", "time-trial", "--interval", 10, "--bots", 0, start="+15",
                              course=write_hill(programs.folder / "hill.gpx"))
    trainer = enter_on(tab, event, SimulatedDevice(power_w=280, name="KICKR CORE 5F2A"))
    with FakeTrainer(power_w=280) as bens_trainer:
        ben = race(programs, "Ben", url, event, "--headless", "--source", bens_trainer.source)
        tab.wait_for("Pen: .*")
        tab.wait_for("Ride")
        wait_until(lambda: shows_a_road(tab.picture()), "the road")
        ben.finish()
    tab.wait_for("Results.*")
    ada, ben = (result_of(club, event, name) for name in ("Ada", "Ben"))
    assert (ada["status"], ada["from_trainer"]) == ("finished", True)
    assert ada["time_s"] == pytest.approx(ben["time_s"], abs=0.05)
    grades = [slope.grade_pct for slope in trainer.slopes]
    assert 4 < max(grades) < 5.5 and -5.5 < min(grades) < -3 and trainer.rudeness == 0

    fit = tab.download(programs.folder / "downloads", "o")
    assert re.fullmatch(r"[\d-]+-club-night\.fit", fit.name)
    [session] = garmin.decode(fit)["sessionMesgs"]
    assert (session["avgPower"], session["totalDistance"]) == (280, pytest.approx(1200, abs=2))

    kept = fit.read_bytes()
    fit.unlink()
    wait_until(lambda: list(club.data.glob("rides/*/*.fit")), "the account to have the ride")
    tab.leave()
    tab.send("Storage.clearDataForOrigin", origin=tab.site.rstrip("/"), storageTypes="indexeddb")
    tab.open("ride/")
    tab.wait_for("Start")
    tab.press("h")
    wait_until(lambda: tab.press("Enter") or tab.title() == "History: Club night", "the history")
    assert tab.download(programs.folder / "downloads", "o").read_bytes() == kept


def test_a_reload_a_lost_context_and_a_restart_bring_back_the_same_rider(programs, club, open_tab):
    club.add_riders("Ada")
    tab = open_tab(club.serve("--time-scale", 3))
    event = club.create_event("--bots", 2, "--minutes", 30, course="lake", start="+8")
    trainer = enter_on(tab, event, SimulatedDevice(power_w=250, name="Zumo"))
    tab.wait_for("Ride")
    time.sleep(3)

    trainer.power_w = 260
    tab.send("Page.reload")
    tab.wait_for("Ride: Connect Zumo")
    assert tab.questions == ["beforeunload"]
    tab.press("k")
    tab.wait_for("Ride")

    tab.evaluate("window.lose = document.querySelector('canvas').getContext('webgl2')"
                 ".getExtension('WEBGL_lose_context'); lose.loseContext()")
    wait_until(lambda: not shows_a_road(tab.picture()), "the picture to go")
    tab.evaluate("lose.restoreContext()")
    wait_until(lambda: shows_a_road(tab.picture()), "the road to come back")

    connections = trainer.connections
    trainer.drop_link(away_s=4)
    tab.wait_for("Ride: Trainer lost")
    tab.wait_for("Ride")
    assert trainer.connections == connections + 1

    club.crash()
    tab.wait_for("Ride: Link lost.*")
    restart(club, "--time-scale", 3)
    tab.wait_for("Ride: The race goes on.*")
    tab.wait_for("Ride")
    tab.hold("Escape", until="Results: Did not finish")
    watts = [record.power_w for record in read_ride(tab.download(programs.folder / "fit", "o"))]
    assert watts[2:9] == [250] * 7 and watts[-1] == 260, "one file, from before the reload on"
    club.wait_for_state(event, "finished")
    assert [row["name"] for row in club.json("results", event)["results"]].count("Ada") == 1


def test_a_hidden_tab_sends_watts_steers_the_trainer_and_records(programs, club, open_tab):
    club.add_riders("Ada")
    with InputTap(club.serve("--time-scale", 8)) as tap:
        tab = open_tab(tap.url)
        event = club.create_event("--bots", 0, start="+8",
                                  course=write_hill(programs.folder / "hill.gpx"))
        trainer = enter_on(tab, event, SimulatedDevice(power_w=300))
        tab.wait_for("Pen: .*")
        tab.hide()
        trainer.wait_for(lambda: trainer.slopes and trainer.slopes[-1].grade_pct > 3, 60)
        trainer.power_w = 320
        wait_until(lambda: tap.inputs[-1][1] == 320, "the new watts")
        club.wait_for_state(event, "finished")
        assert tab.evaluate("document.hidden")
        tab.show()
        tab.wait_for("Results.*")
        ride = read_ride(tab.download(programs.folder / "fit", "o"))
    result = result_of(club, event, "Ada")
    assert len(ride) == pytest.approx(result["time_s"] + 1, abs=1) and result["stand_in_s"] == 0
    assert {record.power_w for record in ride[1:]} == {300, 320}


def test_a_wrong_pick_is_put_right_in_the_pen_and_bluefys_uuids_are_understood(club, open_tab):
    club.add_riders("Ada")
    tab = open_tab(club.serve())
    tab.bluetooth.spell_as_bluefy()
    enter_on(tab, club.create_event(start="+120"), SimulatedDevice("strap", heart_rate_bpm=90))
    tab.wait_for("Pen: Trainer is silent")
    trainer = tab.bluetooth.add(SimulatedDevice(name="Zumo"))
    tab.bluetooth.wanted = trainer.name
    tab.press("k")
    trainer.wait_for(lambda: trainer.mode == "slope")
    tab.wait_for(r"Pen: \d.*")


def test_the_next_races_link_saves_an_interrupted_ride_to_the_account(club, open_tab):
    club.add_riders("Ada")
    tab = open_tab(club.serve("--time-scale", 5))
    tab.open(f"ride/?event={club.create_event(course='lake', start='+8')}&source=watts:170")
    tab.wait_for("Ride")
    time.sleep(2)
    tab.open(f"ride/?event={club.create_event(start='+3000')}&source=watts:170")
    [kept] = wait_until(lambda: list(club.data.glob("rides/*/*.fit")), "the account's ride")
    assert {record.power_w for record in read_ride(kept)} == {170}


def add_device(tab, device):
    tab.bluetooth.wanted = tab.bluetooth.add(device).name
    tab.wait_for("Pairing")
    tab.press("Enter")
    device.wait_for(lambda: device.linked)


@pytest.mark.parametrize("kind", ["ftms", "tacx", "wahoo"])
def test_each_kind_of_trainer_is_paired_and_takes_gears_and_fixed_power(club, open_tab, kind):
    club.add_riders("Ada")
    tab = open_tab(club.serve())
    tab.open("ride/")
    tab.wait_for("Start")
    tab.press("p")
    add_device(tab, trainer := SimulatedDevice(kind, 210, name="Mine"))
    tab.wait_for("Pairing: Mine, Live")
    if kind != "wahoo":
        tab.press("Enter")
        tab.wait_for("Device")
        tab.press("Enter")
        tab.wait_for("Device: It is calibrated.")
        tab.press("Escape")
    tab.press("Escape")
    tab.wait_for("Start")
    tab.press("Enter")
    tab.wait_for("Pen: .*")
    trainer.wait_for(lambda: trainer.mode == "slope")
    before = len(trainer.slopes)
    tab.press(*["ArrowUp"] * 6)
    trainer.wait_for(lambda: len(trainer.slopes) > before and trainer.slopes[-1].grade_pct > 1)
    tab.press("e")
    trainer.wait_for(lambda: trainer.holds_target(120))
    assert trainer.rudeness == 0


def test_pedals_and_a_strap_take_their_roles_and_are_remembered(programs, club, open_tab):
    club.add_riders("Ada")
    tab = open_tab(club.serve())
    tab.open("ride/")
    tab.wait_for("Start")
    tab.press("p")
    devices = [SimulatedDevice("pedals", 233, name="Pedals"),
               SimulatedDevice("strap", heart_rate_bpm=151, name="Пульс")]
    for device in devices:
        add_device(tab, device)
        tab.wait_for(f"Pairing: {device.name}, Live")
        tab.press("ArrowDown")
    tab.open("ride/")
    tab.wait_for("Start")
    tab.bluetooth.wanted = "Pedals"
    tab.press("Enter")
    tab.wait_for(r"Pen: \d.*")
    tab.bluetooth.wanted, taps = "Пульс", tab.taps
    wait_until(lambda: tab.taps > taps or tab.press("k"), "the strap to be picked")
    tab.wait_for("Ride")
    time.sleep(3)
    tab.hold("Escape", until="Results.*")
    last = garmin.decode(tab.download(programs.folder / "fit", "o"))["recordMesgs"][-1]
    assert (last["power"], last["heartRate"]) == (pytest.approx(233, abs=2), 151)


def test_files_are_dropped_or_picked_and_a_crashed_ride_is_offered_back(programs, club, open_tab):
    club.add_riders("Ada")
    tab = open_tab(club.serve("--time-scale", 5))
    tab.open("ride/?source=watts:190")
    tab.wait_for("Start")
    workout = write_steps(programs.folder / "Tuesday.zwo", (600, 0.8))
    for kind in "dragEnter", "drop":
        tab.send("Input.dispatchDragEvent", type=kind, x=99, y=99,
                 data={"items": [], "files": [str(workout)], "dragOperationsMask": 1})
    tab.wait_for("Workouts: Tuesday")

    route = write_hill(programs.folder / "Höhe 1.gpx")
    tab.listen("Page.fileChooserOpened", lambda event: tab.send(
        "DOM.setFileInputFiles", files=[str(route)], backendNodeId=event["backendNodeId"]))
    tab.send("Page.setInterceptFileChooserDialog", enabled=True)
    tab.press("o")
    tab.wait_for("Road: 1.2 km")
    tab.press("Enter")
    tab.wait_for("Training: One hill")
    tab.press("Enter")
    tab.wait_for("Ride")
    time.sleep(3)
    tab.chromium.post("Page.crash", tab.session)

    after = Tab(tab.chromium, club.url)
    after.open("ride/")
    after.wait_for("Interrupted ride")
    after.press("Enter")
    after.wait_for("Start")
    after.press("h", "Enter")
    watts = [record.power_w for record in read_ride(after.download(programs.folder / "fit", "o"))]
    assert len(watts) >= 15 and set(watts) == {190}


def test_a_restart_takes_a_rider_to_the_new_pen(club, open_tab):
    club.add_riders("Ada")
    tab = open_tab(club.serve("--time-scale", 10))
    event = club.create_event("--bots", 0, "--laps", 1000, start="+600")
    tab.open(f"ride/?event={event}&source=keyboard")
    tab.wait_for("Pen.*")
    club.run("event", "edit", event, "--start", "+2", "--laps", 999)
    tab.wait_for("Rid.*")
    again = club.json("event", "restart", event, "--minutes", 10)["id"]
    tab.wait_for("Pen.*")
    tab.wait_until(f"location.search.includes('event={again}')")
    assert [row["is"] for row in club.json("event", "riders", again)] == ["riding"]


def test_the_account_gives_the_body_and_a_stranger_is_sent_to_log_in(club, chromium):
    club.run("user", "add", "Ada", "--mass", 58, "--ftp", 260)
    club.serve("--time-scale", 20)
    event = club.create_event("--bots", 0, "--laps", 1, start="+10")
    tab = Tab(chromium, club.url)
    tab.open(f"ride/?event={event}&source=keyboard")
    tab.wait_until("document.querySelector('input[type=password]') !== null")
    tab.evaluate("""{const form = document.querySelector('input[type=password]').form;
        form.elements.name.value = 'Ada'; form.elements.password.value = 'correct horse battery';
        form.requestSubmit();}""")
    tab.wait_for("Results.*")
    assert result_of(club, event, "Ada")["avg_power_w"] == pytest.approx(200, abs=1)
    body = club.json("user", "export", "Ada")
    assert (body["mass_kg"], body["ftp_w"]) == (58, 260), "the browser's defaults do not win"


def test_plain_http_says_why_there_is_no_bluetooth_and_the_keyboard_rides(club, chromium):
    club.add_riders("李 Ada")
    tab = Tab(chromium, club.serve().replace("127.0.0.1", "club.test"))
    tab.log_in("李 Ada")
    tab.open(f"ride/?event={club.create_event(start='+60')}")
    tab.wait_for("Arriving: Browsers allow Bluetooth only on https addresses.*")
    tab.press("Enter")
    tab.wait_for("Pen: .*")
    tab.wait_until("performance.getEntriesByType('resource').some(it => it.name.includes('wqy'))")


@pytest.mark.parametrize("query, words", [("event=seven", "names no race"),
                                          ("source=watts:lots", "it needs a number")])
def test_a_broken_link_gets_a_sentence(club, chromium, query, words):
    club.add_riders("Ada")
    tab = Tab(chromium, club.serve())
    tab.log_in("Ada")
    tab.open(f"ride/?{query}")
    tab.wait_until(f"document.body?.innerText.includes({json.dumps(words)})")


def get(club, path):
    connection = http.client.HTTPConnection(urllib.parse.urlsplit(club.url).netloc)
    connection.request("GET", path)
    response = connection.getresponse()
    return response.status, response.headers, response.read()


def test_the_files_are_compressed_and_kept_for_ever_and_the_page_never(club):
    club.serve()
    status, headers, page = get(club, "/ride/")
    assert (status, headers["cache-control"]) == (200, "no-store")
    assert "unsafe-inline" not in headers["content-security-policy"]
    assert "'unsafe-eval'" not in headers["content-security-policy"]
    version = get(club, "/ride/version")[2].decode().strip()
    assert f"{version}/start.js".encode() in page
    status, headers, program = get(club, f"/ride/{version}/paceline.wasm")
    assert (headers["content-type"], headers["content-encoding"]) == ("application/wasm", "gzip")
    assert "immutable" in headers["cache-control"] and gzip.decompress(program)[:4] == b"\0asm"
    for path in "/ride/0123456789abcdef/paceline.wasm", "/ride/%2e%2e/paceline-server":
        assert get(club, path)[0] == 404
    assert get(club, "/ride")[1]["location"] == "ride/"


def test_an_open_tab_takes_an_upgraded_servers_client(programs, club, chromium):
    club.add_riders("Ada")
    tab = Tab(chromium, club.serve())
    tab.log_in("Ada")
    tab.open("ride/")
    tab.wait_for("Start")
    club.stop()
    upgraded = programs.folder / "upgraded"
    shutil.copytree(BUILD / "ride", upgraded / "ride")
    shutil.copy(BUILD / "paceline-server", upgraded)
    old = (upgraded / "ride/version").read_text().strip()
    (upgraded / "ride" / old).rename(upgraded / "ride/newer")
    for name in "version", "index.html":
        path = upgraded / "ride" / name
        path.write_text(path.read_text().replace(old, "newer"))
    programs.start(upgraded / "paceline-server", "serve", "--data", club.data, "--listen",
                   urllib.parse.urlsplit(club.url).netloc)
    tab.wait_until("document.querySelector('script')?.src.includes('/newer/')")
    tab.wait_for("Start")


def test_firefox_watches_a_race_without_logging_in(programs, club):
    club.serve()
    event = club.create_event("--bots", 5, "--minutes", 20, course="lake", start="+1")
    profile = programs.folder / "firefox"
    profile.mkdir()
    (profile / "user.js").write_text("".join(
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in {
            "network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5,
            "webgl.force-enabled": True, "browser.aboutwelcome.enabled": False,
            "termsofuse.bypassNotification": True, "browser.preonboarding.enabled": False,
            "datareporting.policy.dataSubmissionEnabled": False}.items()))
    desktop = Desktop()
    firefox = subprocess.Popen(
        ["firefox-esr", "--kiosk", "--profile", profile,
         club.url.replace("ws", "http", 1) + f"ride/?watch={event}"],
        env=programs.environment("home", {"DISPLAY": desktop.display, "LP_NUM_THREADS": "1"}),
        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        wait_until(lambda: desktop.xdotool("search", "--name", "^Watch: .* - Paceline"), "a rider")
        wait_until(lambda: shows_a_road(desktop.picture()), "the road")
    finally:
        firefox.terminate()
        firefox.wait()
        desktop.close()
