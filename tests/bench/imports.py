"""Time and memory to read routes and workouts, at one size and at ten times that."""
import math
import os
import pathlib
import random
import sys
import tempfile

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))

from programs import Programs  # noqa: E402
from workout_files import write_steps  # noqa: E402

POINTS, STEP_M = 5700, 46.5  # as a planner draws 265 km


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


def cost(programs, *command):
    """The least of five tries, in ms of processor time; and MB."""
    tries = []
    for _ in range(5):
        with open(os.devnull, "w") as nowhere:
            process = programs.start(*command, stdout=nowhere, stderr=nowhere,
                                     wrapper=["/usr/bin/time", "-f", "%M", "-o", "peak"])
        _, status, usage = os.wait4(process.pid, 0)
        peak_kb = int((programs.folder / "peak").read_text().split()[-1])
        tries.append((1000 * (usage.ru_utime + usage.ru_stime), peak_kb / 1000))
    return *min(tries), "refused" if status else "read"


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        programs = Programs(folder)
        route = "paceline-server", "course", "inspect"
        workout = "paceline", "workout", "inspect"
        with open(folder / "huge.gpx", "w") as huge:
            huge.truncate(101 * 10**6)
        cases = [("a built-in course", *route, "velodrome"),
                 ("a route of 265 km", *route, write_route(folder / "1.gpx", 1)),
                 ("a route of 2,650 km", *route, write_route(folder / "10.gpx", 10)),
                 ("a route of 3,180 km", *route, write_route(folder / "12.gpx", 12)),
                 ("a file of 101 MB", *route, folder / "huge.gpx"),
                 ("a built-in workout", *workout, "tempo"),
                 ("8,640 steps", *workout, write_steps(folder / "1.zwo", *[(1, 0.7)] * 8640)),
                 ("86,400 steps", *workout, write_steps(folder / "10.zwo", *[(1, 0.7)] * 86400))]
        print(f"{'Reading':20} {'ms':>6} {'MB':>6}")
        for label, *command in cases:
            print("{:20} {:6.0f} {:6.1f}  {}".format(label, *cost(programs, *command)))


main()
