"""Whom the server believes about a client's address. Every 127.x.y.z is on loopback."""
import http.client
import json
import socket

import pytest

from programs import PASSWORD


@pytest.fixture
def recorded(club):
    """Starts a server behind a proxy. Gives a function: the address recorded for one login."""
    club.add_riders("Ana")

    def serve(*flags, host="127.0.0.1"):
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            with socket.create_server((host, 0), family=family) as probe:
                port = probe.getsockname()[1]
        except OSError:
            pytest.skip(f"this machine has no {host}")
        club.serve("--public-address", "club.example", "--behind-proxy", *flags,
                   listen=f"[{host}]:{port}" if ":" in host else f"{host}:{port}")

        def log_in(source, *forwarded):
            link = http.client.HTTPConnection(host, port, source_address=(source, 0))
            body = json.dumps({"name": "Ana", "password": PASSWORD}).encode()
            link.putrequest("POST", "/api/log_in")
            for header in [("Content-Type", "application/json"), ("Content-Length", len(body)),
                           *(("X-Forwarded-For", line) for line in forwarded)]:
                link.putheader(*header)
            link.endheaders(body)
            assert link.getresponse().status == 200
            link.close()
            return club.json("user", "logins", "Ana")[0]["address"]
        return log_in
    return serve


def test_by_default_only_this_machine_is_believed(club, recorded):
    log_in = recorded()
    assert log_in("127.0.0.1", "203.0.113.9") == "203.0.113.9"
    assert "not believed" not in club.log.read_text()
    assert log_in("127.0.0.7", "203.0.113.9") == "127.0.0.7"
    assert "127.0.0.7 is not believed" in club.log.read_text()


def test_this_machine_is_believed_over_ipv6(recorded):
    assert recorded(host="::1")("::1", "2001:DB8:0::5") == "2001:db8::5"


def test_a_chain_is_followed_through_the_named_proxies_only(programs, recorded):
    (programs.folder / "club.ini").write_text(
        "trusted-proxies = 127.0.4.0/22, 10.1.2.3 2001:db8:8000::/33\n")
    log_in = recorded("--config", "club.ini")
    for source, forwarded, client in [
            ("127.0.0.1", ["203.0.113.9"], "127.0.0.1"),
            ("127.0.8.1", ["203.0.113.9"], "127.0.8.1"),
            ("127.0.7.1", [], "127.0.7.1"),
            ("127.0.7.1", ["10.1.2.3, 203.0.113.9,2001:db8:8001::1, 10.1.2.3"], "203.0.113.9"),
            ("127.0.7.1", ["203.0.113.9, 2001:db8:7fff::1"], "2001:db8:7fff::1"),
            ("127.0.7.1", ["198.51.100.1", "203.0.113.9", "::ffff:10.1.2.3"], "203.0.113.9"),
            ("127.0.7.1", ["[2001:db8::7]:443, 10.1.2.3:50000"], "2001:db8::7"),
            ("127.0.7.1", ["203.0.113.9, unknown, 10.1.2.3"], "10.1.2.3")]:
        assert log_in(source, *forwarded) == client


def test_a_bad_list_of_proxies_is_wrong_usage(club):
    behind = "serve", "--behind-proxy", "--public-address", "club.example", "--trusted-proxies"
    for proxies in "proxy.example", "10.0.0.0/33", "::/129", "10.0.0.0/", "10.0.0/8":
        assert f'"{proxies}" is not' in club.refusal(*behind, f"::1, {proxies}", expect=2)
    assert "at least one" in club.refusal(*behind, ",", expect=2)
    assert "at most 64" in club.refusal(*behind, "::1," * 65, expect=2)
    club.serve("--trusted-proxies", "::1")
    assert "without --behind-proxy" in club.log.read_text()
