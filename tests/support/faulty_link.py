"""A TCP proxy on loopback that fails as a home network does.

    with FaultyLink(club.url) as link:
        ride("--server", link.url)
        link.cut()       # or link.stall()
        link.mend()

It passes bytes on untouched, so TLS and pins work through it.
"""
import contextlib
import random
import select
import socket
import threading
import time
import urllib.parse


class FaultyLink:
    def __init__(self, server_url: str) -> None:
        parts = urllib.parse.urlsplit(server_url)
        self._server = (parts.hostname, parts.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = parts._replace(netloc=f"127.0.0.1:{self._listener.getsockname()[1]}").geturl()
        self.connections = 0  # that were let through
        self.refused = 0
        self.source = "127.0.0.1"  # where the server sees new connections come from
        self._lag_s = 0.0, 0.0, 0.0
        self._held_until_s = 0.0
        self._on_the_way: dict[socket.socket, list[tuple[float, bytes]]] = {}
        self._peers: dict[socket.socket, socket.socket] = {}
        self._stalled: list[socket.socket] = []
        self._down = self._stopping = False
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def __enter__(self) -> "FaultyLink":
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping = True
        self._thread.join()
        for end in [self._listener, *self._peers, *self._stalled]:
            end.close()

    def cut(self) -> None:
        """Closes every connection, and every new one until `mend`."""
        with self._lock:
            self._down = True
            for end in self._peers:
                with contextlib.suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

    def mend(self) -> None:
        self._down = False

    def lag(self, delay_s: float, jitter_s: float, stall_s: float) -> None:
        """Each way. Nothing passes for `stall_s` of every 4 s."""
        self._lag_s = delay_s, jitter_s, stall_s

    def hold(self, duration_s: float) -> None:
        """Nothing passes for this long, and then all that was held up does."""
        self._held_until_s = time.monotonic() + duration_s

    def stall(self) -> None:
        """Open connections go silent for good with neither end told, as when a router forgets
        them. New ones work."""
        with self._lock:
            self._stalled += self._peers
            self._peers = {}

    def _run(self) -> None:
        while not self._stopping:
            with self._lock:
                ends = [self._listener, *self._peers]
            is_slow = any(self._lag_s) or self._held_until_s
            for end in select.select(ends, [], [], 0.005 if is_slow else 0.05)[0]:
                with self._lock:
                    if end is self._listener:
                        self._accept()
                    elif end in self._peers:
                        self._forward(end)
            self._deliver()

    def _deliver(self) -> None:
        now_s = time.monotonic()
        if now_s < self._held_until_s:
            return
        for end, pieces in self._on_the_way.items():
            while pieces and pieces[0][0] <= now_s and now_s % 4 >= self._lag_s[2]:
                with contextlib.suppress(OSError):
                    end.sendall(pieces.pop(0)[1])

    def _accept(self) -> None:
        client, _ = self._listener.accept()
        try:
            if self._down:
                raise ConnectionRefusedError
            server = socket.create_connection(self._server, source_address=(self.source, 0))
        except OSError:
            self.refused += 1
            client.close()
            return
        for end in client, server:
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._peers |= {client: server, server: client}
        self.connections += 1

    def _receive(self, end: socket.socket) -> bytes:
        return end.recv(65536)

    def _forward(self, end: socket.socket) -> None:
        with contextlib.suppress(OSError):
            if data := self._receive(end):
                delay_s, jitter_s, _ = self._lag_s
                due_s = time.monotonic() + delay_s + random.uniform(-jitter_s, jitter_s)
                self._on_the_way.setdefault(self._peers[end], []).append((due_s, data))
                self._deliver()
                return
        peer = self._peers.pop(end)
        del self._peers[peer]
        end.close()
        peer.close()
