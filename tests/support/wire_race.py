"""A race of several wire clients, and its log."""
import pathlib
import struct
import time
import zlib
from typing import Any, Callable, Iterator

from programs import PATIENCE_S, Club
from wire_client import WireClient

MAGIC = b"PACELINE-RACE\n"
HEADER, INPUT, POSITIONS, OUTCOME = 1, 2, 3, 5


def start(club: Club, watts: dict[WireClient, int], *flags: Any, **options: Any) -> int:
    """All are in the pen, and pedalling, before the gun."""
    event = club.create_event(*flags, **{"start": "+1.5", **options})
    for rider, power_w in watts.items():
        rider.ask("enter", id=event)
        rider.news.clear()
        rider.power_w, rider.from_trainer = power_w, True
        rider.listen(0.001)
    return event


def ride_until(riders: Any, condition: Callable[[], Any]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        for rider in riders:
            rider.listen(0.01)


def heard(rider: WireClient, kind: str) -> list[Any]:
    return [news for news_kind, news in rider.news if news_kind == kind]


def finishers(rider: WireClient) -> list[str]:
    return [row.name for row in heard(rider, "outcome") if row.status == 1 and not row.bot]


def run(club: Club, watts: dict[WireClient, int], *flags: Any, **options: Any) -> int:
    event = start(club, watts, *flags, **options)
    ride_until(watts, lambda: all(heard(rider, "results") for rider in watts))
    return event


def read_log(path: pathlib.Path) -> Iterator[tuple[int, int, bytes]]:
    """Each record's kind, tick and body."""
    data, at = path.read_bytes(), len(MAGIC)
    while at + 13 <= len(data):
        kind, tick, size = struct.unpack_from("<BII", data, at)
        yield kind, tick, data[at + 9:at + 9 + size]
        at += 13 + size


def give_other_rules(path: pathlib.Path) -> None:
    """Another version's number, and denser air: its inputs no longer give its positions."""
    records = []
    for kind, tick, body in read_log(path):
        if kind == HEADER:
            body = body[:2] + struct.pack("<H", 1) + body[4:24] + struct.pack("<d", 1.5) + body[32:]
        record = struct.pack("<BII", kind, tick, len(body)) + body
        records.append(record + struct.pack("<I", zlib.crc32(record)))
    path.write_bytes(MAGIC + b"".join(records))
