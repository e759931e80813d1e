"""A small Paceline client, made from proto/paceline.proto and the manual alone."""
import asyncio
import contextlib
import dataclasses
import functools
import hashlib
import pathlib
import ssl
import subprocess
import tempfile
import urllib.parse
from typing import Any, Callable, Optional

import websockets
from google.protobuf import descriptor_pb2, json_format, message_factory

PROTO = pathlib.Path(__file__).resolve().parents[2] / "proto" / "paceline.proto"
PATIENCE_S = 120
FIELDS = ("distance_cm", "speed_cmps", "offset_cm", "effort_dwkg", "cadence_rpm", "flags")


@functools.cache
def messages() -> dict[str, Any]:
    """Message classes by name, such as "wire.Request"."""
    with tempfile.NamedTemporaryFile() as compiled:
        subprocess.run(["protoc", f"-I{PROTO.parent}", f"-o{compiled.name}", PROTO], check=True)
        return message_factory.GetMessages(
            descriptor_pb2.FileDescriptorSet.FromString(compiled.read()).file)


class Refused(Exception):
    """The server's Failure. `code` is its name without the prefix, such as "DENIED"."""

    def __init__(self, failure: Any) -> None:
        super().__init__(failure.message)
        codes = failure.DESCRIPTOR.fields_by_name["code"].enum_type.values_by_number
        self.code = codes[failure.code].name.removeprefix("FAILURE_")


@dataclasses.dataclass
class Rider:
    tick: int = 0
    distance_cm: int = 0
    speed_cmps: int = 0
    offset_cm: int = 0
    effort_dwkg: int = 0
    cadence_rpm: int = 0
    flags: int = 0


def apply_snapshot(riders: dict[int, Rider], tick: int, deltas: bytes) -> None:
    stream = iter(deltas)

    def varint() -> int:
        value = shift = 0
        for byte in stream:
            value |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return value
        raise ValueError("the snapshot is cut short")

    number = 0
    for mask in stream:
        number += 1 + (varint() if mask & 0x80 else 0)
        if mask & 0x40:
            riders[number] = Rider()
        rider = riders.setdefault(number, Rider())
        rider.distance_cm += int(rider.speed_cmps * (tick - rider.tick) / 60)
        rider.tick = tick
        for bit, field in enumerate(FIELDS):
            if mask >> bit & 1:
                zigzag = varint()
                setattr(rider, field, getattr(rider, field) + (zigzag >> 1 ^ -(zigzag & 1)))


