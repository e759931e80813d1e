"""Runs paceline and paceline-server as their users do."""
import json
import os
import pathlib
import select
import subprocess
import time
from typing import Any, Callable, Optional, Sequence, TypeVar

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("PACELINE_BUILD", ROOT / "build"))
PASSWORD = "correct horse battery"
PATIENCE_S = 120  # only ever reached when something is wrong

T = TypeVar("T")
Environment = Optional[dict[str, Optional[str]]]


def is_sanitized() -> bool:
    """A sanitizer reserves terabytes of addresses, so its programs cannot run under a cap."""
    program = (BUILD / "paceline-server").read_bytes()
    return b"__asan_init" in program or b"__tsan_init" in program


def wait_until(condition: Callable[[], T], what: str) -> T:
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return value


class Programs:
    """`home` names the user's home folder, so that two riders can have a computer each."""

    def __init__(self, folder: pathlib.Path) -> None:
        self.folder = folder
        self.started: list[subprocess.Popen] = []
        # No test may reach this machine's own Bluetooth.
        self.variables = {"DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={folder}/no-bus",
                          "PACELINE_ANT_KEY": None}

    def environment(self, home: str, changes: Environment) -> dict[str, str]:
        """A value of None in `changes` removes the variable."""
        (self.folder / home).mkdir(exist_ok=True)
        kept = {name: value for name, value in os.environ.items()
                if not name.startswith("XDG_") and not name.endswith("DISPLAY")}
        merged = {**kept, "HOME": str(self.folder / home), "PACELINE_PASSWORD": PASSWORD,
                  **self.variables, **(changes or {})}
        return {name: value for name, value in merged.items() if value is not None}

    def start(self, program: str, *arguments: Any, home: str = "home", env: Environment = None,
              wrapper: Sequence[str] = (), **options: Any) -> subprocess.Popen:
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE,
                   "stderr": subprocess.PIPE, "cwd": self.folder, "text": True, **options}
        process = subprocess.Popen([*wrapper, BUILD / program, *map(str, arguments)],
                                   env=self.environment(home, env), **options)
        self.started.append(process)
        return process

    @staticmethod
    def finish(process: subprocess.Popen, expect: int = 0) -> subprocess.CompletedProcess:
        stdout, stderr = process.communicate(timeout=PATIENCE_S)
        assert process.returncode == expect, f"exit {process.returncode}: {stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def run(self, program: str, *arguments: Any, expect: int = 0,
            **options: Any) -> subprocess.CompletedProcess:
        return self.finish(self.start(program, *arguments, **options), expect)

    def json(self, program: str, *arguments: Any, **options: Any) -> Any:
        return json.loads(self.run(program, *arguments, "--json", **options).stdout)

    def refusal(self, program: str, *arguments: Any, expect: int = 1, **options: Any) -> str:
        """The one sentence that a refused command gives."""
        done = self.run(program, *arguments, expect=expect, **options)
        errors = [line for line in done.stderr.splitlines() if line.startswith("error: ")]
        assert len(errors) == 1 and done.stdout == "", done
        return errors[0]

    def stop_all(self) -> None:
        for process in self.started:
            if process.returncode is None:
                process.kill()
                process.wait()


class Club:
    """One data folder, and the server that may be running on it."""

    def __init__(self, programs: Programs, name: str = "club") -> None:
        self.programs = programs
        self.data = programs.folder / name
        self.log = programs.folder / f"{name}.log"
        self.server: Optional[subprocess.Popen] = None
        self.url = ""

    def serve(self, *flags: Any, listen: str = "127.0.0.1:0", **options: Any) -> str:
        with open(self.log, "a") as log:
            self.server = self.programs.start("paceline-server", "serve", "--data", self.data,
                                              "--listen", listen, *flags, stderr=log, **options)
        assert select.select([self.server.stdout], [], [], PATIENCE_S)[0], "the server is silent"
        line = self.server.stdout.readline()
        assert line.startswith("listening on "), self.log.read_text()
        self.url = line.split()[-1]
        return self.url

    def stop(self) -> None:
        server, self.server = self.server, None
        if server:
            server.terminate()
            assert server.wait(PATIENCE_S) == 0, self.log.read_text()

    def crash(self) -> None:
        server, self.server = self.server, None
        server.kill()
        server.wait()

    def run(self, *arguments: Any, **options: Any) -> subprocess.CompletedProcess:
        return self.programs.run("paceline-server", *arguments, "--data", self.data, **options)

    def json(self, *arguments: Any, **options: Any) -> Any:
        return self.programs.json("paceline-server", *arguments, "--data", self.data, **options)

    def refusal(self, *arguments: Any, **options: Any) -> str:
        return self.programs.refusal("paceline-server", *arguments, "--data", self.data, **options)

    def add_riders(self, *names: str) -> None:
        for name in names:
            self.run("user", "add", name)

    def create_event(self, *flags: Any, course: Any = "velodrome", start: str = "+3") -> int:
        return self.json("event", "create", "--name", "Club night", "--course", course,
                         "--start", start, *flags)["id"]

    def wait_for_state(self, event: int, state: str) -> None:
        wait_until(lambda: self.json("results", event)["state"] == state, f"a {state} event")
