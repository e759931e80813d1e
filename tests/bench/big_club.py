"""A gun and a reconnect, while 40 visitors at once open a very large series' standings."""
import concurrent.futures
import http.client
import json
import multiprocessing
import pathlib
import sys
import tempfile
import time
import urllib.parse

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))

from crowd import resident_kb  # noqa: E402
from league import FIELD, MEMBERS, fill  # noqa: E402
from programs import PASSWORD, Club, Programs  # noqa: E402
from wire_client import WireClient  # noqa: E402

VISITORS, TRIES = 40, 5
GUN_TARGET_MS, RECONNECT_TARGET_MS = 50, 300
VISITORS_LEAD_S = 0.1  # so that the gun falls while the table is being worked out


def visit(url):
    link = http.client.HTTPConnection(urllib.parse.urlsplit(url).netloc)
    link.request("POST", "/api/get_standings", json.dumps({"name": "League"}),
                 {"Content-Type": "application/json"})
    response = link.getresponse()
    while response.read(1 << 20):
        continue
    return response.status


def crowd_in(url, at_s):
    """In a process of its own, so that it does not hold up the one that measures."""
    time.sleep(at_s - time.time())
    with concurrent.futures.ThreadPoolExecutor(VISITORS) as visitors:
        served = list(visitors.map(visit, [url] * VISITORS)).count(200)
    return served, time.time() - at_s


def try_once(club, others):
    """A ruling comes first, so that no table is ready."""
    winner = club.json("results", 1)["results"][0]["name"]
    club.run("ruling", "add", 1, winner, "--penalty", 3000, "--reason", "To move the table")
    rider = WireClient(club.url)
    token = rider.ask("log_in", name="Ana", password=PASSWORD).token
    event = club.create_event("--laps", 100, "--bots", 20, start="+3")
    gun_s = rider.ask("enter", id=event).event.start_unix_ms / 1000
    rider.power_w = 200
    crowd = others.apply_async(crowd_in, (club.url, gun_s - VISITORS_LEAD_S))
    rider.wait_until(lambda: rider.snapshot and rider.snapshot.tick > 0)
    late_s = time.time() - (rider.snapshot.tick - 1) / 60 - gun_s  # of the first tick
    rider.close()
    began_s = time.perf_counter()
    rider = WireClient(club.url)
    rider.ask("resume", token=token)
    rider.ask("enter", id=event)
    reconnect_s = time.perf_counter() - began_s
    rider.close()
    served, took_s = crowd.get()
    club.run("event", "cancel", event)
    return 1000 * late_s, 1000 * reconnect_s, VISITORS - served, took_s


def main():
    missed = False
    print(f"{MEMBERS} members, rounds of {FIELD}, {VISITORS} visitors at the whole standings"
          f" (worst of {TRIES})")
    print(f"rounds  gun late ms (<{GUN_TARGET_MS})  reconnect ms (<{RECONNECT_TARGET_MS})"
          "  refused  last served s  peak MB")
    with tempfile.TemporaryDirectory() as folder, multiprocessing.Pool(1) as others:
        programs = Programs(pathlib.Path(folder))
        try:
            for rounds in (52, 104):
                club = Club(programs, f"rounds-{rounds}")
                club.serve()
                fill(club, rounds)
                tries = [try_once(club, others) for _ in range(TRIES)]
                late_ms, reconnect_ms, refused, took_s = map(max, zip(*tries))
                print(f"{rounds:6} {late_ms:18.0f} {reconnect_ms:20.0f} {refused:8} {took_s:14.1f}"
                      f" {resident_kb(club.server, 'VmHWM') / 1000:8.0f}", flush=True)
                missed |= late_ms >= GUN_TARGET_MS or reconnect_ms >= RECONNECT_TARGET_MS
                missed |= refused > 0
                club.stop()
        finally:
            programs.stop_all()
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
