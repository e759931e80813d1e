"""A hub and its nodes, on three real NATS servers."""
import json
import signal

import pytest

from cluster import Balancer
from crowd import metrics
from nats_servers import STREAM
from pebble import is_open
from programs import BUILD, PASSWORD, ROOT, wait_until
from raw_sockets import fetch
from raw_sockets import log_in as get_cookie
from riders import log_in, race
from test_browser import open_tab  # noqa: F401
from test_kept_rides import START, fit, post
from test_season import presence
from wire_client import Refused


@pytest.mark.threads
def test_riders_on_the_hub_and_on_two_nodes_share_a_race(cluster):
    cluster.start("--time-scale", 10, riders="Ana Ben Cy")
    event = cluster.plan("--bots", 2, laps=2)
    for name, machine in zip(["Ana", "Ben", "Cy"], cluster.machines.values()):
        cluster.ride(name, event, machine, power_w=250)
    assert cluster.owner(event) is not cluster.hub
    cluster.wait_until(lambda: [node["riders"] for node in cluster.listed().values()] == [1, 1, 1],
                       "a rider to be counted on each")
    assert [(name, node["hub"]) for name, node in cluster.listed().items()] == \
        [("hub", True), ("north", False), ("south", False)]
    cluster.fire(event)
    assert len(cluster.finish(event)) == 5
    assert cluster.nats.stream()["config"]["num_replicas"] == 3


@pytest.mark.slow
def test_races_go_to_the_least_loaded_node_and_a_drained_one_loses_none(club, cluster):
    cluster.start("--time-scale", 4, riders="Ana Ben")
    large = cluster.plan("--bots", 30, laps=1000)
    busy = cluster.owner(large)
    [idle] = cluster.others(busy)
    cluster.ride("Ben", large, idle, cluster.hub, power_w=200)
    cluster.fire(large)
    cluster.wait_until(lambda: cluster.listed()[busy.name]["race_riders"] > 30, "its load")
    small, smaller = cluster.plan(), cluster.plan()
    assert cluster.owner(small) is cluster.owner(smaller) is idle
    club.run("event", "cancel", smaller)
    ana = cluster.ride("Ana", small, idle, busy, cluster.hub)
    cluster.fire(small)
    assert "nowhere" in club.refusal("nodes", "drain", "nowhere")
    assert "hub" in club.refusal("nodes", "drain", "hub")

    club.run("nodes", "drain", idle.name)
    idle.wait_for_exit(0)
    assert cluster.owner(small, other_than=idle) is busy
    cluster.wait_until(lambda: ana.port == busy.port and idle.name not in cluster.listed(),
                       "Ana to move, and the node to leave the list")
    assert f"drained the node {idle.name}" in club.run("club", "log").stdout

    busy.stop()
    assert cluster.owner(small, other_than=busy) is cluster.hub
    assert cluster.owner(large, other_than=busy) is cluster.hub
    cluster.finish(small)
    assert len(cluster.end(large)) == 31


@pytest.mark.slow
def test_a_node_is_refused_for_its_name_its_password_plain_text_or_its_rules(programs, cluster):
    def refusal(*flags, name="west", listen="127.0.0.1:0"):
        return programs.refusal("paceline-server", "node", "--name", name, "--listen", listen,
                                *flags)

    nats = cluster.nats
    cluster.start(nodes="north")
    assert "north" in refusal(*nats.flags(), name="north")
    wrong = programs.folder / "wrong"
    wrong.touch(0o600)
    wrong.write_text("paceline:not the password\n")
    assert "credentials" in refusal("--nats", nats.url, "--nats-ca", nats.certificate,
                                    "--nats-credentials", wrong)
    assert "check --nats-ca" in refusal("--nats", nats.url)
    assert "No such file" in refusal("--nats", nats.url, "--nats-ca", programs.folder / "none.pem")
    port = nats.servers[0].port  # 0.0.0.0 leads there too, but is no loopback address
    assert "tls://" in refusal("--nats", f"nats://0.0.0.0:{port}", "--nats-credentials", wrong)
    assert "--nats-credentials" in refusal("--nats", f"tls://0.0.0.0:{port}")
    in_url = refusal("--nats", f"tls://paceline:{nats.password}@127.0.0.1:{port}")
    assert "--nats-credentials" in in_url and nats.password not in in_url
    assert "--certificate" in refusal(*nats.flags(), listen="0.0.0.0:0")
    assert list(cluster.listed()) == ["hub", "north"]

    cluster.stop()
    config = cluster.wait_until(nats.stream, "the stream")["config"]
    described = json.loads(config["description"])
    config["description"] = json.dumps({**described, "rules": described["rules"] + 1})
    cluster.wait_until(lambda: nats.ask(f"$JS.API.STREAM.UPDATE.{STREAM}", config), "other rules")
    assert "rules" in refusal(*nats.flags())


