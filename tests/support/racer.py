"""A rider on a thread, who keeps to a race as the real client does, and remembers what they saw."""
import collections
import contextlib
import itertools
import select
import socket
import threading
import time
from typing import Any, NamedTuple, Optional, Sequence

from wire_client import Refused, apply_snapshot, messages

PEN, RACING, PAUSED, OVER = range(4)
EVENT_FINISHED = 2
SILENCE_S, ANSWER_WITHIN_S, ASK_AGAIN_S, REDIAL_S, INPUT_GAP_S = 3, 10, 1, 0.2, 0.1
BINARY, CLOSE, PING, PONG = 2, 8, 9, 10
UPGRADE = (b"GET / HTTP/1.1\r\nHost: club\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
           b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n")


class Sight(NamedTuple):
    time_s: float  # monotonic
    tick: int
    phase: int
    distance_m: float


class Pipe:
    """A WebSocket on loopback that never waits for the rest of a message."""

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=SILENCE_S)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._bytes, self._message = bytearray(), b""

    def upgrade(self) -> None:
        self.socket.sendall(UPGRADE)
        while b"\r\n\r\n" not in self._bytes:
            self._read()
        head, _, self._bytes = self._bytes.partition(b"\r\n\r\n")
        if b" 101 " not in head:
            raise ConnectionError(head.splitlines()[0].decode())

    def _read(self) -> None:
        if not (data := self.socket.recv(1 << 20)):
            raise ConnectionError("closed by the server")
        self._bytes += data

    def send(self, data: bytes, opcode: int = BINARY) -> None:
        assert len(data) < 126
        self.socket.sendall(bytes([0x80 | opcode, 0x80 | len(data), 0, 0, 0, 0]) + data)

    def _take_frame(self) -> Optional[tuple[int, bytes]]:
        if len(self._bytes) < 2:
            return None
        flags, size = self._bytes[:2]
        start = {126: 4, 127: 10}.get(size, 2)
        end = start + (int.from_bytes(self._bytes[2:start], "big") if start > 2 else size)
        if len(self._bytes) < end:
            return None
        data = bytes(self._bytes[start:end])
        del self._bytes[:end]
        return flags, data

    def receive(self, within_s: float) -> Optional[bytes]:
        while frame := self._take_frame():
            flags, data = frame
            if flags & 0xF == CLOSE:
                raise ConnectionError("hung up on")
            if flags & 0xF == PING:
                self.send(data, PONG)
            elif flags & 0xF != PONG:
                self._message += data
                if flags & 0x80:
                    message, self._message = self._message, b""
                    return message
        if select.select([self.socket], [], [], within_s)[0]:
            self._read()
        return None


