"""A CA on loopback: Let's Encrypt's Pebble, with a DNS server for which every name is 127.0.0.1."""
import contextlib
import json
import os
import pathlib
import socket
import ssl
import subprocess
import urllib.request
from typing import Any

from programs import PATIENCE_S, wait_until

DAY_S = 86400


def free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
                for _ in range(count)]


def is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Pebble:
    """It is down until `start`. Each start has a new root, and knows no account."""

    def __init__(self, folder: pathlib.Path) -> None:
        folder.mkdir()
        self.folder = folder
        self.log, self.root = folder / "log", folder / "root.pem"
        self.identity, self.key = folder / "identity.pem", folder / "identity.key"
        self.processes: list[subprocess.Popen] = []
        (self.port, self.admin_port, self.dns_port, self.dns_admin_port, self.http_port,
         self.tls_port) = free_ports(6)
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                        "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=pebble", "-addext",
                        "subjectAltName=IP:127.0.0.1", "-keyout", self.key, "-out", self.identity],
                       check=True, capture_output=True)
        self.environment = {"LEGO_CA_CERTIFICATES": str(self.identity)}

    def flags(self, domain: str = "club.example") -> list[Any]:
        return ["--domain", domain, "--acme-directory", f"https://127.0.0.1:{self.port}/dir",
                "--acme-http-port", self.http_port, "--acme-tls-port", self.tls_port]

    def start(self, life_s: int = 90 * DAY_S) -> None:
        config = self.folder / "config.json"
        config.write_text(json.dumps({"pebble": {
            "listenAddress": f"127.0.0.1:{self.port}",
            "managementListenAddress": f"127.0.0.1:{self.admin_port}",
            "certificate": str(self.identity), "privateKey": str(self.key),
            "httpPort": self.http_port, "tlsPort": self.tls_port,
            "certificateValidityPeriod": life_s}}))
        dns = f"127.0.0.1:{self.dns_port}"
        variables = {"PATH": os.environ["PATH"], "PEBBLE_VA_NOSLEEP": "1",
                     "PEBBLE_WFE_NONCEREJECT": "0", "PEBBLE_AUTHZREUSE": "0"}
        with open(self.log, "a") as log:
            for command in (["pebble-challtestsrv", "-dns01", dns, "-defaultIPv6=", "-http01=",
                             "-https01=", "-tlsalpn01=", "-management",
                             f"127.0.0.1:{self.dns_admin_port}"],
                            ["pebble", "-config", config, "-dnsserver", dns]):
                self.processes.append(subprocess.Popen(command, env=variables, stdout=log,
                                                       stderr=log))
        wait_until(lambda: all(map(is_open, (self.port, self.admin_port, self.dns_port))), "pebble")
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}),
            urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=self.identity)))
        with opener.open(f"https://127.0.0.1:{self.admin_port}/roots/0",
                         timeout=PATIENCE_S) as root:
            self.root.write_bytes(root.read())

    def stop(self) -> None:
        while self.processes:
            process = self.processes.pop()
            process.kill()
            process.wait()

    def orders(self) -> int:
        return self.log.read_text().count("POST /order-plz")
