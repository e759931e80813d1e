"""Riders come, race, drop out and come back for MINUTES; memory and descriptors must stay flat."""
import pathlib
import statistics
import sys
import tempfile
import time

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))

from crowd import Crowd, allow_many_sockets, descriptors, resident_kb, sign_up  # noqa: E402
from programs import Club, Programs, wait_until  # noqa: E402

RIDERS, GROWTH_MAX_KB = 120, 2000


def race_once(programs: Programs, club: Club, tokens: list[str]) -> None:
    """A third stay, a third drop out and return, and a third leave for good."""
    event = club.create_event("--laps", 2, "--bots", 20, "--cutoff", 330, "--late", 600,
                              course="criterium")
    stayers, returners, leavers = (tokens[i::3] for i in range(3))
    with Crowd(programs, "race", club.url, stayers, event) as staying:
        with Crowd(programs, "race", club.url, returners + leavers, event, first=200) as others:
            assert staying.arrival()["refused"] + others.arrival()["refused"] == 0
            club.wait_for_state(event, "racing")
            time.sleep(4)
        time.sleep(2)
        with Crowd(programs, "race", club.url, returners, event, first=400) as back:
            assert back.arrival()["refused"] == 0
            club.wait_for_state(event, "finished")
    assert len(club.json("results", event)["results"]) == len(tokens) + 20


def soak(programs: Programs, minutes: float) -> bool:
    club = Club(programs)
    tokens = sign_up(programs, club.serve("--tls", "--registration", "open", "--time-scale", 10),
                     RIDERS)
    memory_kb, open_files, began = [], [], time.monotonic()
    while time.monotonic() - began < 60 * minutes or len(memory_kb) < 4:
        race_once(programs, club, tokens)
        time.sleep(1)
        wait_until(lambda: descriptors(club.server) < RIDERS / 3, "the sockets to close")
        memory_kb.append(resident_kb(club.server))
        open_files.append(descriptors(club.server))
        print(f"{(time.monotonic() - began) / 60:5.1f} min  {memory_kb[-1]} kB  "
              f"{open_files[-1]} descriptors", flush=True)
    club.stop()
    quarter = len(memory_kb) // 4  # the first is for caches to fill
    growth_kb, more_files = (statistics.median(values[-quarter:])
                             - statistics.median(values[quarter:2 * quarter])
                             for values in (memory_kb, open_files))
    print(f"{len(memory_kb)} races. From the second quarter to the last: {growth_kb:+.0f} kB, "
          f"{more_files:+.0f} descriptors")
    return growth_kb <= GROWTH_MAX_KB and more_files <= 0


if __name__ == "__main__":
    allow_many_sockets()
    with tempfile.TemporaryDirectory() as scratch:
        running = Programs(pathlib.Path(scratch))
        try:
            sys.exit(not soak(running, float(sys.argv[1])))
        finally:
            running.stop_all()
