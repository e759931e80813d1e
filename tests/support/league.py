"""A very large series, without riding it."""
import contextlib
import random
import sqlite3

from programs import Club

MEMBERS, FIELD = 5000, 400


def fill(club: Club, rounds: int) -> None:
    """The server makes the events; their results are written straight into the database."""
    members = club.programs.folder / "members.csv"
    members.write_text("Name\n" + "".join(f"Rider {n}\n" for n in range(1, MEMBERS + 1)))
    club.run("user", "import", members)
    club.run("series", "create", "League")
    club.create_event("--weeks", rounds, "--series", "League", course="lake", start="+9000")
    club.add_riders("Ana")
    dice = random.Random(1)
    with contextlib.closing(sqlite3.connect(club.data / "paceline.db")) as database, database:
        database.execute("UPDATE events SET state = 2, start_ms = id, final_ms = 1 << 50")
        database.executemany(
            "INSERT INTO results (event, rider, account, name, start_ms, status, position, place,"
            " time_s, rating) VALUES (?1, ?2, ?3, 'Rider ' || ?3, ?1, 1, ?2, ?2, 1800 + ?2, 700)",
            [(event, place, rider) for event in range(1, rounds + 1)
             for place, rider in enumerate(dice.sample(range(1, MEMBERS + 1), FIELD), 1)])
