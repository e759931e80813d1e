"""What each page asks of the real server, with one season of results and with ten."""
import contextlib
import pathlib
import random
import sqlite3
import statistics
import struct
import sys
import tempfile
import time

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))

from programs import Club, Programs  # noqa: E402
from web_client import log_in, send  # noqa: E402

RIDERS, RACES_A_SEASON, FIELD, ROUNDS = 500, 200, 40, 8
TRIES = 25  # of each page, which keeps within the server's limit on requests
DAY_MS = 86400 * 1000
RATIO_MAX = 1.5
FRAME = [("await_change", {}), ("get_club", {}), ("resume", {})]
PAGES = {
    "home": [("list_events", {}), ("get_rider", {"name": "Rider 7"}), ("list_rides", {"latest": 3}),
             ("get_standings", {"name": "Season 0", "rider": "Rider 7"})],
    "races": [("list_events", {})],
    "results": [("list_finished_events", {})],
    "a race": [("get_results", {"id": 1}), ("get_live", {"id": 1, "with_road": True})],
    "series": [("list_series", {})],
    "standings": [("get_standings", {"name": "Season 0", "leaders_only": True})],
    "a rider": [("get_rider", {"name": "Rider 7"})],
    "organise": [("list_courses", {}), ("list_series", {})],
    "members": [("list_users", {})],
    "invites": [("list_invites", {})],
    "log": [("list_acts", {})],
    "club": [("check_club", {}), ("list_backups", {})],
}


def fill(club, seasons):
    """The server makes the events; their results are written straight into the database."""
    members = club.programs.folder / "members.csv"
    members.write_text("Name\n" + "".join(f"Rider {n}\n" for n in range(1, RIDERS + 1)))
    club.run("user", "import", members)
    for season in range(seasons):
        club.run("series", "create", f"Season {season}")
        others = (RACES_A_SEASON - ROUNDS) // 2
        for weeks, *more in ((ROUNDS, "--series", f"Season {season}"), (others,), (others,)):
            club.create_event("--weeks", weeks, "--primes", *more, course="lake", start="+9000")
    club.run("user", "add", "Olga", "--role", "admin")
    dice, now_ms = random.Random(1), int(time.time() * 1000)
    with contextlib.closing(sqlite3.connect(club.data / "paceline.db")) as database, database:
        for event in range(1, seasons * RACES_A_SEASON + 1):
            start_ms = now_ms - event * 365 * DAY_MS // RACES_A_SEASON
            database.execute("UPDATE events SET state = 2, start_ms = ?, final_ms = 1 WHERE id = ?",
                             (start_ms, event))
            database.execute("INSERT INTO acts VALUES (NULL, ?, 1, NULL, NULL, 'ruled', '', NULL)",
                             (start_ms,))
            for place, rider in enumerate(dice.sample(range(1, RIDERS + 1), FIELD), 1):
                splits = struct.pack("<12I", *(1000 * line + place for line in range(1, 13)))
                database.execute("INSERT INTO entries VALUES (?, ?, 700, 0, NULL, 0)",
                                 (event, rider))
                database.execute(
                    "INSERT INTO results (event, rider, account, name, start_ms, status, position,"
                    " place, time_s, splits, rating) VALUES (?1, ?2, ?3, 'Rider ' || ?3, ?4, 1, ?2,"
                    " ?2, 1800 + ?2, ?5, 700)", (event, place, rider, start_ms, splits))


def time_page_ms(club, cookie, requests):
    began = time.perf_counter()
    for task, body in requests:
        assert send(club, f"/api/{task}", body, cookie).status == 200
    return 1000 * (time.perf_counter() - began)


def main():
    with tempfile.TemporaryDirectory() as folder:
        programs = Programs(pathlib.Path(folder))
        clubs, ratios = [Club(programs, "one"), Club(programs, "ten")], []
        try:
            for club, seasons in zip(clubs, (1, 10)):
                club.serve()
                fill(club, seasons)
            print(f"Pages, {RIDERS} riders, {RACES_A_SEASON} races of {FIELD} a season (median ms)")
            print(f"{'':10} {'1 season':>9} {'10 seasons':>11} {'ratio':>6}  at most {RATIO_MAX}")
            for page, requests in {"the frame": FRAME, **PAGES}.items():
                logins = [(club, log_in(club, "Olga")) for club in clubs]
                tries = [[time_page_ms(*login, requests) for login in logins] for _ in range(TRIES)]
                one, ten = map(statistics.median, zip(*tries))
                ratios.append(ten / one)
                print(f"{page:10} {one:9.2f} {ten:11.2f} {ten / one:6.2f}")
        finally:
            programs.stop_all()
    return max(ratios) > RATIO_MAX


sys.exit(main())
