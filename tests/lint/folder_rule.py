"""Holds the code to the table of folders in docs/architecture.md, and to the rules below it."""
import graphlib
import pathlib
import re
import sys
from typing import Iterator

ROOT = pathlib.Path(__file__).resolve().parents[2]
TABLE = "docs/architecture.md"
ROW = re.compile(r"^\| `([a-z/]+)` \|[^|]*\|([^|]*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'#include [<"]([^>"]+)[>"]')
# Libraries that belong to a few folders, so that they stay replaceable.
CONFINED = {"sqlite3.h": {"server/store"}, "nats/nats.h": {"server/cluster"},
            "libwebsockets.h": {"server/net", "client/platform/native"}}
# Folders that others must not reach, not even by way of a header that they may include.
HIDDEN = {"server/store": {"server/store", "server/club", "server/cli"}}
# What is written in one file alone. Reading a result off the wire decides nothing.
WRITTEN_ONCE = {
    "a place is given": (re.compile(r"\bresults?(\[\w+\])?(\.|->)(position|place) *[-+]?=[^=]"),
                         "common/event/result.c"),
    "a result is worded": (re.compile(r"""["'`](DNF|DNS|DSQ|joined late|no trainer)["'`]"""),
                           "common/event/result_words.c"),
}


def allowed_folders(table: str) -> dict[str, set[str]]:
    """What each folder may include. A cycle raises graphlib.CycleError."""
    arrows = {folder: set(re.findall(r"`([a-z/]+)`", cell)) for folder, cell in ROW.findall(table)}
    common = {folder for folder in arrows if folder.startswith("common/")}
    allowed: dict[str, set[str]] = {}
    for folder in graphlib.TopologicalSorter(arrows).static_order():
        allowed[folder] = {folder}.union(*(allowed[other] for other in arrows[folder]))
    return {folder: reach if folder in common else reach | common
            for folder, reach in allowed.items()}


def breaches(root: pathlib.Path) -> Iterator[str]:
    allowed = allowed_folders((root / TABLE).read_text())
    for top in ("common", "proto", "server", "client"):
        for path in sorted((root / top).rglob("*.[ch]")):
            name, folder = path.relative_to(root), str(path.parent.relative_to(root))
            if folder not in allowed:
                yield f"{name}: {folder} is not in the table in {TABLE}"
                continue
            for number, line in enumerate(path.read_text().splitlines(), 1):
                header = match.group(1) if (match := INCLUDE.match(line)) else ""
                other = header.rpartition("/")[0]
                if (other in allowed and other not in allowed[folder] or ".." in header
                        or folder not in CONFINED.get(header, {folder})):
                    yield f"{name}:{number}: {folder} may not include {header}"


def headers_reached(root: pathlib.Path, path: pathlib.Path) -> set[str]:
    reached: set[str] = set()
    waiting = [path]
    while waiting:
        for header in set(INCLUDE.findall(waiting.pop().read_text())) - reached:
            if (root / header).is_file():
                reached.add(header)
                waiting.append(root / header)
    return reached


def leaks(root: pathlib.Path) -> Iterator[str]:
    for path in sorted((root / "server").rglob("*.[ch]")):
        name = path.relative_to(root)
        for header in sorted(headers_reached(root, path)):
            if str(name.parent) not in HIDDEN.get(header.rpartition("/")[0], {str(name.parent)}):
                yield f"{name}: {name.parent} may not reach {header}"


def repeats(root: pathlib.Path) -> Iterator[str]:
    for top in ("common", "proto", "server", "client"):
        for path in sorted([*(root / top).rglob("*.[ch]"), *(root / top).rglob("*.js")]):
            name = str(path.relative_to(root))
            for number, line in enumerate(path.read_text().splitlines(), 1):
                for what, (pattern, home) in WRITTEN_ONCE.items():
                    if name != home and pattern.search(line) and "/*" not in line:
                        yield f"{name}:{number}: {what} only in {home}"


if __name__ == "__main__":
    sys.exit("\n".join([*breaches(ROOT), *leaks(ROOT), *repeats(ROOT)]) or 0)
