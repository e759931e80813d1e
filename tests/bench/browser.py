"""The browser client against its targets, in Chromium with software rendering.

HOUR_SCALE is how much faster than real time the hour's race runs.
"""
import gzip
import os
import pathlib
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))

from devtools import Chromium  # noqa: E402
from fake_web_bluetooth import FakeWebBluetooth  # noqa: E402
from input_tap import InputTap  # noqa: E402
from programs import BUILD, Club, Programs, wait_until  # noqa: E402
from simulated_device import BIKE_DATA, SimulatedDevice  # noqa: E402
from tab import Tab  # noqa: E402

PACKETS, HOUR_S, FLAT_MB = 400, 3600, 8
HOUR_SCALE = float(os.environ.get("HOUR_SCALE", 12))
missed = []


def report(name, value, target):
    if value > target:
        missed.append(name)
    print(f"{name:58}{value:9.2f}{target:8}{'  MISSED' * (value > target)}", flush=True)


def logged_in(chromium, url):
    tab = Tab(chromium, url)
    tab.log_in("Ada")
    return tab


def downloads(programs, chromium):
    club = Club(programs, "downloads")
    club.add_riders("Ada")
    tab = logged_in(chromium, club.serve())
    sizes = []
    tab.listen("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    tab.send("Network.enable")
    for visit, target_kb in ("first", 2000), ("second", 50):
        sizes.clear()
        tab.open("ride/")
        tab.wait_for("Start")
        time.sleep(1)
        report(f"download until the first frame, {visit} visit, kB", sum(sizes) / 1000, target_kb)
        tab.leave()
    club.stop()


def frame_work(programs, chromium):
    """The measuring program stands in for the client, in a copy of what the server serves."""
    folder = programs.folder / "frame_work"
    shutil.copytree(BUILD / "ride", folder / "ride")
    shutil.copy(BUILD / "paceline-server", folder)
    served = folder / "ride" / (folder / "ride/version").read_text().strip()
    for name in "paceline.js", "paceline.wasm":
        measuring = (BUILD / "web/bench" / name).read_bytes()
        (served / f"{name}.gz").write_bytes(gzip.compress(measuring))
    native = subprocess.run([BUILD / "tests/bench/frame_work"], check=True, text=True,
                            stdout=subprocess.PIPE).stdout.splitlines()
    server = programs.start(folder / "paceline-server", "serve", "--data", folder / "club",
                            "--listen", "127.0.0.1:0")
    tab, lines = Tab(chromium, server.stdout.readline().split()[-1]), []
    tab.listen("Runtime.consoleAPICalled", lambda event: lines.append(event["args"][0]["value"]))
    tab.open("ride/?watch=1")
    wait_until(lambda: tab.errors or len(lines) >= len(native), "the page's figures")
    assert not tab.errors, tab.errors
    for (course, native_ms), (_, web_ms) in zip(map(str.split, native), map(str.split, lines)):
        report(f"our CPU a frame, {course}: {float(web_ms):.2f} ms over {float(native_ms):.2f} ms",
               float(web_ms) / float(native_ms), 2.5)
    server.terminate()


def join(tab, event, trainer):
    """From the race's page."""
    bluetooth = FakeWebBluetooth(tab)
    bluetooth.wanted = bluetooth.add(trainer).name
    tab.open(f"#race/{event}")
    tab.follow("a[href*='ride/?event']")
    tab.wait_for("Arriving: Your trainer")
    tab.tap(tab.width / 4, tab.height * 0.23)
    tab.wait_for("Pen: .*")
    return bluetooth


def delay_p99_ms(bluetooth, trainer, tap, first_w):
    """From before the DevTools command that makes the notification, so its way is counted too."""
    dice, sent = random.Random(first_w), {}
    for power_w in range(first_w, first_w + PACKETS):
        time.sleep(dice.uniform(0.075, 0.175))
        sent[power_w] = time.time()
        bluetooth.notify(trainer, BIKE_DATA, b"\x41\x00" + power_w.to_bytes(2, "little"))
    time.sleep(1)
    left = {power_w: time_s for time_s, power_w in reversed(tap.inputs)}
    delays_ms = [1000 * (left.get(power_w, float("inf")) - at_s) for power_w, at_s in sent.items()]
    return statistics.quantiles(delays_ms, n=100, method="inclusive")[98]


def taps_and_delays(programs, chromium):
    club, trainer = Club(programs, "delays"), SimulatedDevice(power_w=100)
    club.add_riders("Ada")
    with InputTap(club.serve()) as tap:
        tab = logged_in(chromium, tap.url)
        event = club.create_event("--bots", 99, "--minutes", 10, course="lake", start="+20")
        bluetooth = join(tab, event, trainer)
        wait_until(lambda: tap.inputs and tap.inputs[-1][1] == 100, "watts")
        report("taps from the race's page to watts in the pen", tab.taps, 4)
        tab.wait_for("Ride")
        trainer.silent = True
        report("notification to socket, p99, shown, ms",
               delay_p99_ms(bluetooth, trainer, tap, 101), 20)
        tab.hide()
        report("notification to socket, p99, hidden, ms",
               delay_p99_ms(bluetooth, trainer, tap, 101 + PACKETS), 20)
        bluetooth.close()
    club.stop()


def page_mb(chromium):
    """What the page's process, the busiest of its kind, has written to."""
    processes = chromium.send("SystemInfo.getProcessInfo")["processInfo"]
    page = max((it for it in processes if it["type"] == "renderer"), key=lambda it: it["cpuTime"])
    status = dict(line.split(":", 1) for line in open(f"/proc/{page['id']}/status"))
    return sum(int(status[key].split()[0]) for key in ("RssAnon", "RssShmem")) / 1024


def memory(programs, chromium):
    club = Club(programs, "memory")
    club.add_riders("Ada")
    tab = logged_in(chromium, club.serve("--time-scale", HOUR_SCALE))
    event = club.create_event("--bots", 99, "--minutes", 90, course="island", start="+20")
    bluetooth = join(tab, event, SimulatedDevice(power_w=250))
    tab.wait_for("Ride")
    sizes_mb = []
    for _ in range(12):
        time.sleep(HOUR_S / 12 / HOUR_SCALE)
        tab.send("HeapProfiler.collectGarbage")
        sizes_mb.append(page_mb(chromium))
    assert tab.title().startswith("Ride"), tab.title()
    report(f"memory after an hour's race at {HOUR_SCALE:g} times real time, MB", sizes_mb[-1], 256)
    report("its growth from the second quarter to the last, MB",
           statistics.median(sizes_mb[9:]) - statistics.median(sizes_mb[3:6]), FLAT_MB)
    bluetooth.close()


def main():
    print(f"\n{'in a browser':58}{'':9}{'at most':>8}")
    for part in downloads, frame_work, taps_and_delays, memory:
        if sys.argv[1:] and part.__name__ not in sys.argv[1:]:
            continue
        with tempfile.TemporaryDirectory() as folder:
            programs = Programs(pathlib.Path(folder))
            chromium = Chromium(programs.folder / "chromium")
            try:
                part(programs, chromium)
            finally:
                chromium.close()
                programs.stop_all()
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
