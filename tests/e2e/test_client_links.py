"""What a rider is told when the thing at an address is not their club's server."""
import base64
import contextlib
import hashlib
import socket
import ssl
import subprocess
import threading

import pytest

from programs import PATIENCE_S


def make_certificate(folder, name, *flags):
    key, certificate = folder / f"{name}.key", folder / f"{name}.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", f"/CN={name}", "-keyout", key,
                    "-out", certificate, *flags], check=True, capture_output=True)
    return certificate, key


@contextlib.contextmanager
def other_server(answer, certificate=None):
    """Answers one request with `answer`; gives its port and a list of what it was sent."""
    listener, heard = socket.create_server(("127.0.0.1", 0)), []

    def serve():
        with contextlib.suppress(OSError):
            client, _ = listener.accept()
            client.settimeout(PATIENCE_S)
            if certificate:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.load_cert_chain(*certificate)
                client = context.wrap_socket(client, server_side=True)
            with client:
                heard.append(client.recv(4096))
                client.sendall(answer(heard[0]) if callable(answer) else answer)
                while client.recv(4096):
                    pass

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    with listener:
        yield listener.getsockname()[1], heard
        listener.shutdown(socket.SHUT_RDWR)
        thread.join()


def upgrade_and_send(message):
    def answer(request):
        key = request.split(b"Sec-WebSocket-Key: ")[1].split(b"\r")[0]
        accept = hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest()
        return (b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                b"Sec-WebSocket-Accept: " + base64.b64encode(accept) + b"\r\n\r\n" + message)
    return answer


def refusal(programs, url, **options):
    return programs.refusal("paceline", "login", "--server", url, "--user", "Ana", **options)


NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
WELCOME_IN_VERSION_9 = b"\x82\x06\x08\x01\x12\x02\x08\x09"


def test_nothing_listening(programs):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unused.getsockname()[1]}"
        for scheme in "ws", "wss":
            assert f"cannot reach a server at {place}" in refusal(programs, f"{scheme}://{place}/")


@pytest.mark.parametrize("answer, sentence", [
    (NOT_FOUND, "not a Paceline server"),
    (upgrade_and_send(WELCOME_IN_VERSION_9), "version 9"),
    (upgrade_and_send(b"\x82\x03\xff\xff\xff"), "not a Paceline message"),
    (upgrade_and_send(b"\x82\x7f" + (17 << 20).to_bytes(8, "big") + bytes(17 << 20)), "16 MiB"),
], ids=["a web server", "another version", "rubbish", "an endless message"])
def test_something_else_listening(programs, answer, sentence):
    with other_server(answer) as (port, _):
        assert sentence in refusal(programs, f"ws://127.0.0.1:{port}/")


def test_a_redirect_is_not_followed(programs):
    with other_server(NOT_FOUND) as (elsewhere, heard):
        moved = f"HTTP/1.1 302 Found\r\nLocation: ws://127.0.0.1:{elsewhere}/\r\n\r\n".encode()
        with other_server(moved) as (port, _):
            assert "not a Paceline server" in refusal(programs, f"ws://127.0.0.1:{port}/")
    assert heard == []


@pytest.mark.parametrize("names, trusted, host, sentence", [
    ("DNS:localhost", True, "localhost", None),
    ("IP:127.0.0.1", True, "127.0.0.1", None),
    ("DNS:club.example", True, "localhost", "hostname mismatch"),
    ("DNS:localhost", True, "127.0.0.1", "IP address mismatch"),
    ("DNS:localhost", False, "localhost", "cannot be trusted"),
])
def test_without_a_pin_a_ca_must_vouch_for_the_host(programs, tmp_path, names, trusted, host,
                                                    sentence):
    authority, authority_key = make_certificate(tmp_path, "authority")
    certificate = make_certificate(tmp_path, "club", "-CA", authority, "-CAkey", authority_key,
                                   "-addext", f"subjectAltName={names}")
    with other_server(upgrade_and_send(WELCOME_IN_VERSION_9), certificate) as (port, heard):
        said = refusal(programs, f"wss://{host}:{port}/",
                       env={"SSL_CERT_FILE": str(authority)} if trusted else None)
    assert (sentence or "version 9") in said
    assert bool(heard) == (sentence is None)


def test_the_wrong_pin_no_pin_and_no_tls(programs, club):
    url = club.serve("--tls")
    place = url.split("?")[0]
    assert "does not match the pin" in refusal(programs, f"{place}?pin={'ab' * 32}")
    assert "needs the pin" in refusal(programs, place)
    assert "wss://" in refusal(programs, place.replace("wss:", "ws:"))


def test_tls_to_a_plain_server(programs, club):
    assert "does not answer in TLS" in refusal(programs, club.serve().replace("ws:", "wss:"))
