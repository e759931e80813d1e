"""What one core carries: the real server under tests/bench/load.c, beside its baselines.

Arguments choose parts, of: floor, colyseus, threads, disturbance, most. RUNS in the environment is
how many runs a median is of, and is usually 5. It exits with 1 on a missed target.
"""
import bisect
import contextlib
import json
import os
import pathlib
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from typing import Any, Callable, Iterator

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))

from crowd import (Crowd, allow_many_sockets, metrics, names, processor_s,  # noqa: E402
                   resident_kb, sign_up)
from programs import BUILD, Club, Programs  # noqa: E402

MEMBERS, MEASURED_S, WARM_UP_S = 4000, 15, 10
RUNS = int(os.environ.get("RUNS", 5))
CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, LOAD_CORE = (["taskset", "-c", str(core)] for core in (CORES[0], CORES[-1]))
# With no more than two, the riders have to share one with the server.
TWO_CORES = ["taskset", "-c", ",".join(map(str, CORES[:2]))]
PEER = ["@colyseus/core@0.16.24", "@colyseus/ws-transport@0.16.5", "@colyseus/schema@3.0.76"]
missed: list[str] = []


def judge(measure: str, value: float, most: float) -> None:
    print(f"  {measure:62} {value:9.2f}  at most {most:<6g} {'' if value <= most else 'MISSED'}",
          flush=True)
    missed.extend([measure] * (value > most))


def judge_median(measure: str, values: list[float], most: float) -> None:
    judge(f"{measure}, median of {len(values)}", statistics.median(values), most)


def members(programs: Programs) -> tuple[pathlib.Path, list[str]]:
    """A data folder with every rider registered. That takes minutes, so it is kept."""
    kept, migrations = BUILD / "bench-club", (BUILD / "generated" / "migrations.inc").read_text()
    noted = kept / "members.json"
    if not noted.exists() or json.loads(noted.read_text())["migrations"] != migrations:
        club = Club(programs, "members")
        tokens = sign_up(programs, club.serve("--registration", "open"), MEMBERS)
        club.stop()
        shutil.rmtree(kept, ignore_errors=True)
        shutil.move(club.data, kept)
        noted.write_text(json.dumps({"migrations": migrations, "tokens": tokens}))
    return kept, json.loads(noted.read_text())["tokens"]


@contextlib.contextmanager
def racing(programs: Programs, count: int, *flags: str, minutes: int = 60,
           cores: list[str] = SERVER_CORE) -> Iterator[tuple[Club, Crowd, int]]:
    """Also gives the server's resident kB before anybody came."""
    club = Club(programs, f"club-{len(programs.started)}")
    kept, tokens = members(programs)
    shutil.copytree(kept, club.data)
    club.serve(*flags, wrapper=cores)
    idle_kb = resident_kb(club.server)
    event = club.create_event("--late", 600, "--minutes", minutes, course="island",
                              start=f"+{3 + count // 80}")
    with Crowd(programs, "race", club.url, tokens[:count], event, at_once=64,
               wrapper=LOAD_CORE) as crowd:
        assert crowd.arrival()["refused"] == 0
        club.wait_for_state(event, "racing")
        time.sleep(WARM_UP_S)
        yield club, crowd, idle_kb
    club.stop()


def measure(server: Any, crowd: Crowd, count: int, url: str = "") -> dict[str, float]:
    def read() -> dict[str, float]:
        return {**(metrics(url) if url else {}), "time_s": time.monotonic(),
                "all_s": processor_s(server), "network_s": processor_s(server, "network")}

    before, _ = read(), crowd.figures()
    time.sleep(MEASURED_S)
    after, figures = read(), crowd.figures()
    used = {key: after[key] - before[key] for key in after}
    return {**used, **figures, "core_pct": 100 * used["all_s"] / used["time_s"],
            "hz": figures["messages"] / count / used["time_s"],
            "kbps": figures["bytes"] / count / used["time_s"] / 1000}


def lateness_p99_ms(run: dict[str, float]) -> float:
    """The bound of the bucket that it falls in."""
    return next(1000 * float(key.split('"')[1]) for key, within in run.items()
                if "_bucket" in key and within >= 0.99 * run["ticks_total"])


def measure_floor(programs: Programs, ours: dict[str, float], count: int,
                  *certificate: pathlib.Path) -> dict[str, float]:
    """With messages as large as ours were, and in plain text if it is given no certificate."""
    framing_bytes, scheme = (26, "wss") if certificate else (4, "ws")
    bare = programs.start(str(BUILD / "tests" / "bench" / "floor"),
                          round(ours["bytes"] / ours["messages"]) - framing_bytes, *certificate,
                          wrapper=SERVER_CORE)
    url = f"{scheme}://127.0.0.1:{int(bare.stdout.readline())}"
    with Crowd(programs, "bare", url, names(count), wrapper=LOAD_CORE) as crowd:
        crowd.arrival()
        floor = measure(bare, crowd, count)
    bare.kill()
    return floor


