"""The machine lets the server down: its disk, its database and its clock."""
import contextlib
import os
import resource
import sqlite3
import subprocess

import pytest

from programs import ROOT, wait_until


def racing(club, connect, **options):
    club.add_riders("Ana")
    club.serve("--time-scale", 10, **options)
    ana = connect("Ana")
    event = club.create_event("--laps", 1, "--bots", 2, start="+1")
    ana.ask("enter", id=event)
    ana.power_w = 250
    ana.wait_until(lambda: ana.snapshot and ana.snapshot.tick > 0)
    return ana, event


def wait_for_warning(club, ana, words):
    ana.wait_until(lambda: words in club.log.read_text())


def assert_whole(club, ana, event):
    assert [row.status for row in ana.wait_for("results").results] == [1, 1, 1]
    wait_until(lambda: '"verified"' in club.programs.start(
        "paceline-server", "replay", "verify", event, "--json", "--data", club.data).stdout.read(),
        "a whole log")


@contextlib.contextmanager
def full_disk(club):
    """No file may grow past its first pages, which leaves room for the server's messages."""
    before = resource.prlimit(club.server.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(club.server.pid, resource.RLIMIT_FSIZE, (4000, before[1]))
    yield "File too large"
    resource.prlimit(club.server.pid, resource.RLIMIT_FSIZE, before)


@contextlib.contextmanager
def locked_database(club):
    with contextlib.closing(sqlite3.connect(club.data / "paceline.db", timeout=60)) as database:
        database.execute("BEGIN IMMEDIATE")
        yield "database is locked"


@pytest.mark.parametrize("fault", [full_disk,
                                   pytest.param(locked_database, marks=pytest.mark.slow)])
@pytest.mark.threads
def test_a_race_goes_on_while_nothing_can_be_stored_and_is_stored_afterwards(club, connect, fault):
    ana, event = racing(club, connect)
    with fault(club) as cause:
        back = connect()
        back.ask("resume", token=ana.session.token)
        back.ask("enter", id=event)
        back.power_w = 250
        wait_for_warning(club, back, "results are waiting to be stored")
        assert cause in club.log.read_text()
        assert cause in club.refusal("user", "add", "Ben")
        assert not [kind for kind, _ in back.news if kind == "outcome"]
    assert_whole(club, back, event)
    club.add_riders("Ben")


@pytest.mark.slow
def test_finishes_that_a_locked_database_never_got_come_back_from_the_log(club, connect):
    ana, event = racing(club, connect)
    with locked_database(club):
        ana.wait_until(lambda: ana.snapshot.phase == 3)
        wait_for_warning(club, ana, "results are waiting to be stored")
        club.stop()
    club.serve()
    club.wait_for_state(event, "finished")
    assert club.json("replay", "verify", event)["status"] == "verified"


@pytest.fixture
def small_disk(club):
    """The club's folder on a file system of its own. Gives a function that fills it."""
    club.data.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m,mode=700", "tmpfs", club.data],
                      capture_output=True).returncode:
        pytest.skip("only root may mount a file system")

    def fill():
        with contextlib.suppress(OSError):
            (club.data / "filler").write_bytes(bytes(5_000_000))
        return club.data / "filler"

    yield fill
    subprocess.run(["umount", "--lazy", club.data], check=True)


@pytest.mark.slow
def test_a_server_stopped_on_a_full_disk_takes_the_race_up_again_once_there_is_room(
        club, connect, small_disk):
    ana, event = racing(club, connect)
    ana.wait_until(lambda: ana.snapshot.tick > 600)
    filler = small_disk()
    wait_for_warning(club, ana, "results are waiting to be stored")
    assert "disk is full" in club.log.read_text()
    club.stop()
    small_disk()
    assert "disk is full" in club.refusal("serve", "--listen", "127.0.0.1:0")
    filler.unlink()
    club.serve("--time-scale", 10)
    club.wait_for_state(event, "finished")
    assert club.json("replay", "verify", event)["status"] == "verified"


def test_a_read_only_folder_is_named_and_left_as_it_was(club):
    club.add_riders("Ana")
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    for path in club.data, *club.data.iterdir():
        path.chmod(0o500)
    for command in ["serve", "--listen", "127.0.0.1:0"], ["user", "add", "Ben"]:
        sentence = club.refusal(*command, wrapper=unprivileged)
        assert str(club.data) in sentence and "Permission denied" in sentence
    for path in club.data, *club.data.iterdir():
        path.chmod(0o700)
    assert [user["name"] for user in club.json("user", "list")] == ["Ana"]


def test_a_damaged_database_is_refused_untouched_with_the_way_out(club):
    club.add_riders("Ana")
    path = club.data / "paceline.db"
    with contextlib.closing(sqlite3.connect(path)) as database:
        [(page,)] = database.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'results'")
    with open(path, "r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 100)
    before = path.read_bytes()
    sentence = club.refusal("serve", "--listen", "127.0.0.1:0")
    assert "is damaged" in sentence and "restore" in sentence
    assert path.read_bytes() == before


def test_a_jump_of_the_wall_clock_moves_no_race_and_abandons_none(programs, club, connect):
    shim, jump = programs.folder / "clock.so", programs.folder / "jump"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, ROOT / "tests/support/jumping_clock.c"],
                   check=True)
    later = club.create_event(start="+3600")
    ana, event = racing(club, connect, env={
        "LD_PRELOAD": str(shim), "PACELINE_CLOCK_JUMP": str(jump),
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"})
    jump.write_bytes(bytes(2 * 3600))
    wait_for_warning(club, ana, "the clock has jumped 2:00:00 forwards")
    jump.unlink()
    wait_for_warning(club, ana, "the clock has jumped 2:00:00 back")
    assert_whole(club, ana, event)
    assert club.json("results", later)["state"] == "scheduled"
