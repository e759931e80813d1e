"""The server's own certificate, the organiser's files, and a domain's from a CA on loopback."""
import contextlib
import hashlib
import http.client
import os
import pathlib
import shutil
import socket
import ssl
import stat
import subprocess
import time
import urllib.parse

import pytest

import wire_race
from pebble import DAY_S, Pebble, free_ports
from preload import preload
from programs import PASSWORD, PATIENCE_S, ROOT, wait_until
from raw_sockets import UNCHECKED_TLS
from wire_client import WireClient

DOMAIN = "club.example"
KEYS = {"ecdsa": ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"], "rsa": ["rsa:2048"],
        "ed25519": ["ed25519"], "weak": ["rsa:512"],
        "odd curve": ["ec", "-pkeyopt", "ec_paramgen_curve:secp256k1"]}


def openssl(*arguments, given=None):
    return subprocess.run(["openssl", *map(str, arguments)], input=given, capture_output=True,
                          check=True).stdout


def make_pair(folder, name, kind="ecdsa", days=90):
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    openssl("req", "-x509", "-newkey", *KEYS[kind], "-nodes", "-subj", f"/CN={name}", "-days", days,
            "-keyout", key, "-out", certificate)
    return certificate, key


def port_of(club):
    return urllib.parse.urlsplit(club.url).port


def on_loopback(url):
    return url.replace(DOMAIN, "127.0.0.1")


def open_tls(club, context, host):
    link = socket.create_connection(("127.0.0.1", port_of(club)), PATIENCE_S)
    return context.wrap_socket(link, server_hostname=host)


def shown(club, host=None):
    with open_tls(club, UNCHECKED_TLS, host) as link:
        return link.getpeercert(True)


def verified(club, authority, host):
    """The certificate, as a device sees it that trusts only that authority's PEM."""
    context = ssl.create_default_context(cadata=authority)
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    context.hostname_checks_common_name = False
    with open_tls(club, context, host) as link:
        return link.getpeercert()


def get(club, path):
    with contextlib.closing(http.client.HTTPSConnection(
            "127.0.0.1", port_of(club), timeout=PATIENCE_S, context=UNCHECKED_TLS)) as link:
        link.request("GET", path)
        response = link.getresponse()
        return response.status, response.read().decode(), response.getheader("Content-Type")


def health(club):
    return get(club, "/health")[:2]


def authority_of(club):
    status, text, kind = get(club, "/certificate.crt")
    assert status == 200 and kind.startswith("application/x-x509-ca-cert")
    assert "PRIVATE KEY" not in text  # the bare word turns up in base64 now and then
    return text


def logged(club, words):
    return club.log.read_text().count(words)


def wait_for_log(club, words, times=1):
    try:
        wait_until(lambda: logged(club, words) >= times, words)
    except AssertionError as failure:
        raise AssertionError(f"{failure}, in: {club.log.read_text()}") from None


def look_again():
    """Long enough for the server, which looks at its certificates each second."""
    time.sleep(1.5)


class Clock:
    """The wall clock of a server that is started with `env`."""

    def __init__(self, folder):
        self.file = folder / "jump"
        self.file.touch()
        self.env = {**preload(folder, "jumping_clock"), "PACELINE_CLOCK_JUMP": str(self.file)}

    def set_ahead(self, seconds):
        os.truncate(self.file, seconds)


@pytest.fixture
def clock(programs):
    return Clock(programs.folder)


@pytest.fixture
def ca(programs):
    pebble = Pebble(programs.folder / "pebble")
    programs.variables.update(pebble.environment)
    yield pebble
    pebble.stop()


# ---- The server's own ----

