"""Fixtures that run the real programs, each test in a home folder of its own."""
import os
import pathlib
import sys

import pytest

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))

from programs import ROOT, Club, Programs  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs in `make test-full` only")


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
def samples():
    """Other people's files, read in place."""
    folder = ROOT.parent / "shared" / "samples"
    if not os.path.isdir(folder):
        pytest.skip("the sample files are not here")
    return folder
