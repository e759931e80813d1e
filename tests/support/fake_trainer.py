"""A smart trainer that speaks FTMS over Direct Connect on a loopback socket.

It shares no code with the client, and is as strict as real trainers are: it notifies only
subscribers, takes no command before control is granted, and forgets both when the link ends.

    with FakeTrainer(power_w=250) as trainer:
        ride("--source", trainer.source)
        assert max(slope.grade_pct for slope in trainer.slopes) > 3

Its public attributes may be changed while it runs. As a program it prints its port, and then one
JSON object for each slope that it is sent.
"""

import argparse
import contextlib
import json
import select
import signal
import socket
import struct
import sys
import threading
import time
import uuid
from typing import Callable, Literal, NamedTuple, Optional

FTMS, DEVICE_INFORMATION = 0x1826, 0x180A
FEATURE, BIKE_DATA, CONTROL_POINT, STATUS = 0x2ACC, 0x2AD2, 0x2AD9, 0x2ADA
LIST_SERVICES, LIST_CHARACTERISTICS, READ, WRITE, SUBSCRIBE, NOTIFICATION = range(1, 7)
UNKNOWN_TYPE, NO_SERVICE, NO_CHARACTERISTIC, NOT_POSSIBLE, WRITE_FAILED = 1, 3, 4, 5, 6
REQUEST_CONTROL, START, SIMULATE = 0x00, 0x07, 0x11
SUCCESS, UNSUPPORTED, BAD_PARAMETER, NOT_PERMITTED = 1, 2, 3, 5
HEADER = struct.Struct(">BBBBH")

Segments = Literal["whole", "split", "joined"]


class Slope(NamedTuple):
    grade_pct: float
    wind_mps: float
    crr: float
    cw_kg_per_m: float


def long_uuid(short: int) -> bytes:
    return uuid.UUID(f"0000{short:04x}-0000-1000-8000-00805f9b34fb").bytes


def frame(kind: int, payload: bytes = b"", sequence: int = 0, code: int = 0) -> bytes:
    return HEADER.pack(1, kind, sequence, code, len(payload)) + payload


