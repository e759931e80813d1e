"""Time and memory to read routes, workouts and member lists, at one size and at ten times that,
and at their limits. Each program has 1 GB of addresses, and none may run out."""
import math
import os
import pathlib
import random
import sys
import tempfile

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))

from programs import Club, Programs  # noqa: E402
from workout_files import write_steps  # noqa: E402

POINTS, STEP_M = 5700, 46.5  # as a planner draws 265 km
LIST_MAX_BYTES, ROUTE_MAX_BYTES, WORKOUT_MAX_BYTES = 30 * 10**6, 100 * 10**6, 20 * 10**6
CAP = ["prlimit", f"--as={10**9}"]


def write_route(path, times):
    dice, heading, north_m, east_m = random.Random(1), 0.0, 0.0, 0.0
    with open(path, "w") as file:
        file.write("<gpx><trk><trkseg>\n")
        for point in range(POINTS * times):
            heading = 0.98 * heading + dice.gauss(0, 0.2)
            north_m += STEP_M * math.cos(heading)
            east_m += STEP_M * math.sin(heading)
            latitude = -12 + north_m / 111195
            file.write(f'<trkpt lat="{latitude:.6f}" lon="{10 + east_m / 111195:.6f}">'
                       f"<ele>{300 + 80 * math.sin(point / 70) + dice.gauss(0, 1):.1f}</ele>"
                       "</trkpt>\n")
        file.write("</trkseg></trk></gpx>\n")
    return path


def write_filled(path, size, start, piece, end=""):
    """`piece` is repeated until the file has about `size` bytes."""
    path.write_text(start + piece * ((size - len(start + end)) // len(piece)) + end)
    return path


def cost(programs, *command):
    """The least of three tries, in ms of processor time; MB; and how it ended."""
    tries = []
    for _ in range(3):
        with open(os.devnull, "w") as nowhere:
            process = programs.start(*command, stdout=nowhere, stderr=nowhere,
                                     wrapper=["/usr/bin/time", "-f", "%M", "-o", "peak", *CAP])
        _, status, usage = os.wait4(process.pid, 0)
        peak_kb = int((programs.folder / "peak").read_text().split()[-1])
        tries.append((1000 * (usage.ru_utime + usage.ru_stime), peak_kb / 1000))
    return *min(tries), {0: "read", 1: "refused"}.get(os.waitstatus_to_exitcode(status), "CRASHED")


def route_cases(path):
    yield "a built-in course", "velodrome"
    for times in 1, 10, 12:
        yield f"a route of {265 * times:,} km", write_route(path, times)
    start, end = '<gpx><trk><trkpt lat="50" lon="8"/>', '<trkpt lat="50.01" lon="8"/></trk></gpx>'
    yield "100 MB, 1,900,000 points", write_filled(
        path, ROUTE_MAX_BYTES, start, '<trkpt lat="50.000000000" lon="8.000000000"></trkpt>\n', end)
    yield "100 MB, too many points", write_filled(
        path, ROUTE_MAX_BYTES, start, '<trkpt lat="50" lon="8"/>', end)
    yield "100 MB in one tag", write_filled(path, ROUTE_MAX_BYTES, start + "<", "a", "/>" + end)
    os.truncate(path, ROUTE_MAX_BYTES + 1)
    yield "over 100 MB", path


def workout_cases(path):
    yield "a built-in workout", "tempo"
    for count in 8640, 86400:
        yield f"{count:,} steps", write_steps(path, *[(1, 0.7)] * count)
    start = "[COURSE HEADER]\nMINUTES WATTS\n[COURSE DATA]\n0 100\n1 100\n[COURSE TEXT]\n"
    yield "20 MB of stray lines", write_filled(path, WORKOUT_MAX_BYTES, start, "a\n")


def list_cases(path):
    path.write_text("Name,Weight\n" + "".join(f"Rider {n},70\n" for n in range(10000)))
    yield "10,000 known members", path  # the first try adds them
    shapes = {"members": ("Name\n", "a\n"), "empty rows": ("Name\n", ",,,,\r\n", "Ana"),
              "columns": ("Name", ",x", "\nAna"), "one cell": ('Name,Notes\nAna,"', "x", '"')}
    for label, shape in shapes.items():
        for size in LIST_MAX_BYTES // 10, LIST_MAX_BYTES:
            yield f"{size // 10**6} MB of {label}", write_filled(path, size, *shape)


def main():
    with tempfile.TemporaryDirectory() as name:
        programs = Programs(pathlib.Path(name))
        path = programs.folder / "file"
        club = Club(programs)
        club.serve()  # links need an address
        club.stop()
        kinds = [(route_cases, "paceline-server", "course", "inspect"),
                 (workout_cases, "paceline", "workout", "inspect"),
                 (list_cases, "paceline-server", "user", "import", "--data", club.data)]
        crashed = False
        print(f"{'Reading':26} {'ms':>6} {'MB':>6}")
        for cases, *command in kinds:
            for label, argument in cases(path):
                time_ms, memory_mb, outcome = cost(programs, *command, argument)
                print(f"{label:26} {time_ms:6.0f} {memory_mb:6.1f}  {outcome}", flush=True)
                crashed |= outcome == "CRASHED"
        return crashed


sys.exit(main())
