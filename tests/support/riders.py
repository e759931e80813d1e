"""Riders without a window, each on a computer of their own."""
import json

from programs import PATIENCE_S, wait_until

STEADY = ["--headless", "--source", "watts:250"]


class Rider:
    """A client in the background, with its progress in a file."""

    def __init__(self, programs, name, *arguments):
        self.programs = programs
        self.log = programs.folder / f"{name}-{len(programs.started)}.log"
        with open(self.log, "w") as log:
            self.process = programs.start("paceline", *arguments, "--json", home=name, stderr=log)

    def wait_for(self, words):
        def said():
            running = self.process.poll() is None
            found = words in self.log.read_text()
            assert found or running, self.log.read_text()
            return found
        try:
            wait_until(said, words)
        except AssertionError as failure:
            raise AssertionError(f"{failure}, in: {self.log.read_text()}") from None

    def finish(self, expect=0):
        stdout, _ = self.process.communicate(timeout=PATIENCE_S)
        assert self.process.returncode == expect, self.log.read_text()
        return json.loads(stdout) if stdout else None


def race(programs, name, url, event, *source):
    return Rider(programs, name, "race", "--server", url, "--user", name, "--event", event,
                 *(source or STEADY))


def log_in(programs, **urls):
    """Beforehand, so that no password is being hashed while the countdown runs."""
    for name, url in urls.items():
        programs.run("paceline", "login", "--server", url, "--user", name, home=name)


def journal_size(programs, name):
    return sum(file.stat().st_size for file in (programs.folder / name).rglob("*.journal"))