class Racer:
    """Rides one event until it has the results. After any loss it dials the next of `ports`."""

    def __init__(self, name: str, token: str, event: int, ports: Sequence[int],
                 power_w: int) -> None:
        self.name, self.event, self.power_w = name, event, power_w
        self.port = 0  # through which it last entered
        self.entries_s: list[float] = []
        self.sights: list[Sight] = []
        self.announced: list[Any] = []  # every outcome, as often as it was told
        self.repeats: list[str] = []  # whose outcome came twice after one entry
        self.results: Any = None
        self.refusal: Optional[Exception] = None  # for which it gave up
        self.diary: collections.deque[str] = collections.deque(maxlen=14)
        self._token, self._ports = token, itertools.cycle(ports)
        self._is_stopping = self._is_leaving_port = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._is_stopping = True
        self._thread.join()

    def change_port(self) -> None:
        self._is_leaving_port = True

    def sights_since(self, time_s: float) -> list[Sight]:
        return [sight for sight in self.sights[:] if sight.time_s >= time_s]

    def tick_at(self, time_s: float) -> int:
        return max(sight.tick for sight in self.sights[:] if sight.time_s <= time_s)

    def has_heard_of(self, name: str) -> bool:
        return any(row.name == name for row in self.announced[:])

    def describe(self) -> str:
        return "\n".join([f"{self.name} in event {self.event}: {self.sights[-1:]}", *self.diary])

    def _note(self, words: str) -> None:
        self.diary.append(f"  {time.strftime('%T')} {time.monotonic():.1f} {words}")

    def _run(self) -> None:
        while not (self._is_stopping or self.results or self.refusal):
            port = next(self._ports)
            try:
                self._pipe = Pipe(port)
                with contextlib.closing(self._pipe.socket):
                    self._ride(port)
            except (OSError, Refused) as loss:
                self._note(f"port {port}: {loss!r}")
                if isinstance(loss, Refused) and loss.code not in ("BUSY", "IO"):
                    self.refusal = loss
                time.sleep(0 if self._is_stopping else REDIAL_S)

    def _ride(self, port: int) -> None:
        self._is_seated = self._is_leaving_port = False
        self._last_id, self._sent_s = 0, 0.0
        self._pipe.upgrade()
        self._ask("hello", protocol_version=1)
        self._ask("resume", token=self._token)
        try:
            self._ask_until_not_busy("enter", id=self.event)
        except Refused as refused:
            if refused.code != "CONFLICT":
                raise
            self._note(f"too late: {refused}")
            self._fetch_results()
            return
        self.port = port
        self.entries_s.append(time.monotonic())
        self._note(f"entered through port {port}")
        while not self.results:
            self._step()
            if time.monotonic() - self._heard_s > SILENCE_S:
                raise TimeoutError("no snapshots")

    def _fetch_results(self) -> None:
        while not self.results:
            self._ask_until_not_busy("get_results", id=self.event)
            self._linger(0 if self.results else ASK_AGAIN_S)

    def _linger(self, duration_s: float) -> None:
        until_s = time.monotonic() + duration_s
        while time.monotonic() < until_s:
            self._step()

    def _ask_until_not_busy(self, task: str, **fields: Any) -> None:
        while (refused := self._try(task, **fields)) and refused.code in ("BUSY", "IO"):
            self._note(f"{task}: {refused}")
            self._linger(ASK_AGAIN_S)
        if refused:
            raise refused

    def _ask(self, task: str, **fields: Any) -> None:
        if refused := self._try(task, **fields):
            raise refused

    def _try(self, task: str, **fields: Any) -> Optional[Refused]:
        self._last_id += 1
        self._send(id=self._last_id, **{task: fields})
        deadline_s = time.monotonic() + ANSWER_WITHIN_S
        while not (reply := self._step()) or reply.id != self._last_id:
            if time.monotonic() > deadline_s:
                raise TimeoutError(f"no answer to {task}")
        return Refused(reply.failure) if reply.HasField("failure") else None

    def _send(self, **request: Any) -> None:
        self._pipe.send(messages()["wire.Request"](**request).SerializeToString())

    def _step(self) -> Any:
        if self._is_stopping or self._is_leaving_port:
            raise ConnectionAbortedError("left")
        if self._is_seated and time.monotonic() - self._sent_s >= INPUT_GAP_S:
            self._sent_s = time.monotonic()
            self._send(input={"power_w": self.power_w, "cadence_rpm": 90, "from_trainer": True})
        if (data := self._pipe.receive(INPUT_GAP_S / 2)) is None:
            return None
        reply = messages()["wire.Reply"].FromString(data)
        kind = reply.WhichOneof("body")
        if kind == "failure" and not reply.id:
            raise Refused(reply.failure)
        if kind == "entry":
            self._take_entry(reply.entry)
        elif kind == "snapshot":
            self._take_snapshot(reply.snapshot)
        elif kind == "outcomes":
            self._take_outcomes(reply.outcomes.results)
        elif kind == "results" and reply.results.event.state >= EVENT_FINISHED:
            self._note("has the results")
            self.announced += reply.results.results
            self.results = reply.results
        return reply

    def _take_entry(self, entry: Any) -> None:
        self._is_seated, self._number, self._heard_s = True, entry.you, time.monotonic()
        self._field: dict[int, Any] = {}
        self._told: set[int] = set()
        self._take_outcomes(entry.outcomes)

    def _take_outcomes(self, rows: Any) -> None:
        self.repeats += [row.name for row in rows if row.rider in self._told]
        self._told |= {row.rider for row in rows}
        self.announced += rows

    def _take_snapshot(self, snapshot: Any) -> None:
        self._heard_s = time.monotonic()
        apply_snapshot(self._field, snapshot.tick, snapshot.riders)
        if not self.sights or self.sights[-1].phase != snapshot.phase:
            self._note(f"phase {snapshot.phase} at tick {snapshot.tick}")
        own = self._field.get(self._number)
        self.sights.append(Sight(self._heard_s, snapshot.tick, snapshot.phase,
                                 own.distance_cm / 100 if own else 0))