class WireClient:
    """One connection. While it waits for anything, it keeps sending `power_w`, unless None."""

    def __init__(self, url: str, hello: bool = True, headers: Any = None,
                 host: Optional[str] = None, source: Optional[str] = None) -> None:
        """`host` is what the Host header says, and `source` our own address on loopback."""
        self.loop = asyncio.new_event_loop()
        self.socket = self.loop.run_until_complete(self._connect(url, headers, host, source))
        self.last_id = 0
        self.power_w: Optional[int] = None
        self.from_trainer = False
        self.input_hz = 20.0
        self.next_input_at = 0.0
        self.riders: dict[int, Rider] = {}
        self.snapshot: Any = None
        self.news: list[tuple[str, Any]] = []  # what the server said by itself, snapshots aside
        if hello:
            self.welcome = self.ask("hello", protocol_version=1, program="wire_client.py")
            self.input_hz = min(200, 8 * max(self.welcome.time_scale, 1))

    @staticmethod
    async def _connect(url: str, headers: Any, host: Optional[str], source: Optional[str]) -> Any:
        parts = urllib.parse.urlsplit(url)
        pin = urllib.parse.parse_qs(parts.query).get("pin")
        context = ssl.create_default_context() if url.startswith("wss:") else None
        if context and pin:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        socket = await websockets.connect(parts._replace(netloc=host or parts.netloc).geturl(),
                                          host=parts.hostname, port=parts.port,
                                          local_addr=source and (source, 0),
                                          ssl=context, max_size=None, max_queue=None,
                                          ping_interval=None, close_timeout=0.1,
                                          extra_headers=headers)
        if pin:
            certificate = socket.transport.get_extra_info("ssl_object").getpeercert(True)
            key = subprocess.run(["openssl", "x509", "-inform", "der", "-noout", "-pubkey"],
                                 input=certificate, capture_output=True, check=True).stdout
            der = ssl.PEM_cert_to_DER_cert(key.decode().replace("PUBLIC KEY", "CERTIFICATE"))
            if hashlib.sha256(der).hexdigest() != pin[0]:
                raise ssl.SSLError("the server's key does not match the pin")
        return socket

    def close(self) -> None:
        if not self.loop.is_closed():
            with contextlib.suppress(websockets.ConnectionClosed):
                self.loop.run_until_complete(self.socket.close())
            self.loop.run_until_complete(self.socket.wait_closed())
            self.loop.close()

    def send_raw(self, message: Any) -> None:
        self.loop.run_until_complete(self.socket.send(message))

    def send(self, task: str, /, **fields: Any) -> int:
        self.last_id += 1
        request = messages()["wire.Request"](id=0 if task == "input" else self.last_id)
        getattr(request, task).SetInParent()
        json_format.ParseDict(fields, getattr(request, task))
        self.send_raw(request.SerializeToString())
        return request.id

    async def _receive_within(self, duration_s: float) -> Optional[bytes]:
        try:
            return await asyncio.wait_for(self.socket.recv(), duration_s)
        except asyncio.TimeoutError:
            return None

    def _take_one(self) -> Any:
        """The next reply to a request, or None if something else came, or nothing."""
        if self.power_w is not None and self.loop.time() >= self.next_input_at:
            self.next_input_at = self.loop.time() + 1 / self.input_hz
            self.send("input", power_w=self.power_w, cadence_rpm=90,
                      from_trainer=self.from_trainer)
        data = self.loop.run_until_complete(self._receive_within(0.05))
        if data is None:
            return None
        reply = messages()["wire.Reply"].FromString(data)
        kind = reply.WhichOneof("body")
        if kind == "entry":
            self.riders, self.snapshot = {}, None
        if kind == "snapshot":
            self.snapshot = reply.snapshot
            apply_snapshot(self.riders, reply.snapshot.tick, reply.snapshot.riders)
        elif reply.id:
            return reply
        elif kind == "failure":
            raise Refused(reply.failure)
        elif kind == "joined":
            self.news += [("joined", rider) for rider in reply.joined.riders]
        elif kind == "outcomes":
            self.news += [("outcome", result) for result in reply.outcomes.results]
        else:
            self.news.append((kind, getattr(reply, kind)))
        return None

    def reply_to(self, request_id: int) -> Any:
        deadline = self.loop.time() + PATIENCE_S
        while not (reply := self._take_one()) or reply.id != request_id:
            assert self.loop.time() < deadline, "the server did not reply"
        if reply.HasField("failure"):
            raise Refused(reply.failure)
        return getattr(reply, reply.WhichOneof("body"))

    def ask(self, task: str, /, **fields: Any) -> Any:
        """The body of the reply. Fields are as in protobuf's JSON, so bytes are base64."""
        return self.reply_to(self.send(task, **fields))

    def refusal(self, task: str, /, **fields: Any) -> Refused:
        try:
            self.ask(task, **fields)
        except Refused as refused:
            return refused
        raise AssertionError(f"{task} was not refused")

    def listen(self, duration_s: float) -> None:
        until = self.loop.time() + duration_s
        while self.loop.time() < until:
            self._take_one()

    def wait_until(self, condition: Callable[[], Any]) -> Any:
        deadline = self.loop.time() + PATIENCE_S
        while not (value := condition()):
            assert self.loop.time() < deadline, "gave up waiting"
            self._take_one()
        return value

    def wait_for(self, kind: str) -> Any:
        """Takes the oldest message of this kind out of `news`, waiting for one if need be."""
        item = self.wait_until(lambda: next((item for item in self.news if item[0] == kind), None))
        self.news.remove(item)
        return item[1]