def test_a_phone_that_installs_the_authority_trusts_the_server(club):
    club.serve("--tls", "--public-address", DOMAIN)
    authority = authority_of(club)
    for host in DOMAIN, "localhost", "127.0.0.1":
        found = verified(club, authority, host)
    life_s = ssl.cert_time_to_seconds(found["notAfter"]) - \
        ssl.cert_time_to_seconds(found["notBefore"])
    assert 300 * DAY_S < life_s <= 398 * DAY_S
    usage = openssl("x509", "-inform", "der", "-noout", "-text", given=shown(club))
    assert b"TLS Web Server Authentication" in usage and b"CA:FALSE" in usage
    assert logged(club, hashlib.sha256(ssl.PEM_cert_to_DER_cert(authority)).hexdigest())
    assert stat.S_IMODE((club.data / "tls.pem").stat().st_mode) == 0o600


def test_the_authority_can_vouch_for_no_other_site(programs, club):
    club.serve("--tls", "--public-address", DOMAIN)
    authority, key = programs.folder / "authority.pem", programs.folder / "authority.key"
    authority.write_text(authority_of(club))
    mark = "-----BEGIN PRIVATE KEY-----"
    key.write_text(mark + (club.data / "tls.pem").read_text().split(mark)[2])
    for name, is_allowed in [("IP:192.168.1.20", True), (f"DNS:{DOMAIN}", True),
                             ("DNS:bank.example", False), ("IP:203.0.113.9", False),
                             ("IP:2001:db8::1", False)]:
        leaf = openssl("req", "-x509", "-key", club.data / "tls.pem", "-subj", "/CN=a site", "-CA",
                       authority, "-CAkey", key, "-addext", f"subjectAltName={name}")
        check = subprocess.run(["openssl", "verify", "-CAfile", authority], input=leaf,
                               capture_output=True)
        assert (check.returncode == 0) == is_allowed, name


def test_a_new_address_keeps_the_pin_and_where_it_can_the_authority(club):
    def serve(host):
        club.stop()
        pin = club.serve("--tls", "--public-address", host).split("pin=")[1]
        authority = authority_of(club)
        verified(club, authority, host.strip("[]"))
        return pin, authority

    pin, authority = serve("192.168.1.20")
    saved = (club.data / "tls.pem").read_bytes()
    assert serve("192.168.1.20") == (pin, authority)
    assert (club.data / "tls.pem").read_bytes() == saved
    assert serve("10.0.0.7") == serve("shed.local") == (pin, authority)
    assert not logged(club, "must install again")
    for count, host in enumerate([DOMAIN, "[2001:db8::1]"], 1):
        assert serve(host)[0] == pin and logged(club, "must install again") == count


@pytest.mark.parametrize("version", sorted((ROOT / "tests/fixtures").glob("version-*")),
                         ids=lambda folder: folder.name)
def test_an_earlier_versions_certificate_is_reissued_from_its_key(programs, club, version):
    club.data.mkdir()
    shutil.copy(version / "paceline.db", club.data)
    # As those versions wrote it: for 100 years, and with no extension.
    key = openssl("genpkey", "-algorithm", *KEYS["ecdsa"])
    (club.data / "tls.pem").write_bytes(key)
    old = openssl("x509", "-new", "-key", club.data / "tls.pem", "-subj", "/CN=Paceline server",
                  "-days", 36500)
    (club.data / "tls.pem").write_bytes(old + key)
    pin = hashlib.sha256(openssl("pkey", "-pubout", "-outform", "der", given=key)).hexdigest()
    assert club.serve("--tls").endswith(pin)
    verified(club, authority_of(club), "127.0.0.1")
    assert programs.json("paceline", "check", "--server", club.url)["trust"] == "pin"


def test_the_own_certificate_renews_itself_under_the_same_authority(club, connect, clock):
    club.serve("--tls", env=clock.env)
    first, authority = shown(club), authority_of(club)
    clock.set_ahead(300 * DAY_S)
    wait_until(lambda: shown(club) != first, "a new certificate")
    assert authority_of(club) == authority
    (club.data.parent / "authority.pem").write_text(authority)
    openssl("verify", "-attime", int(time.time()) + 600 * DAY_S, "-CAfile",
            club.data.parent / "authority.pem", given=shown(club))
    connect()


