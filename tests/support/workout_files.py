"""Workouts for tests to ride."""
import pathlib
import struct
from typing import Optional

from ride_files import checksum


def zwo(steps: str, heading: str = "<name>Tuesday</name>") -> str:
    return f"<workout_file>\n{heading}\n<workout>\n{steps}\n</workout>\n</workout_file>\n"


def write_steps(path: pathlib.Path, *steps: tuple[int, Optional[float]]) -> pathlib.Path:
    """Each is seconds, and a share of FTP or None."""
    path.write_text(zwo("\n".join(
        f'<SteadyState Duration="{seconds}" Power="{share}" Cadence="90"/>' if share
        else f'<FreeRide Duration="{seconds}"/>' for seconds, share in steps)))
    return path


def fit_workout(*steps: tuple[int, int, int, int, int, int]) -> bytes:
    """Each is fields 1 to 6 of a workout_step."""
    def define(number: int, *fields: int) -> bytes:
        return struct.pack("<BBBHB", 0x40, 0, 0, number, len(fields) // 3) + bytes(fields)

    body = define(0, 0, 1, 0) + b"\0\5" + define(26, 4, 1, 0, 8, 8, 7) + b"\0\2Tuesday\0"
    body += define(27, 1, 1, 0, 2, 4, 0x86, 3, 1, 0, 4, 4, 0x86, 5, 4, 0x86, 6, 4, 0x86)
    body += b"".join(struct.pack("<BBIBIII", 0, *step) for step in steps)
    data = struct.pack("<BBHI4s", 12, 0x20, 2100, len(body), b".FIT") + body
    return data + struct.pack("<H", checksum(data))
