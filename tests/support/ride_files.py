"""Routes and recorded rides for tests to ride, and a reader for the rides that they leave."""
import math
import pathlib
import struct
from typing import NamedTuple, Optional

RECORD, TIMESTAMP, HEART_RATE, CADENCE, DISTANCE, POWER = 20, 253, 3, 4, 5, 7
METRES_PER_DEGREE = 111_195


class Record(NamedTuple):
    time_s: int
    distance_m: float
    power_w: int
    heart_rate_bpm: Optional[int]


def write_hill(path: pathlib.Path, length_m: int = 1200, height_m: float = 20) -> pathlib.Path:
    """A straight road over one smooth hill, whose steepest grade is pi * height / length."""
    points = "".join(
        f'<trkpt lat="{50 + along_m / METRES_PER_DEGREE:.7f}" lon="8">'
        f"<ele>{100 + height_m * math.sin(math.pi * along_m / length_m) ** 2:.2f}</ele></trkpt>\n"
        for along_m in range(0, length_m + 1, 10))
    path.write_text(f"<gpx><trk><name>One hill</name><trkseg>\n{points}</trkseg></trk></gpx>\n")
    return path


def write_circle(path: pathlib.Path, radius_m: float) -> pathlib.Path:
    """A flat loop on the equator."""
    size = radius_m / METRES_PER_DEGREE
    points = "".join(f'<trkpt lat="{size * math.sin(math.radians(turn)):.7f}" '
                     f'lon="{8 + size * math.cos(math.radians(turn)):.7f}"><ele>5</ele></trkpt>\n'
                     for turn in range(0, 361, 10))
    path.write_text(f"<gpx><trk><name>Circle</name><trkseg>\n{points}</trkseg></trk></gpx>\n")
    return path


def checksum(data: bytes) -> int:
    value = 0
    for byte in data:
        value ^= byte
        for _ in range(8):
            value = value >> 1 ^ (0xA001 if value & 1 else 0)
    return value


def write_ride(path: pathlib.Path, watts: list[int], heart_rate_bpm: int = 150) -> pathlib.Path:
    fields = [TIMESTAMP, 4, 0x86, POWER, 2, 0x84, CADENCE, 1, 2, HEART_RATE, 1, 2]
    body = struct.pack("<BBBHB", 0x40, 0, 0, RECORD, len(fields) // 3) + bytes(fields)
    for second, power_w in enumerate(watts):
        body += struct.pack("<BIHBB", 0, 1_100_000_000 + second, power_w, 90, heart_rate_bpm)
    data = struct.pack("<BBHI4s", 12, 0x20, 2100, len(body), b".FIT") + body
    path.write_bytes(data + struct.pack("<H", checksum(data)))
    return path


def read_ride(path: pathlib.Path | str) -> list[Record]:
    data = pathlib.Path(path).read_bytes()
    assert data[8:12] == b".FIT" and checksum(data) == 0
    layouts, records, at = {}, [], data[0]
    while at < len(data) - 2:
        header, at = data[at], at + 1
        if header & 0x40:
            number, count = struct.unpack_from("<HB", data, at + 2)
            fields = data[at + 5:at + 5 + 3 * count]
            layouts[header & 15] = number, list(zip(fields[::3], fields[1::3]))
            at += 5 + 3 * count
            continue
        number, layout = layouts[header & 15]
        values = {}
        for field, size in layout:
            if data[at:at + size] != b"\xff" * size:
                values[field] = int.from_bytes(data[at:at + size], "little")
            at += size
        if number == RECORD:
            records.append(Record(values[TIMESTAMP], values[DISTANCE] / 100, values.get(POWER, 0),
                                  values.get(HEART_RATE)))
    return records