class FakeTrainer:
    def __init__(self, power_w: int = 200, cadence_rpm: float = 90, heart_rate_bpm: int = 0, *,
                 port: int = 0, rate_hz: float = 10, segments: Segments = "whole",
                 refuse_control: bool = False, read_only: bool = False,
                 on_slope: Optional[Callable[[Slope], None]] = None) -> None:
        self.power_w = power_w
        self.cadence_rpm = cadence_rpm
        self.heart_rate_bpm = heart_rate_bpm
        self.rate_hz = rate_hz
        self.segments = segments  # "split" sends byte by byte; "joined" saves up until a packet
        self.refuse_control = refuse_control
        self.read_only = read_only  # a bike with no control point
        self.silent = False  # stays connected and answers, but measures nothing
        self.slopes: list[Slope] = []
        self.ops: list[int] = []  # of every command, granted or not
        self.connections = 0

        self._on_slope = on_slope
        self._lock = threading.RLock()
        self._link: Optional[socket.socket] = None
        self._drop()
        self._away_until = 0.0
        self._stopping = False
        self._listener = socket.create_server(("127.0.0.1", port))
        self.port: int = self._listener.getsockname()[1]
        self.source = f"dircon:127.0.0.1:{self.port}"
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def __enter__(self) -> "FakeTrainer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stopping = True
        self._thread.join()
        self._drop()
        self._listener.close()

    def wait_for(self, condition: Callable[[], object], timeout_s: float = 30) -> None:
        deadline = time.monotonic() + timeout_s
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"the trainer saw {self.connections} connections, "
                                   f"ops {self.ops[-8:]} and slopes {self.slopes[-3:]}")
            time.sleep(0.01)

    def drop_link(self, away_s: float = 0) -> None:
        """Hangs up, and hangs up on every new connection for `away_s`."""
        with self._lock:
            self._away_until = time.monotonic() + away_s
            self._drop()

    def revoke_control(self, announce: bool = True) -> None:
        """As when another app takes over."""
        with self._lock:
            self._in_control = False
            if announce:
                self.notify(STATUS, b"\xff")

    def send_rubbish(self, data: bytes = b"HTTP/1.1 400 Bad Request\r\n\r\n") -> None:
        """Puts bytes into the stream as they are."""
        with self._lock:
            self._outgoing += data

    def notify(self, characteristic: int, value: bytes) -> None:
        """Sends a well-framed packet with any content, if the client has subscribed."""
        with self._lock:
            if long_uuid(characteristic) in self._subscribed:
                self._outgoing += frame(NOTIFICATION, long_uuid(characteristic) + value)

    def _drop(self) -> None:
        if self._link:
            self._link.close()
        self._link = None
        self._incoming = self._outgoing = b""
        self._subscribed: set[bytes] = set()
        self._in_control = False

    def _run(self) -> None:
        next_packet = 0.0
        while not self._stopping:
            with self._lock:
                due = time.monotonic() >= next_packet
                if due:
                    next_packet = time.monotonic() + 1 / self.rate_hz
                try:
                    self._step(due)
                except OSError:
                    self._drop()
            time.sleep(0.005)

    def _step(self, packet_due: bool) -> None:
        if self._link and select.select([self._link], [], [], 0)[0]:
            self._receive(self._link)
        if select.select([self._listener], [], [], 0)[0]:
            self._accept()
        if packet_due and not self.silent:
            self.notify(BIKE_DATA, struct.pack("<HHHhB", 0x0244, 3000, round(self.cadence_rpm * 2),
                                               self.power_w, self.heart_rate_bpm))
        if self._link and (packet_due or self.segments != "joined"):
            data, self._outgoing = self._outgoing, b""
            if self.segments == "split":
                for byte in data:
                    self._link.sendall(bytes([byte]))
                    time.sleep(0.0002)
            elif data:
                self._link.sendall(data)

    def _accept(self) -> None:
        link, _ = self._listener.accept()
        if self._link or time.monotonic() < self._away_until:  # one app at a time
            link.close()
            return
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        link.settimeout(5)
        self._link = link
        self._outgoing = b""
        self.connections += 1

    def _receive(self, link: socket.socket) -> None:
        data = link.recv(4096)
        if not data:
            raise ConnectionResetError
        self._incoming += data
        while len(self._incoming) >= HEADER.size:
            version, kind, sequence, _, size = HEADER.unpack_from(self._incoming)
            if version != 1:
                raise ConnectionAbortedError
            end = HEADER.size + size
            if len(self._incoming) < end:
                return
            payload, self._incoming = self._incoming[HEADER.size:end], self._incoming[end:]
            code, reply = self._answer(kind, payload[:16], payload[16:])
            self._outgoing += frame(kind, reply, sequence, code)
            if kind == WRITE and code == 0:
                self._command(payload[16], payload[17:])

    def _answer(self, kind: int, subject: bytes, value: bytes) -> tuple[int, bytes]:
        properties = {long_uuid(FEATURE): 1, long_uuid(BIKE_DATA): 4}
        if not self.read_only:
            properties |= {long_uuid(CONTROL_POINT): 6, long_uuid(STATUS): 4}
        if kind == LIST_SERVICES:
            return 0, long_uuid(DEVICE_INFORMATION) + long_uuid(FTMS)
        if kind == LIST_CHARACTERISTICS:
            if subject != long_uuid(FTMS):
                return NO_SERVICE, b""
            return 0, subject + b"".join(name + bytes([bits]) for name, bits in properties.items())
        if kind not in (READ, WRITE, SUBSCRIBE):
            return UNKNOWN_TYPE, b""
        if subject not in properties:
            return NO_CHARACTERISTIC, b""
        if not properties[subject] & {READ: 1, WRITE: 2, SUBSCRIBE: 4}[kind]:
            return NOT_POSSIBLE, b""
        if kind == READ:  # cadence, pulse and power; slope simulation
            return 0, subject + struct.pack("<II", 1 << 1 | 1 << 10 | 1 << 14, 1 << 13)
        if kind == WRITE:
            return (0, subject) if value and subject in self._subscribed else (WRITE_FAILED, b"")
        if value == b"\x01":
            self._subscribed.add(subject)
        else:
            self._subscribed.discard(subject)
        return 0, subject + value

    def _command(self, op: int, parameters: bytes) -> None:
        self.ops.append(op)
        result = SUCCESS
        if op == REQUEST_CONTROL:
            self._in_control = not self.refuse_control
        if not self._in_control:
            result = NOT_PERMITTED
        elif op == START:
            self.notify(STATUS, b"\x04")
        elif op == SIMULATE and len(parameters) != 6:
            result = BAD_PARAMETER
        elif op == SIMULATE:
            wind, grade, crr, cw = struct.unpack("<hhBB", parameters)
            self.slopes.append(Slope(grade / 100, wind / 1000, crr / 10000, cw / 100))
            if self._on_slope:
                self._on_slope(self.slopes[-1])
            self.notify(STATUS, b"\x12" + parameters)
        elif op != REQUEST_CONTROL:
            result = UNSUPPORTED
        self.notify(CONTROL_POINT, bytes([0x80, op, result]))


def obey(trainer: FakeTrainer, line: str) -> None:
    match line.split():
        case ["watts", watts]:
            trainer.power_w = int(watts)
        case ["silent", "on" | "off" as switch]:
            trainer.silent = switch == "on"
        case ["refuse", "on" | "off" as switch]:
            trainer.refuse_control = switch == "on"
        case ["drop", away_s]:
            trainer.drop_link(float(away_s))
        case ["revoke", "loudly" | "quietly" as manner]:
            trainer.revoke_control(announce=manner == "loudly")
        case ["rubbish", data]:
            trainer.send_rubbish(bytes.fromhex(data))
        case ["notify", characteristic, value]:
            trainer.notify(int(characteristic, 16), bytes.fromhex(value))
        case _:
            sys.exit(f"unknown order: {line.strip()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--watts", type=int, default=200)
    parser.add_argument("--cadence", type=float, default=90)
    parser.add_argument("--pulse", type=int, default=0)
    parser.add_argument("--segments", choices=["whole", "split", "joined"], default="whole")
    parser.add_argument("--refuse-control", action="store_true")
    parser.add_argument("--read-only", action="store_true")
    parser.add_argument("--orders", action="store_true", help=(
        "obey standard input until it ends: watts N, silent on|off, refuse on|off, drop SECONDS, "
        "revoke loudly|quietly, rubbish HEX, notify UUID HEX"))
    options = parser.parse_args()

    with FakeTrainer(options.watts, options.cadence, options.pulse, port=options.port,
                     segments=options.segments, refuse_control=options.refuse_control,
                     read_only=options.read_only,
                     on_slope=lambda slope: print(json.dumps(slope._asdict()), flush=True)
                     ) as trainer, contextlib.suppress(KeyboardInterrupt):
        print(trainer.port, flush=True)
        if options.orders:
            for line in sys.stdin:
                obey(trainer, line)
        else:
            signal.pause()


if __name__ == "__main__":
    main()
