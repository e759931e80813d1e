"""A lost database, killed commands, and logs that are newer than the database."""
import contextlib
import fcntl
import itertools
import os
import shutil
import signal
import sqlite3
import subprocess

import pytest

from preload import preload
from programs import PATIENCE_S, Club, wait_until

SERVE = ["serve", "--listen", "127.0.0.1:0"]


def ride(club):
    """A race of bots, to its end."""
    event = club.create_event("--laps", 1, "--bots", 2, start="+0")
    club.wait_for_state(event, "finished")
    return event


def raced_club(programs, name, rider):
    club = Club(programs, name)
    club.add_riders(rider)
    club.serve("--time-scale", 100, "--tls")
    ride(club)
    club.stop()
    with open(club.data / "server.ini", "a") as settings:
        settings.write(f"# {rider}'s\n")
    return club


def files_of(folder):
    """All but the database."""
    paths = [folder / "tls.pem", folder / "server.ini", *folder.glob("races/*")]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def contents_of(programs, folder):
    users = programs.json("paceline-server", "user", "list", "--data", folder)
    return [user["name"] for user in users], files_of(folder)


def killed_at_each_step(programs, prepare, *command):
    """Yields after each kill, and ends when the command has run to its end."""
    deadly = preload(programs.folder, "sudden_death")
    for step in itertools.count(1):
        prepare()
        process = programs.start("paceline-server", *command,
                                 env={**deadly, "PACELINE_DIE_AT_STEP": str(step)})
        _, errors = process.communicate(timeout=PATIENCE_S)
        if process.returncode != -signal.SIGKILL:
            assert process.returncode == 0 and step > 5, errors
            return
        yield step


def write_empty_database(path):
    path.unlink()
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("VACUUM")


@pytest.mark.parametrize("lose", [lambda path: path.write_bytes(b""), os.unlink,
                                  write_empty_database, lambda path: os.truncate(path, 5000)],
                         ids=["0 bytes", "missing", "no tables", "cut short"])
def test_a_lost_database_starts_no_new_club_and_spoils_no_backup(programs, lose):
    club = raced_club(programs, "club", "Ana")
    backup = programs.folder / "backup"
    club.run("backup", backup)
    saved, files = backup.read_bytes(), files_of(club.data)
    lose(club.data / "paceline.db")
    for command in SERVE, ["user", "add", "Ben"], ["user", "list"], ["backup", backup]:
        assert "`paceline-server restore`" in club.refusal(*command)
    assert (backup.read_bytes(), files_of(club.data)) == (saved, files)
    club.run("restore", backup)
    assert contents_of(programs, club.data) == (["Ana"], files)


def test_a_club_that_has_never_raced_is_missed_too(club):
    club.add_riders("Ana")
    for path in club.data.glob("paceline.db*"):
        path.unlink()
    assert "has held a club" in club.refusal("user", "add", "Ben")


def test_a_lost_key_is_told_of(club):
    for is_lost in False, True:
        club.serve("--tls")
        club.stop()
        assert ("tls.pem is missing" in club.log.read_text()) == is_lost
        (club.data / "tls.pem").unlink()


def test_a_first_start_killed_at_any_step_can_be_made_again(programs, club):
    for _ in killed_at_each_step(programs, lambda: shutil.rmtree(club.data, ignore_errors=True),
                                 "user", "add", "Ana", "--data", club.data):
        club.serve()
        club.stop()
        assert not list(club.data.glob("founding"))


@pytest.mark.slow
def test_a_restore_killed_at_any_step_is_all_or_nothing(programs, club):
    old, new = raced_club(programs, "old", "Ana"), raced_club(programs, "new", "Ben")
    before, after = contents_of(programs, old.data), contents_of(programs, new.data)
    backup = programs.folder / "backup"
    new.run("backup", backup)

    def put_the_old_club_there():
        shutil.rmtree(club.data, ignore_errors=True)
        shutil.copytree(old.data, club.data)

    restored = []
    for _ in killed_at_each_step(programs, put_the_old_club_there,
                                 "restore", backup, "--data", club.data):
        contents = contents_of(programs, club.data)
        assert contents in (before, after)
        restored.append(contents == after)
        kept = [contents_of(programs, folder) for folder in club.data.glob("before-restore-*")]
        assert kept == [before] * restored[-1]
        assert not list(club.data.glob("restor*"))
    assert restored == sorted(restored) and restored.count(True) > 5 < restored.count(False)


def test_a_restore_killed_on_a_new_machine_starts_no_new_club(programs, club):
    source = raced_club(programs, "source", "Ana")
    whole, backup = contents_of(programs, source.data), programs.folder / "backup"
    source.run("backup", backup)
    refusals = 0
    for _ in killed_at_each_step(programs, lambda: shutil.rmtree(club.data, ignore_errors=True),
                                 "restore", backup, "--data", club.data):
        if not list(club.data.glob("*")):
            continue
        if (club.data / "restoring").exists():
            refusals += 1
            assert "run `paceline-server restore` again" in club.refusal(*SERVE)
            club.refusal("restore", source.log)
            assert "run `paceline-server restore` again" in club.refusal("user", "list")
            club.run("restore", backup)
        assert contents_of(programs, club.data) == whole
        assert not list(club.data.glob("restor*"))
    assert refusals > 5