def finish_together(club: Club, crowd: Crowd) -> None:
    club.wait_for_state(1, "finished")
    time.sleep(WARM_UP_S)
    peak_mb = resident_kb(club.server, "VmHWM") / 1000
    print(f"  all finish at once, and memory peaks at {peak_mb:.0f} MB")
    judge("riders who are not sent the results", 1000 - crowd.figures()["finished"], 0)


def one_beside_the_floor(programs: Programs, finishes: bool) -> dict[str, float]:
    with racing(programs, 1000, "--tls", minutes=1) as (club, crowd, idle_kb):
        ours = measure(club.server, crowd, 1000, club.url)
        rider_kb = (resident_kb(club.server) - idle_kb) / 1000
        if finishes:
            finish_together(club, crowd)
    floor = measure_floor(programs, ours, 1000, club.data / "tls.pem")
    floor_us, network_us, all_us = (1e6 * run[key] / run["messages"] for run, key in (
        (floor, "all_s"), (ours, "network_s"), (ours, "all_s")))
    print(f"  a message: floor {floor_us:.1f} µs, network thread {network_us:.1f} µs, whole server "
          f"{all_us:.1f} µs; {ours['core_pct']:.0f}% of a core, {ours['kbps']:.1f} kB/s a rider",
          flush=True)
    return {**ours, "over_floor": network_us / floor_us, "idle_kb": idle_kb, "rider_kb": rider_kb}


def against_the_floor(programs: Programs) -> None:
    print("1,000 riders over TLS, beside a bare epoll and SSL_write loop")
    runs = [one_beside_the_floor(programs, number == RUNS - 1) for number in range(RUNS)]
    judge_median("network CPU a message, over the floor's",
                 [run["over_floor"] for run in runs], 1.2)
    ours = runs[-1]
    judge("tick lateness, p99, ms", lateness_p99_ms(ours), 2)
    judge("drift, ticks", abs(ours["ticks_total"] - 60 * ours["time_s"]), 2)
    judge(f"watts to their effect, p99 of {ours['timed']}, ms", ours["delay_p99_ms"], 100)
    judge("memory when idle, MB", ours["idle_kb"] / 1000, 20)
    judge("memory a rider, kB", ours["rider_kb"], 64)


def one_beside_colyseus(programs: Programs, folder: pathlib.Path) -> dict[str, float]:
    with racing(programs, 200) as (club, crowd, _):
        ours = measure(club.server, crowd, 200)
    room = programs.start(shutil.which("node") or "node",
                          pathlib.Path(__file__).resolve().with_name("colyseus_room.js"),
                          env={"NODE_PATH": str(folder / "node_modules"), "NODE_ENV": "production"},
                          wrapper=SERVER_CORE)
    host = f"127.0.0.1:{int(room.stdout.readline())}"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    seats = [json.load(opener.open(f"http://{host}/matchmake/joinOrCreate/race", b"{}"))
             for _ in range(200)]
    paths = [f"/{seat['room']['processId']}/{seat['room']['roomId']}?sessionId={seat['sessionId']}"
             for seat in seats]
    with Crowd(programs, "colyseus", f"ws://{host}", paths, wrapper=LOAD_CORE) as crowd:
        assert crowd.arrival()["dropped"] == 0
        time.sleep(WARM_UP_S)
        peer = measure(room, crowd, 200)
    room.kill()
    print("  " + "; ".join(f"{name}: {run['core_pct']:.1f}% of a core, {run['kbps']:.1f} kB/s a "
                           f"rider, {run['hz']:.1f} Hz"
                           for name, run in (("Paceline", ours), ("Colyseus", peer))), flush=True)
    floor_pct = measure_floor(programs, ours, 200)["core_pct"]
    print(f"    a bare loop with Paceline's traffic: {floor_pct:.1f}%, which is "
          f"{floor_pct / peer['core_pct']:.2f} of Colyseus's", flush=True)
    return {key: ours[key] / peer[key] for key in ("core_pct", "kbps")}


def against_colyseus(programs: Programs) -> None:
    print("200 riders in plain text, beside a Colyseus room")
    folder = BUILD / "colyseus"
    if not (folder / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder,
                        *PEER], check=True)
    runs = [one_beside_colyseus(programs, folder) for _ in range(RUNS)]
    judge_median("CPU, over Colyseus's", [run["core_pct"] for run in runs], 0.4)
    judge_median("bytes, over Colyseus's", [run["kbps"] for run in runs], 0.25)


