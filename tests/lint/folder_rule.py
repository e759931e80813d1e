"""Holds every #include to the table of folders in docs/architecture.md."""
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
CONFINED = {"sqlite3.h": {"server/store"}, "libwebsockets.h": {"server/net", "client/link"}}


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


if __name__ == "__main__":
    sys.exit("\n".join(breaches(ROOT)) or 0)