# ---- The organiser's files ----

def replace_pair(pair, by):
    for old, new in zip(pair, by):
        shutil.copy(new, old)


@pytest.mark.threads
def test_a_renewal_may_change_the_kind_of_key(programs, club):
    pair = make_pair(programs.folder, "first")
    club.serve("--certificate", pair[0], "--key", pair[1])
    for kind in "rsa", "ed25519", "ecdsa":
        replace_pair(pair, make_pair(programs.folder, f"now {kind}", kind))
        wait_until(lambda: f"now {kind}".encode() in shown(club), f"the {kind} certificate")
    assert get(club, "/certificate.crt")[0] == 404


@pytest.mark.slow
def test_a_renewal_that_could_not_be_served_is_refused(programs, club, clock):
    folder = programs.folder
    pair = make_pair(folder, "first")
    clock.set_ahead(2 * DAY_S)
    club.serve("--certificate", pair[0], "--key", pair[1], env=clock.env)
    cut = make_pair(folder, "cut")
    cut[0].write_bytes(cut[0].read_bytes() + pair[0].read_bytes()[:300])
    for bad, words in [(make_pair(folder, "weak", "weak"), "of no use for TLS: ee key too small"),
                       (make_pair(folder, "odd", "odd curve"), "of no use for TLS: no s"),
                       (cut, "cut short"), (make_pair(folder, "old", days=1), "ended on")]:
        replace_pair(pair, bad)
        wait_for_log(club, words)
        assert b"first" in shown(club) and not logged(club, "now using")


def test_health_and_the_log_tell_of_a_certificates_end(programs, club, clock):
    pair = make_pair(programs.folder, "first")
    club.serve("--certificate", pair[0], "--key", pair[1], env=clock.env)
    assert health(club) == (200, "ok\n")
    ends_s = get(club, "/metrics")[1].split("\npaceline_certificate_end_seconds ")[1].split()[0]
    assert int(ends_s) == pytest.approx(time.time() + 90 * DAY_S, abs=PATIENCE_S)
    for days, words in (84, "is about to expire"), (91, "has expired"):
        clock.set_ahead(days * DAY_S)
        wait_until(lambda: health(club) == (503, f"the certificate {words}\n"), words)
    assert logged(club, "has not been renewed") == 2


# ---- A domain ----

@pytest.mark.parametrize("flags, words", [
    (["--domain", "203.0.113.9"], "is an address"),
    (["--domain", "2001:db8::1"], "is an address"),
    (["--domain", "https://club.example/"], "the name alone"),
    (["--domain", "club.example:443"], "the name alone"),
    (["--domain", "*.club.example"], "no wildcard"),
    (["--domain", "vélo.example"], "xn--"),
    (["--domain", "club..example"], "not a domain"),
    (["--domain", "my_club.example"], "not a domain"),
    (["--domain", "a" * 64 + ".example"], "not a domain"),
    (["--domain", "10.0.0.256"], "ends in a number"),
    (["--domain", "a." * 130 + "example"], "253 characters"),
    (["--domain", "shed"], "not a public name"),
    (["--domain", "shed.local"], "not a public name"),
    (["--domain", DOMAIN, "--acme-email", "../me"], "not one e-mail address"),
    (["--domain", DOMAIN, "--acme-directory", "http://127.0.0.1/"], "not an https://"),
    (["--domain", DOMAIN, "--acme-http-port", 0, "--acme-tls-port", 0], "both be 0"),
    (["--domain", DOMAIN, "--plain-text"], "contradicts"),
    (["--domain", DOMAIN, "--behind-proxy"], "the proxy has the certificate"),
])
def test_a_bad_setting_is_named(club, flags, words):
    # With no lego on the PATH, not even a setting that slipped through could reach a CA.
    assert words in club.refusal("serve", "--listen", "127.0.0.1:0", *flags, expect=2,
                                 env={"PATH": str(club.data)})