def test_a_restore_that_cannot_move_the_old_club_leaves_it_whole(programs):
    club = raced_club(programs, "club", "Ana")
    club.run("backup", programs.folder / "backup")
    club.add_riders("Ben")
    before = contents_of(programs, club.data)
    (club.data / "races").chmod(0o500)  # moving a folder changes its entry for ".."
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert "cannot move" in club.refusal("restore", programs.folder / "backup",
                                         wrapper=unprivileged)
    (club.data / "races").chmod(0o700)
    assert not list(club.data.glob("*restor*")) and contents_of(programs, club.data) == before


def test_the_next_backup_clears_away_what_killed_ones_left(programs, club):
    club.add_riders("Ana")
    shelf = programs.folder / "backups"
    shelf.mkdir()
    club.run("backup", shelf / "monday")
    shutil.copy(shelf / "monday", shelf / "sunday.partial-77")  # as version 0.1 left them
    (shelf / "tuesday.partial-78").touch()
    (shelf / "film.partial-1").write_text("another program's")
    leftovers = 0
    for _ in killed_at_each_step(programs, lambda: None,
                                 "backup", shelf / "monday", "--data", club.data):
        leftovers += len(list(shelf.glob("paceline-backup.partial-*")))
        club.run("backup", shelf / "tuesday")
        assert sorted(os.listdir(shelf)) == ["film.partial-1", "monday", "tuesday"]
        programs.run("paceline-server", "restore", shelf / "monday", "--data", "elsewhere")
    assert leftovers > 0


def test_a_backup_waits_for_logs_that_are_being_rewritten_and_is_not_taken_for_a_leftover(programs):
    club = raced_club(programs, "club", "Ana")
    races = os.open(club.data / "races", os.O_RDONLY)
    fcntl.flock(races, fcntl.LOCK_EX)
    waiting = programs.start("paceline-server", "backup", "first", "--data", club.data)
    with pytest.raises(subprocess.TimeoutExpired):
        waiting.wait(0.5)
    other = Club(programs, "other")
    other.add_riders("Ben")
    other.run("backup", "second")
    os.close(races)
    programs.finish(waiting)


def test_a_damaged_database_does_not_replace_a_good_backup(programs, club):
    club.add_riders("Ana")
    backup = programs.folder / "backup"
    club.run("backup", backup)
    saved, path = backup.read_bytes(), club.data / "paceline.db"
    path.write_bytes(path.read_bytes().replace(b"ana", b"bob", 1))  # in a table or its index
    assert "damaged" in club.refusal("backup", backup)
    assert backup.read_bytes() == saved


def test_an_older_database_beside_newer_logs_overwrites_none(programs, club):
    planned = club.create_event("--laps", 1, "--bots", 2, start="+3600")
    older = (club.data / "paceline.db").read_bytes()

    def start_now(event):
        with contextlib.closing(sqlite3.connect(club.data / "paceline.db")) as database, database:
            database.execute("UPDATE events SET start_ms = unixepoch() * 1000 WHERE id = ?",
                             [event])
        club.wait_for_state(event, "finished")

    club.serve("--time-scale", 100)
    start_now(planned)
    unknown = ride(club)
    club.stop()
    logs = {path.name: path.read_bytes() for path in (club.data / "races").iterdir()}

    (club.data / "paceline.db").write_bytes(older)
    club.serve("--time-scale", 100)
    assert "older than the race logs" in club.log.read_text()
    assert ride(club) == unknown + 1
    start_now(planned)
    assert club.json("replay", "verify", planned)["status"] == "verified"
    club.run("backup", "backup")
    club.stop()
    club.run("restore", "backup")
    assert (club.data / f"races/{unknown}.log").read_bytes() == logs[f"{unknown}.log"]
    assert (club.data / f"races/{planned}.earlier-1.log").read_bytes() == logs[f"{planned}.log"]


def test_a_pen_that_is_opened_again_starts_its_log_afresh(club, connect):
    club.add_riders("Ana")
    event = club.create_event("--bots", 2, start="+600")
    sizes = []
    for _ in range(2):
        club.serve()
        connect("Ana").ask("enter", id=event)
        club.stop()
        assert os.listdir(club.data / "races") == [f"{event}.log"]
        sizes.append((club.data / "races" / f"{event}.log").stat().st_size)
    assert 0 < sizes[1] < 1.5 * sizes[0]


def test_racing_that_damage_hides_is_kept_when_the_race_goes_on(club):
    club.serve("--time-scale", 100)
    event = club.create_event("--laps", 1000, "--bots", 2, start="+0")
    path = club.data / "races" / f"{event}.log"
    club.wait_for_state(event, "racing")
    start = wait_until(lambda: path.exists() and path.stat().st_size, "a log")
    wait_until(lambda: path.stat().st_size > start + 3000, "some racing")
    club.stop()
    damaged = bytearray(path.read_bytes())
    damaged[-1000] ^= 1
    path.write_bytes(damaged)
    club.serve("--time-scale", 100)
    wait_until(lambda: "it is kept as" in club.log.read_text(), "a warning")
    assert (club.data / "races" / f"{event}.earlier-1.log").read_bytes() == damaged
