"""HTTP and WebSockets by hand, for clients that are many, slow or silent."""
import contextlib
import dataclasses
import http.client
import json
import select
import socket
import ssl
import struct
import urllib.parse
from typing import Any, Optional

from programs import PASSWORD, PATIENCE_S
from wire_client import messages

JSON, FILE = "application/json", "application/octet-stream"
UNCHECKED_TLS = ssl._create_unverified_context()


@dataclasses.dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body)

    def is_whole(self) -> bool:
        return len(self.body) == int(self.headers["Content-Length"])


class Link:
    """One connection. It reads only when told to, through a window as small as a phone's."""

    def __init__(self, url: str) -> None:
        parts = urllib.parse.urlsplit(url)
        self.socket = socket.socket()
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        self.socket.settimeout(PATIENCE_S)
        self.socket.connect((parts.hostname, parts.port))
        if parts.scheme == "wss":
            self.socket = UNCHECKED_TLS.wrap_socket(self.socket)
        self.file = self.socket.makefile("rb")

    def close(self) -> None:
        self.file.close()
        self.socket.close()

    def __enter__(self) -> "Link":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def request(self, path: str, body: Any = None, cookie: str = "", kind: str = JSON,
                announced: Optional[int] = None) -> "Link":
        data = json.dumps(body).encode() if isinstance(body, dict) else body or b""
        head = f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nCookie: {cookie}\r\n"
        if body is not None:
            head += f"Content-Type: {kind}\r\nContent-Length: {announced or len(data)}\r\n"
        self.socket.sendall(f"{head}\r\n".encode() + data)
        return self

    def head(self) -> Response:
        status = int(self.file.readline().split()[1])
        return Response(status, http.client.parse_headers(self.file), b"")

    def response(self, head: Optional[Response] = None) -> Response:
        response = head or self.head()
        with contextlib.suppress(ConnectionError):
            response.body = self.file.read(int(response.headers["Content-Length"]))
        return response

    def upgrade(self, token: str = "") -> "Link":
        self.socket.sendall(b"GET / HTTP/1.1\r\nHost: club\r\nUpgrade: websocket\r\n"
                            b"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                            b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n")
        assert self.head().status == 101
        if token:
            assert self.send(id=1, hello={"protocol_version": 1}).reply().HasField("welcome")
            assert self.send(id=2, resume={"token": token}).reply().HasField("session")
        return self

    def send_frame(self, data: bytes, opcode: int = 2, is_last: bool = True) -> "Link":
        size = (bytes([0x80 | len(data)]) if len(data) < 126
                else struct.pack(">BQ", 0xFF, len(data)))
        self.socket.sendall(bytes([is_last << 7 | opcode]) + size + bytes(4) + data)
        return self

    def send(self, **request: Any) -> "Link":
        return self.send_frame(messages()["wire.Request"](**request).SerializeToString())

    def reply(self) -> Any:
        """The next message, or None if the link ends first."""
        pieces = []
        with contextlib.suppress(ConnectionError, struct.error):
            while True:
                flags, size = struct.unpack("BB", self.file.read(2))
                if size >= 126:
                    size = int.from_bytes(self.file.read(2 if size == 126 else 8), "big")
                data = self.file.read(size)
                if flags & 0xF == 8 or len(data) < size:
                    break
                if flags & 0xF == 9:
                    with contextlib.suppress(ConnectionError):  # there may still be more to read
                        self.send_frame(data, opcode=10)
                    continue
                pieces.append(data)
                if flags & 0x80:
                    return messages()["wire.Reply"].FromString(b"".join(pieces))
        return None


def have_spoken(links: list[Link]) -> list[Link]:
    poll = select.poll()
    for one in links:
        poll.register(one.socket, select.POLLIN)
    ready = {descriptor for descriptor, _ in poll.poll(0)}
    return [one for one in links if one.socket.fileno() in ready]


def fetch(url: str, *request: Any, **options: Any) -> Response:
    with Link(url) as link:
        return link.request(*request, **options).response()


def log_in(url: str, name: str) -> str:
    """Gives the cookie."""
    response = fetch(url, "/api/log_in", {"name": name, "password": PASSWORD})
    return response.headers["Set-Cookie"].split(";")[0]