def test_a_missing_lego_is_named(club, ca):
    assert "install lego" in club.refusal("serve", "--listen", "127.0.0.1:0", *ca.flags(),
                                          env={"PATH": str(club.data)})


@pytest.mark.slow
@pytest.mark.threads
def test_a_domain_gets_one_certificate_and_old_links_still_work(programs, club, ca):
    old_link = club.serve("--tls")
    place, authority = f"127.0.0.1:{port_of(club)}", authority_of(club)
    club.stop()
    ca.start()
    flags = ca.flags("Club.Example.")
    (club.data / "server.ini").write_text("acme-email = ana@club.example\n" + "".join(
        f"{key[2:]} = {value}\n" for key, value in zip(flags[::2], flags[1::2])))
    assert club.serve(listen=place) == old_link.replace("127.0.0.1", DOMAIN)
    assert f"https://{DOMAIN}:" in club.run("invite", "create").stdout
    wait_for_log(club, "got a certificate")
    wait_until(lambda: b"Pebble" in shown(club, DOMAIN), "the CA's certificate")
    first = verified(club, ca.root.read_text(), DOMAIN)
    assert health(club) == (200, "ok\n") and list(club.data.glob("acme/accounts/*/ana@*"))
    for path in [club.data / "domain.pem", *club.data.glob("acme/**/*")]:
        assert path.stat().st_mode & 0o077 == 0, path

    assert programs.json("paceline", "check", "--server", old_link)["trust"] == "pin"
    keys = {openssl("x509", "-inform", "der", "-noout", "-pubkey", given=shown(club, host))
            for host in (DOMAIN, None)}
    assert len(keys) == 1
    verified(club, authority, "127.0.0.1")

    club.run("backup", programs.folder / "backup")
    club.stop()
    club.data = programs.folder / "another machine"
    club.run("restore", programs.folder / "backup")
    club.serve()
    assert verified(club, ca.root.read_text(), DOMAIN) == first
    look_again()
    assert logged(club, "asking") == ca.orders() == 1


@pytest.mark.slow
@pytest.mark.threads
def test_a_renewal_during_a_race_drops_nobody(programs, club, ca):
    ca.start(life_s=12)
    club.add_riders("Ana")
    url = club.serve(*ca.flags("localhost"))
    wait_until(lambda: b"Pebble" in shown(club, "localhost"), "the first certificate")
    programs.run("paceline", "check", "--server", url.split("?")[0],
                 env={"SSL_CERT_FILE": str(ca.root)})
    with contextlib.closing(WireClient(url)) as ana:
        ana.ask("log_in", name="Ana", password=PASSWORD)
        event = wire_race.start(club, {ana: 250}, "--laps", 100, "--bots", 3)
        wire_race.ride_until([ana], lambda: club.json("results", event)["state"] == "racing")
        before, heard_at = shown(club, "localhost"), {}

        def is_renewed():
            heard_at.setdefault(ana.snapshot and ana.snapshot.tick, time.monotonic())
            return shown(club, "localhost") != before

        wire_race.ride_until([ana], is_renewed)
        times = [*heard_at.values(), time.monotonic()]
        assert max(b - a for a, b in zip(times, times[1:])) < 1
        verified(club, ca.root.read_text(), "localhost")
        assert ana.ask("list_logins").logins
    assert programs.json("paceline", "check", "--server", url)["trust"] == "pin"


