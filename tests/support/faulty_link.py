"""A TCP proxy on loopback that fails as a home network does.

    with FaultyLink(club.url) as link:
        ride("--server", link.url)
        link.cut()       # or link.stall()
        link.mend()

It passes bytes on untouched, so TLS and pins work through it.
"""
import contextlib
import select
import socket
import threading
import urllib.parse


class FaultyLink:
    def __init__(self, server_url: str) -> None:
        parts = urllib.parse.urlsplit(server_url)
        self._server = (parts.hostname, parts.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = parts._replace(netloc=f"127.0.0.1:{self._listener.getsockname()[1]}").geturl()
        self.connections = 0  # that were let through
        self.refused = 0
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
            for end in select.select(ends, [], [], 0.05)[0]:
                with self._lock:
                    if end is self._listener:
                        self._accept()
                    elif end in self._peers:
                        self._forward(end)

    def _accept(self) -> None:
        client, _ = self._listener.accept()
        try:
            if self._down:
                raise ConnectionRefusedError
            server = socket.create_connection(self._server)
        except OSError:
            self.refused += 1
            client.close()
            return
        for end in client, server:
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._peers |= {client: server, server: client}
        self.connections += 1

    def _forward(self, end: socket.socket) -> None:
        with contextlib.suppress(OSError):
            if data := end.recv(65536):
                self._peers[end].sendall(data)
                return
        peer = self._peers.pop(end)
        del self._peers[peer]
        end.close()
        peer.close()