def rider_cost_us(programs: Programs, threads: int) -> float:
    """The whole server's CPU for a second of one rider, at the full rate of snapshots."""
    with racing(programs, 1000, "--tls", "--network-threads", str(threads),
                cores=TWO_CORES) as (club, crowd, _):
        run = measure(club.server, crowd, 1000)
    return 1e6 * run["all_s"] / run["messages"] * 20


def on_two_threads(programs: Programs) -> None:
    print("1,000 riders over TLS, with the server on two cores")
    ratios = []
    for _ in range(RUNS):
        one_us, two_us = rider_cost_us(programs, 1), rider_cost_us(programs, 2)
        print(f"  a rider's second: {one_us:.0f} µs with one network thread, {two_us:.0f} µs with "
              "two", flush=True)
        ratios.append(two_us / one_us)
    judge_median("CPU a rider with two network threads, over one", ratios, 1.1)


def under_disturbance(programs: Programs) -> None:
    print("100 riders over TLS, and the longest that any waits for a snapshot")
    with racing(programs, 100, "--tls") as (club, crowd, _):
        calm = measure(club.server, crowd, 100)
        judge("download a rider, kB/s", calm["kbps"], 8)
        judge("undisturbed, ms", calm["worst_gap_ms"], 150)
        with Crowd(programs, "log-in", club.url, names(500), first=1000, at_once=500,
                   wrapper=LOAD_CORE) as rush:
            began = time.monotonic()
            rush.arrival()
            judge(f"500 logins at once ({len(rush.tokens)} in within {time.monotonic() - began:.0f}"
                  " s), ms", crowd.figures()["worst_gap_ms"], 150)
        time.sleep(1)
        judge("memory after they have left, MB", resident_kb(club.server) / 1000, 20 + 100 * 0.064)
        with Crowd(programs, "guess", club.url, names(200), first=2000, wrapper=LOAD_CORE) as flood:
            flood.arrival()
            time.sleep(MEASURED_S)
            judge(f"a flood of {flood.figures()['refused']} wrong passwords, ms",
                  crowd.figures()["worst_gap_ms"], 150)
        with contextlib.ExitStack() as held:
            port = urllib.parse.urlsplit(club.url).port
            for _ in range(200):
                held.enter_context(socket.create_connection(("127.0.0.1", port))).send(b"\x16\3")
            deaf = held.enter_context(Crowd(programs, "race", club.url,
                                            members(programs)[1][100:150], 1, first=3000))
            deaf.arrival()
            deaf.process.send_signal(signal.SIGSTOP)
            time.sleep(MEASURED_S)
            judge("200 trickled handshakes and 50 riders who stop reading, ms",
                  crowd.figures()["worst_gap_ms"], 150)
            deaf.process.kill()


def is_too_many(programs: Programs, count: int) -> bool:
    with racing(programs, count, "--tls") as (club, crowd, idle_kb):
        run = measure(club.server, crowd, count, club.url)
        rider_kb = (resident_kb(club.server) - idle_kb) / count
    print(f"  {count} riders: {run['core_pct']:.0f}% of the core, {run['hz']:.1f} Hz, "
          f"{run['late_ticks_total']:.0f} ticks missed, lateness p99 {lateness_p99_ms(run):g} "
          f"ms, effect p99 {run['delay_p99_ms']} ms, {run['kbps']:.1f} kB/s and {rider_kb:.0f} "
          "kB a rider", flush=True)
    return bool(run["late_ticks_total"] or run["dropped"] or run["hz"] < 19.8
                or run["delay_p99_ms"] > 100)


def the_most(programs: Programs) -> None:
    print("One race over TLS, with the server on one core, and watts taking effect within 100 ms")
    counts = range(500, MEMBERS + 1, 250)
    held = bisect.bisect_left(counts, True, key=lambda count: is_too_many(programs, count))
    most = counts[held - 1] if held else 0
    judge(f"riders short of 3,000 (it holds {most})", max(3000 - most, 0), 0)


def run_parts(parts: dict[str, Callable[[Programs], None]], usage: str) -> None:
    """Those that the command line names, or all."""
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(usage)
    allow_many_sockets()
    with tempfile.TemporaryDirectory() as scratch:
        running = Programs(pathlib.Path(scratch))
        try:
            for part in sys.argv[1:] or parts:
                parts[part](running)
        finally:
            running.stop_all()
    sys.exit(bool(missed))


PARTS = {"floor": against_the_floor, "colyseus": against_colyseus, "threads": on_two_threads,
         "disturbance": under_disturbance, "most": the_most}

if __name__ == "__main__":
    run_parts(PARTS, __doc__)