@pytest.mark.slow
def test_a_node_has_the_hub_check_logins_and_serves_its_pages(club, cluster):
    club.run("user", "add", "Boss", "--role", "admin")
    cluster.start("--time-scale", 20, nodes="north", riders="Ana Ben")
    [north] = cluster.nodes
    with cluster.connect(north) as ana:
        assert ana.welcome.time_scale == 20
        assert ana.refusal("log_in", name="Ana", password="a guess").code == "DENIED"
        assert ana.refusal("resume", token="0" * 64).code == "DENIED"
        assert ana.refusal("list_courses").code == "DENIED"
        assert ana.ask("log_in", name="Ana", password=PASSWORD).name == "Ana"
        assert ana.refusal("list_nodes").code == "DENIED"
        ana.ask("train", setup={"course": "velodrome", "laps": 1, "bots": 1})
        ana.power_w = 400
        assert len(ana.wait_for("results").results) == 2
    assert [login["outcome"] for login in club.json("user", "logins", "Ana")] == \
        ["logged in", "wrong password", "logged in"]

    with cluster.connect(north, "Ben") as ben:
        club.run("user", "ban", "Ben")
        with pytest.raises(Refused, match="banned"):
            ben.wait_until(lambda: False)

    assert fetch(north.url, "/").body == fetch(club.url, "/").body
    assert fetch(north.url, "/api/list_nodes", {}).status == 403
    listed = fetch(north.url, "/api/list_nodes", {}, get_cookie(north.url, "Boss")).json()
    assert [node["name"] for node in listed["nodes"]] == ["hub", "north"]
    cookie, padding = get_cookie(north.url, "Ana"), 3_000_000  # more than one message of NATS holds
    assert post(north, cookie, padding=padding).status == 200
    assert fetch(north.url, f"/rides/{START}.fit", cookie=cookie).body == fit(padding=padding)

    assert fetch(north.url, "/health").status == 200
    assert any('node="north"' in name for name in metrics(club.url))
    assert "north" in club.run("nodes").stdout


@pytest.mark.slow
def test_the_real_client_returns_through_another_node(programs, club, cluster):
    club.add_riders("Ana")
    cluster.start("--time-scale", 4, riders="Ben")
    event = cluster.plan(laps=3)
    owner = cluster.owner(event)
    [carrier] = cluster.others(owner)
    with Balancer(carrier, owner) as balancer:
        log_in(programs, Ana=balancer.url)
        ana = race(programs, "Ana", balancer.url, event)
        cluster.wait_until(lambda: presence(club, event).get("Ana") == "riding", "Ana")
        cluster.ride("Ben", event, owner)
        cluster.fire(event)
        carrier.kill()
        rows = cluster.finish(event)
        assert ana.finish()["you"]["time_s"] == rows["Ana"]["time_s"]


@pytest.mark.slow
def test_the_admins_page_follows_the_nodes_and_drains_one(club, cluster, browser):
    club.run("user", "add", "Boss", "--role", "admin")
    cluster.start()
    north, south = cluster.nodes
    browser.log_in(north.url, "Boss")
    browser.open("#club")
    browser.wait_for("south")
    event = cluster.plan("--bots", 3)
    browser.wait_for(f"race {event}")
    browser.check_looks("nodes")
    browser.press("Drain: south")
    assert "Drain south?" in browser.answer("Drain south")
    south.wait_for_exit(0)
    browser.until(lambda: "south" not in browser.find("section", "Nodes").text, "south to go")
    browser.wait_for(f"race {event}")

    cluster.add_node("west").kill()
    browser.wait_for("It has stopped answering")
    browser.check_looks("silent node")
    assert [node["name"] for node in club.json("nodes") if node["silent"]] == ["west"]
    assert metrics(club.url)['node_healthy{node="west"}'] == 0
    browser.press("Forget: west")
    browser.until(lambda: "west" not in browser.find("section", "Nodes").text, "west to go")


@pytest.mark.slow
def test_a_browser_races_through_a_node(club, cluster, open_tab):  # noqa: F811
    club.add_riders("Ada")
    cluster.start("--time-scale", 6)
    event = cluster.plan("--bots", 2)
    [carrier] = cluster.others(cluster.owner(event))
    tab = open_tab(carrier.url)
    tab.open(f"ride/?event={event}&source=watts:400")
    tab.wait_for("Pen: .*")
    cluster.fire(event)
    tab.wait_for("Results.*")
    assert cluster.check_results(event)["Ada"]["status"] == "finished"


@pytest.mark.slow
def test_the_local_cluster_runs_a_race_and_stops_on_ctrl_c(programs, club):
    folder = programs.folder / "a cluster"
    # A run in the background ignores Ctrl-C, and a shell that inherits that cannot trap it.
    script = programs.start(ROOT / "deploy" / "local-cluster", BUILD / "paceline-server", folder, 0,
                            wrapper=["env", "--default-signal=INT"])
    try:
        lines = [script.stdout.readline().split() for _ in range(3)]
        assert [line[:1] for line in lines] == [["hub"], ["north"], ["south"]], script.stderr.read()
        club.data = folder / "club"
        wait_until(lambda: len(club.json("nodes")) == 3, "the nodes")
        event = club.create_event("--laps", 1000, "--bots", 2, start="+1")
        club.wait_for_state(event, "racing")
        wait_until(lambda: any(event in node["races"] for node in club.json("nodes")[1:]), "a node")
    finally:
        script.send_signal(signal.SIGINT)
        print(*(log.read_text() for log in folder.glob("*.log")))
    programs.finish(script)
    assert not any(is_open(int(url.rstrip("/").rpartition(":")[2])) for _, url in lines)
