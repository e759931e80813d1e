"""A proxy for an unencrypted server that notes when each of a rider's inputs leaves the client."""
import socket
import struct

from faulty_link import FaultyLink
from wire_client import messages

SO_TIMESTAMPNS, BINARY_MESSAGE = 35, 0x82


class InputTap(FaultyLink):
    """`inputs` has (Unix time in seconds, watts). The kernel takes the time, so that a busy Python
    adds nothing."""

    def __init__(self, server_url: str) -> None:
        self.inputs: list[tuple[float, int]] = []
        self._streams: dict[socket.socket, bytes | None] = {}  # None until the upgrade
        self._request = messages()["wire.Request"]
        super().__init__(server_url)

    def _accept(self) -> None:
        super()._accept()
        client = list(self._peers)[-2]
        client.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
        self._streams[client] = None

    def _receive(self, end: socket.socket) -> bytes:
        data, stamps, _, _ = end.recvmsg(65536, 64)
        if self._streams.get(end) is not None:
            seconds, nanoseconds = struct.unpack("qq", stamps[0][2]) if stamps else (0, 0)
            self._streams[end] = self._take(self._streams[end] + data, seconds + nanoseconds / 1e9)
        elif end in self._streams and b"upgrade: websocket" in data.lower():
            self._streams[end] = b""
        return data

    def _take(self, stream: bytes, time_s: float) -> bytes:
        """Notes the inputs in whole frames, and returns the rest."""
        while len(stream) >= 6:
            size, start = stream[1] & 0x7F, 6
            if size == 126:
                size, start = int.from_bytes(stream[2:4], "big"), 8
            if len(stream) < start + size:
                break
            mask = stream[start - 4:start]
            payload = bytes(byte ^ mask[i % 4] for i, byte in enumerate(stream[start:start + size]))
            request = self._request.FromString(payload if stream[0] == BINARY_MESSAGE else b"")
            if request.HasField("input"):
                self.inputs.append((time_s, request.input.power_w))
            stream = stream[start + size:]
        return stream
