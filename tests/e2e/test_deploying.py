"""Installing, packages, backups, certificates, a proxy, health and metrics."""
import os
import socket
import sqlite3
import ssl
import stat
import subprocess
import urllib.parse
import urllib.request

import pytest

from pebble import free_ports
from nats_servers import NAMES
from programs import BUILD, PASSWORD, PATIENCE_S, ROOT, wait_until
from test_client_links import make_certificate
from wire_client import WireClient


def run(*arguments, **options):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True,
                          timeout=PATIENCE_S, **options)
    assert done.returncode == 0, done.stderr
    return done


def make(*arguments):
    alone = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    run("make", "-s", f"BUILD={os.path.relpath(BUILD, ROOT)}", *arguments, cwd=ROOT, env=alone)


def fetch(club, path):
    """The status and the body."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        response = opener.open(club.url.replace("ws", "http", 1) + path, timeout=PATIENCE_S)
    except urllib.error.HTTPError as refusal:
        response = refusal
    with response:
        return response.status, response.read().decode()


def check_installed(programs, prefix):
    ride = run(prefix / "bin/paceline", "train", "--course", "velodrome", "--laps", 1, "--bots", 1,
               "--source", "watts:300", "--time-scale", 50, "--headless", cwd="/",
               env=programs.environment("home", {}))
    assert "You" in ride.stdout
    server = programs.start(prefix / "bin/paceline-server", "serve", "--data", "installed",
                            "--listen", "127.0.0.1:0", cwd=programs.folder)
    site = server.stdout.readline().split()[-1].replace("ws", "http", 1)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(site + "ride/") as page:
        assert b"start.js" in page.read()
    for name, command in [("paceline", "sensors calibrate"), ("paceline-server", "user import")]:
        source = run("zcat", prefix / f"share/man/man1/{name}.1.gz").stdout
        page = run("groff", "-man", "-ww", "-Tutf8", "-P-cbou", input=source)
        assert f"Usage: {name} {command}" in page.stdout and not page.stderr
    run("desktop-file-validate", prefix / "share/applications/paceline.desktop")


@pytest.mark.slow
def test_both_programs_run_from_where_make_installs_them(programs):
    make("install", f"DESTDIR={programs.folder}/a stage", "PREFIX=/opt/club")
    check_installed(programs, programs.folder / "a stage/opt/club")
    assert not (programs.folder / "a stage/etc").exists()


@pytest.mark.slow
def test_the_two_packages_hold_working_programs(programs, club):
    make("deb", f"PACKAGES={programs.folder}")
    [server], [client] = (programs.folder.glob(f"{name}_*.deb")
                          for name in ("paceline-server", "paceline"))
    assert "sdl" not in run("dpkg-deb", "-f", server, "Depends").stdout
    assert "lego" in run("dpkg-deb", "-f", server, "Recommends").stdout
    assert "paceline-server (=" in run("dpkg-deb", "-f", client, "Depends").stdout
    root = programs.folder / "root"
    for package in (server, client):
        run("dpkg-deb", "-x", package, root)
    check_installed(programs, root / "usr")
    assert (root / "usr/lib/udev/rules.d/60-paceline-ant.rules").exists()
    for unit, command in ("server", "serve"), ("hub", "serve"), ("node", "node"):
        assert f"ExecStart=/usr/bin/paceline-server {command} " in \
            (root / f"usr/lib/systemd/system/paceline-{unit}.service").read_text()
    assert (root / "etc/paceline/cluster.env").exists()
    assert (root / "usr/share/doc/paceline-server/nats.conf").exists()
    assert not list(root.rglob("*.wants"))
    assert club.serve("--config", root / "etc/paceline/server.ini").startswith("ws://127.0.0.1")


def test_the_first_start_leaves_a_config_file_whose_every_line_works(programs, club, cluster):
    club.serve()
    club.stop()
    nats = cluster.nats
    nats.start()
    config = club.data / "server.ini"
    certificate, key = make_certificate(programs.folder, "club")
    config.write_text(config.read_text().replace("\n#", "\n").replace("\n ", "\n# ")
                      .replace("acme-staging-v02.api.letsencrypt.org", "127.0.0.1:0")
                      .replace("/etc/paceline/fullchain.pem", str(certificate))
                      .replace("/etc/paceline/privkey.pem", str(key))
                      .replace(",".join(f"tls://{name}.example:4222" for name in NAMES), nats.url)
                      .replace("/etc/paceline/nats-credentials", str(nats.credentials))
                      .replace("/etc/paceline/nats.pem", str(nats.certificate)))
    assert nats.url in config.read_text()
    assert club.serve() == "wss://club.example:7460/"
    club.stop()


@pytest.mark.threads
def test_a_backup_of_a_running_club_restores_it_whole(programs, club, connect):
    club.add_riders("Ana")
    pin = urllib.parse.urlsplit(club.serve("--tls", "--time-scale", 100)).query
    token = connect("Ana").session.token
    event = club.create_event("--laps", 1, "--bots", 3, start="+0")
    club.wait_for_state(event, "finished")
    results = club.json("results", event)
    running = club.create_event("--laps", 1000, "--bots", 3, start="+0")
    club.wait_for_state(running, "racing")
    backup = programs.folder / "club backup"
    for _ in range(2):
        club.run("backup", backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    club.add_riders("Ben")
    assert "stop the server first" in club.refusal("restore", backup)
    club.crash()

    earlier = club.json("restore", backup)["earlier_data"]
    assert len(programs.json("paceline-server", "user", "list", "--data", earlier)) == 2
    assert [user["name"] for user in club.json("user", "list")] == ["Ana"]
    club.data = programs.folder / "another machine"
    assert club.json("restore", backup) == {"earlier_data": None}
    assert urllib.parse.urlsplit(club.serve("--tls")).query == pin
    assert connect().ask("resume", token=token).name == "Ana"
    assert club.json("results", event) == results
    assert club.json("replay", "verify", event)["status"] == "verified"
    club.wait_for_state(running, "racing")


def test_a_bad_backup_is_refused_and_nothing_is_lost(programs, club):
    assert "no club yet" in club.refusal("backup", programs.folder / "backup")
    club.add_riders("Ana")
    backup, bad = programs.folder / "backup", programs.folder / "bad"
    club.run("backup", backup)
    assert "is not a backup" in club.refusal("backup", club.data / "paceline.db")
    before = sorted(club.data.iterdir())
    for content in (b"", b"Name,Role\n", backup.read_bytes()[:-9000]):
        bad.write_bytes(content)
        assert "bad" in club.refusal("restore", bad)
    for statement, words in [("PRAGMA user_version = 99", "newer Paceline"),
                             ("INSERT INTO backup_files VALUES ('races/../../x.log', x'00')",
                              "not a club's")]:
        bad.write_bytes(backup.read_bytes())
        database = sqlite3.connect(bad, isolation_level=None)
        database.execute(statement)
        database.close()
        assert words in club.refusal("restore", bad)
    assert sorted(club.data.iterdir()) == before and len(club.json("user", "list")) == 1


@pytest.mark.threads
def test_a_renewed_certificate_is_taken_up_and_a_broken_one_is_not(programs, club):
    certificate, key = make_certificate(programs.folder, "first")
    port = urllib.parse.urlsplit(club.serve("--certificate", certificate, "--key", key)).port
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE

    def presented():
        with context.wrap_socket(socket.create_connection(("127.0.0.1", port))) as link:
            return link.getpeercert(True)

    assert b"first" in presented()
    new_certificate, new_key = make_certificate(programs.folder, "second")
    new_certificate.replace(certificate)
    wait_until(lambda: "keeping the old certificate" in club.log.read_text(), "a warning")
    assert b"first" in presented()
    new_key.replace(key)
    wait_until(lambda: b"second" in presented(), "the new certificate")


@pytest.mark.parametrize("behind_proxy, recorded", [(True, "203.0.113.9"), (False, "127.0.0.1")])
def test_only_a_proxy_is_believed_about_addresses(club, behind_proxy, recorded):
    club.add_riders("Ana")
    place = f"127.0.0.1:{free_ports(1)[0]}"
    url = club.serve("--public-address", "club.example", *["--behind-proxy"] * behind_proxy,
                     listen=place)
    assert (url == "wss://club.example:443/") == behind_proxy
    client = WireClient(f"ws://{place}/", headers={"X-Forwarded-For": "10.9.9.9, 203.0.113.9"})
    client.ask("log_in", name="Ana", password=PASSWORD)
    assert client.ask("list_logins").logins[0].address == recorded
    client.close()


@pytest.mark.slow
def test_health_fails_while_results_cannot_be_stored_and_metrics_count(club, connect):
    club.serve("--time-scale", 10)
    assert fetch(club, "health") == (200, "ok\n")
    assert fetch(club, "nothing")[0] == 404
    connect()
    event = club.create_event("--laps", 2, "--bots", 3, start="+0")
    club.wait_for_state(event, "racing")
    database = sqlite3.connect(club.data / "paceline.db", isolation_level=None)
    database.execute("BEGIN IMMEDIATE")
    metrics = dict(line.split() for line in fetch(club, "metrics")[1].splitlines()
                   if not line.startswith("#"))
    assert [metrics[f"paceline_{name}"] for name in ("connections", "races", "riders")] == \
        ["1", "1", "3"]
    wait_until(lambda: fetch(club, "health")[0] == 503, "bad health")
    database.close()
    wait_until(lambda: fetch(club, "health")[0] == 200, "good health")


def test_the_connection_test_says_what_it_finds(programs, club):
    url = club.serve("--tls")
    found = programs.json("paceline", "check", "--server", url)
    assert (found["trust"], found["registration"]) == ("pin", "invite")
    assert 0 <= found["best_round_trip_ms"] <= found["worst_round_trip_ms"]
    club.stop()
    assert "cannot reach" in programs.refusal("paceline", "check", "--server", url)
