"""Many riders at once, from tests/bench/load.c, and what the system says of a process."""
import json
import os
import pathlib
import resource
import ssl
import subprocess
import urllib.parse
import urllib.request
from typing import Any, Sequence

from programs import BUILD, Programs


def allow_many_sockets() -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 16384), most))


class Crowd:
    """`words` are names, tokens or paths. Riders come from addresses numbered from `first`."""

    def __init__(self, programs: Programs, mode: str, url: str, words: Sequence[str],
                 event: int = 0, first: int = 0, at_once: int = 16,
                 wrapper: Sequence[str] = ()) -> None:
        parts = urllib.parse.urlsplit(url)
        listed = programs.folder / f"crowd-{len(programs.started)}.txt"
        listed.write_text("\n".join(words))
        self.tokens: list[str] = []
        self.process = programs.start(
            str(BUILD / "tests" / "bench" / "load"), mode, parts.scheme, parts.port, event, first,
            at_once, listed, stdin=subprocess.PIPE, stderr=None, wrapper=wrapper)

    def arrival(self) -> dict[str, int]:
        """Waits until all are in or refused. Call it once, and first."""
        while (line := self.process.stdout.readline()).startswith("token "):
            self.tokens.append(line.split()[1])
        return json.loads(line)

    def figures(self) -> dict[str, int]:
        """Since the last call."""
        self.process.stdin.write("\n")
        self.process.stdin.flush()
        return self.arrival()

    def __enter__(self) -> "Crowd":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()


def names(count: int) -> list[str]:
    return [f"Rider{number}" for number in range(count)]


def sign_up(programs: Programs, url: str, count: int) -> list[str]:
    with Crowd(programs, "sign-up", url, names(count)) as crowd:
        assert crowd.arrival()["refused"] == 0 and len(crowd.tokens) == count
        return crowd.tokens


def metrics(url: str) -> dict[str, float]:
    address = url.split("/?")[0].rstrip("/").replace("ws", "http", 1) + "/metrics"
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}),
        urllib.request.HTTPSHandler(context=ssl._create_unverified_context()))
    lines = opener.open(address).read().decode().splitlines()
    return {name.removeprefix("paceline_"): float(value)
            for name, value in (line.split() for line in lines if not line.startswith("#"))}


def processor_s(process: Any, thread: str = "") -> float:
    """Of all its threads, or of those with a name."""
    tasks = pathlib.Path(f"/proc/{process.pid}/task").iterdir()
    ticks = [sum(map(int, (task / "stat").read_text().rpartition(")")[2].split()[11:13]))
             for task in tasks if thread in ("", (task / "comm").read_text().strip())]
    return sum(ticks) / os.sysconf("SC_CLK_TCK")


def resident_kb(process: Any, field: str = "VmRSS") -> int:
    return int(pathlib.Path(f"/proc/{process.pid}/status").read_text().split(field)[1].split()[1])


def descriptors(process: Any) -> int:
    return len(os.listdir(f"/proc/{process.pid}/fd"))
