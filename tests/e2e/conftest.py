"""Fixtures that run the real programs, each test in a home folder of its own."""
import csv
import os
import pathlib
import sys

import pytest

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))

from browser import Browser  # noqa: E402
from cluster import Cluster  # noqa: E402
from devtools import Chromium  # noqa: E402
from fake_ant_stick import KEY, FakeAntStick  # noqa: E402
from fake_bluez import FakeBluez  # noqa: E402
from fake_bus import PrivateBus  # noqa: E402
from programs import PASSWORD, ROOT, Club, Programs  # noqa: E402
from wire_client import WireClient  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs in `make test-full` only")
    config.addinivalue_line("markers", "threads: also runs under ThreadSanitizer")
    config.addinivalue_line("markers", "plain_build: slow, but cannot run under a sanitizer")
    config.addinivalue_line("markers", "outage: a cluster's faults, in real time; these run last")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """For `--dist loadgroup`. Tests that draw use both cores, so they take turns in one group,
    and the rest, which mostly wait, go on beside them."""
    for item in items:
        draws = {"desktop", "chromium", "open_browser"} & set(item.fixturenames)
        item.add_marker(pytest.mark.xdist_group("drawing" if draws else item.path.stem))


@pytest.fixture
def programs(tmp_path):
    running = Programs(tmp_path)
    yield running
    running.stop_all()


@pytest.fixture
def club(programs):
    """A data folder; `club.serve(...)` starts a server on it, which must later stop cleanly."""
    hosted = Club(programs)
    yield hosted
    hosted.stop()


@pytest.fixture
def connect(club):
    """`connect()` gives a WireClient on the club's server; `connect(name)` also logs in."""
    clients = []

    def open_one(name=None, **options):
        clients.append(WireClient(club.url, **options))
        if name:
            clients[-1].session = clients[-1].ask("log_in", name=name, password=PASSWORD)
        return clients[-1]

    yield open_one
    for client in clients:
        client.close()


@pytest.fixture
def cluster(club):
    """`cluster.start(...)` makes the club a hub with nodes. A failed test shows all their logs."""
    made = Cluster(club)
    yield made
    print(made.describe())
    try:
        made.stop()
    except Exception as failure:
        raise AssertionError(f"{failure}\n{made.describe()}") from None
    finally:
        made.close()


@pytest.fixture
def open_browser(programs):
    """Each has its own cookies. No page may have failed in any."""
    opened = []

    def open_one():
        opened.append(Browser(programs.folder / f"browser{len(opened)}"))
        return opened[-1]

    yield open_one
    errors = [error for one in opened for error in one.errors()]
    for one in opened:
        one.driver.quit()
    assert errors == []


@pytest.fixture
def browser(open_browser):
    return open_browser()


@pytest.fixture
def chromium(programs):
    opened = Chromium(programs.folder / "chromium")
    yield opened
    opened.close()


@pytest.fixture
def bus(programs):
    """The system bus, for every program that the test starts."""
    private = PrivateBus()
    programs.variables.update(private.environment)
    yield private
    private.close()


@pytest.fixture
def bluez(bus):
    with FakeBluez(bus) as fake:
        yield fake


@pytest.fixture
def stick(programs):
    programs.variables["PACELINE_ANT_KEY"] = KEY
    with FakeAntStick(programs.folder / "stick") as fake:
        yield fake


@pytest.fixture
def samples():
    """Other people's files, read in place."""
    folder = ROOT.parent / "shared" / "samples"
    if not os.path.isdir(folder):
        pytest.skip("the sample files are not here")
    return folder


@pytest.fixture
def sample_rows(samples):
    """Reads a table of the samples' measured figures, which is never empty."""
    def read(name):
        with open(samples / name, encoding="utf-8") as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        assert rows
        return rows
    return read