@pytest.mark.slow
def test_a_ca_that_is_down_is_tried_ever_less_often_until_it_is_back(programs, club, ca, clock):
    club.serve(*ca.flags(), env=clock.env)
    wait_for_log(club, "connection refused; the next try is at")
    wait_until(lambda: health(club)[0] == 503, "bad health")
    assert "no certificate yet" in health(club)[1]
    programs.run("paceline", "check", "--server", on_loopback(club.url))
    clock.set_ahead(61)
    wait_for_log(club, "the next try is at", 2)
    club.crash()
    ca.start()
    clock.set_ahead(61 + 70)
    club.serve(*ca.flags(), env=clock.env)
    look_again()
    assert logged(club, "asking") == 2 and logged(club, "the next waits until")
    clock.set_ahead(61 + 121)
    wait_until(lambda: health(club)[0] == 200, "good health")
    first = verified(club, ca.root.read_text(), DOMAIN)

    ca.stop()
    clock.set_ahead(61 * DAY_S)
    wait_for_log(club, "no new certificate")
    assert verified(club, ca.root.read_text(), DOMAIN) == first and health(club)[0] == 200
    clock.set_ahead(85 * DAY_S)
    wait_until(lambda: "about to expire" in health(club)[1], "an alarm")
    ca.start(life_s=365 * DAY_S)
    clock.set_ahead(86 * DAY_S)
    wait_for_log(club, "accountDoesNotExist")
    clock.set_ahead(87 * DAY_S)
    wait_until(lambda: health(club)[0] == 200, "good health")
    assert verified(club, ca.root.read_text(), DOMAIN) != first


@pytest.mark.slow
def test_either_port_will_do_and_neither_costs_the_ca_nothing(club, ca, clock):
    ca.start()
    with socket.create_server(("127.0.0.1", ca.http_port)):
        club.serve(*ca.flags(), listen=f"127.0.0.1:{ca.tls_port}")
        wait_for_log(club, f"port {ca.http_port} is already in use, and port {ca.tls_port} is the "
                           "server's own")
        assert not logged(club, "asking")
        club.stop()
    # As behind a firewall: lego can listen for the check of port 80, which never arrives.
    club.serve(*ca.flags(), "--acme-http-port", *free_ports(1), env=clock.env)
    wait_for_log(club, "error:connection")
    clock.set_ahead(61)
    wait_until(lambda: b"Pebble" in shown(club, DOMAIN), "the CA's certificate")
    assert logged(club, "must reach port 80") == logged(club, "must reach port 443") == 1


@pytest.mark.slow
def test_another_name_or_ca_is_asked_at_once_and_a_wrong_clock_only_once(programs, club, ca, clock):
    ca.start()
    club.serve(*ca.flags("old.example"))
    wait_for_log(club, "got a certificate for old.example")
    club.stop()
    club.serve(*ca.flags())
    wait_for_log(club, f"got a certificate for {DOMAIN}")
    club.stop()
    with contextlib.ExitStack() as stack:
        other = Pebble(programs.folder / "other")
        stack.callback(other.stop)
        other.start()
        club.serve(*other.flags(), env={**other.environment, **clock.env})
        wait_for_log(club, f"got a certificate for {DOMAIN}", 2)
        clock.set_ahead(70 * DAY_S)
        wait_for_log(club, "clock may be wrong")
        clock.set_ahead(70 * DAY_S + 3600)
        look_again()
        assert other.orders() == 2
        verified(club, other.root.read_text(), DOMAIN)


def test_a_ca_that_never_answers_holds_up_neither_riders_nor_a_stop(programs, club, ca):
    with socket.create_server(("127.0.0.1", ca.port)) as silent:
        silent.settimeout(PATIENCE_S)
        club.serve(*ca.flags())
        with silent.accept()[0]:
            tasks = pathlib.Path(f"/proc/{club.server.pid}/task")
            [lego] = "".join(path.read_text() for path in tasks.glob("*/children")).split()
            programs.run("paceline", "check", "--server", on_loopback(club.url))
            began = time.monotonic()
            club.stop()
            assert time.monotonic() - began < 5 and not os.path.exists(f"/proc/{lego}")
    assert not logged(club, "warning")
