"""Three real NATS servers on loopback, with deploy/nats.conf's TLS, credentials and permissions."""
import json
import pathlib
import secrets
import shutil
import signal
import socket
import ssl
import subprocess
import urllib.request
from typing import Any, Optional, Sequence

from programs import PATIENCE_S, ROOT, wait_until

NAMES = "north", "south", "west"
STREAM = "PACELINE"
NATS_SERVER = shutil.which("nats-server") or "/usr/sbin/nats-server"


class Service:
    """A process with a port and a log, which may be killed and started again."""

    def __init__(self, folder: pathlib.Path, name: str) -> None:
        self.name, self.log = name, folder / f"{name}.log"
        self.log.touch()
        self.process: Optional[subprocess.Popen] = None
        self._holders: list[socket.socket] = []
        self.port = self._reserve_port()
        self._log_start = 0

    def _reserve_port(self) -> int:
        """While a socket is bound to it, the system gives the port to nobody else, yet a server may
        listen on it. So one that was killed always gets its address back."""
        holder = socket.socket()
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        self._holders.append(holder)
        return holder.getsockname()[1]

    def _spawn(self, log: Any) -> subprocess.Popen:
        raise NotImplementedError

    def launch(self) -> None:
        with open(self.log, "a") as log:
            print("--- started", file=log, flush=True)
            self._log_start = log.tell()
            self.process = self._spawn(log)

    def has_said(self, words: str) -> bool:
        """Since it was last started."""
        self.check_runs()
        return words.encode() in self.log.read_bytes()[self._log_start:]

    def check_runs(self) -> None:
        assert self.process.poll() is None, f"{self.name} exited with {self.process.returncode}"

    def kill(self) -> None:
        self.check_runs()
        self.process.kill()
        self.wait_for_exit(-signal.SIGKILL)

    def stop(self) -> None:
        self.process.terminate()
        self.wake()
        self.wait_for_exit(0)

    def wait_for_exit(self, *expected: int) -> None:
        code = self.process.wait(PATIENCE_S)
        self.process = None
        assert code in expected, f"{self.name} exited with {code}"

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)

    def wake(self) -> None:
        self.process.send_signal(signal.SIGCONT)

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        for holder in self._holders:
            holder.close()


class NatsServer(Service):
    def __init__(self, folder: pathlib.Path, name: str, wrapper: Sequence[str]) -> None:
        super().__init__(folder, f"nats-{name}")
        self.config, self._wrapper = folder / f"{self.name}.conf", wrapper
        self.route_port, self._monitor_port = self._reserve_port(), self._reserve_port()

    def _spawn(self, log: Any) -> subprocess.Popen:
        return subprocess.Popen([*self._wrapper, NATS_SERVER, "-c", self.config, "-m",
                                 str(self._monitor_port)],
                                stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def clients(self) -> list[dict]:
        """Each has its `name`, and the `in_bytes` and `out_bytes` of this server's end."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://127.0.0.1:{self._monitor_port}/connz") as answer:
            return json.load(answer)["connections"]


class NatsCluster:
    """It is down until `start`."""

    def __init__(self, folder: pathlib.Path, wrapper: Sequence[str] = ()) -> None:
        folder.mkdir()
        self.certificate, self.key = folder / "nats.pem", folder / "nats.key"
        self.credentials = folder / "credentials"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                        "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=nats", "-addext",
                        "subjectAltName=IP:127.0.0.1", "-keyout", self.key, "-out",
                        self.certificate], check=True, capture_output=True)
        self.password = secrets.token_hex(16)
        self.credentials.touch(0o600)
        self.credentials.write_text(f"paceline:{self.password}\n")
        self.servers = [NatsServer(folder, name, wrapper) for name in NAMES]
        self.url = ",".join(f"tls://127.0.0.1:{server.port}" for server in self.servers)
        for server in self.servers:
            server.config.write_text(self._configure(server, folder))

    def _configure(self, server: NatsServer, folder: pathlib.Path) -> str:
        text = (ROOT / "deploy" / "nats.conf").read_text()
        changes = {"server_name: north": f"server_name: {server.name}", "PASSWORD": self.password,
                   "0.0.0.0:4222": f"127.0.0.1:{server.port}", "/etc/paceline": str(folder),
                   "0.0.0.0:6222": f"127.0.0.1:{server.route_port}",
                   "/var/lib/nats": str(folder / server.name),
                   **{f"{name}.example:6222": f"127.0.0.1:{other.route_port}"
                      for name, other in zip(NAMES, self.servers)}}
        for old, new in changes.items():
            assert old in text, old
            text = text.replace(old, new)
        return text

    def flags(self, url: str = "") -> list[Any]:
        return ["--nats", url or self.url, "--nats-credentials", self.credentials,
                "--nats-ca", self.certificate]

    def start(self) -> None:
        for server in self.servers:
            server.launch()
        wait_until(lambda: self.ask("$JS.API.INFO"), "JetStream to elect a leader")

    def close(self) -> None:
        for server in self.servers:
            server.close()

    def _ask(self, server: NatsServer, subject: str, body: bytes) -> dict:
        context = ssl.create_default_context(cafile=self.certificate)
        with socket.create_connection(("127.0.0.1", server.port), timeout=1) as plain:
            plain.recv(65536)  # its INFO comes before TLS
            with context.wrap_socket(plain, server_hostname="127.0.0.1") as link:
                login = json.dumps({"user": "paceline", "pass": self.password, "verbose": False})
                inbox = f"_INBOX.{secrets.token_hex(8)}"
                link.sendall(f"CONNECT {login}\r\nSUB {inbox} 1\r\n"
                             f"PUB {subject} {inbox} {len(body)}\r\n".encode() + body + b"\r\n")
                with link.makefile("rb") as lines:
                    for line in lines:
                        if line.startswith(b"MSG"):
                            return json.loads(lines.read(int(line.split()[-1])))
        raise ConnectionError

    def ask(self, subject: str, body: Optional[dict] = None) -> Optional[dict]:
        """JetStream's answer, or None if it has none now."""
        for server in self.servers:
            try:
                if server.process:
                    answer = self._ask(server, subject, json.dumps(body).encode() if body else b"")
                    return None if "error" in answer else answer
            except OSError:
                continue
        return None

    def stream(self) -> Optional[dict]:
        return self.ask(f"$JS.API.STREAM.INFO.{STREAM}")

    def leader(self) -> NatsServer:
        name = wait_until(lambda: (self.stream() or {}).get("cluster", {}).get("leader"),
                          "the stream to have a leader")
        return next(server for server in self.servers if server.name == name)

    def is_whole(self) -> bool:
        """Whether any one server may be lost: all run, and all have the whole stream."""
        if not all(server.process and server.has_said("Server is ready")
                   for server in self.servers):
            return False
        group = (self.stream() or {}).get("cluster", {})
        current = [replica for replica in group.get("replicas", [])
                   if replica.get("current") and not replica.get("offline")]
        return bool(group.get("leader")) and len(current) == len(self.servers) - 1

    def wait_until_whole(self) -> None:
        wait_until(self.is_whole, "every replica to be current")
