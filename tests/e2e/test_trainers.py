"""The real transports against fakes at the system's edge, with one simulated trainer behind."""
import contextlib
import json
import os
import re
import signal

import pytest

from fake_avahi import FakeAvahi, host_of
from fake_trainer import FakeTrainer
from programs import wait_until
from riders import Rider, log_in, race
from ride_files import write_hill
from simulated_device import SimulatedDevice

TRANSPORTS = ["dircon", "ble", "ble-tacx", "ble-wahoo", "ant"]


class Watch(Rider):
    """`sensors watch` in the background."""

    def __init__(self, programs, *arguments, name="home"):
        self.programs = programs
        self.log = programs.folder / f"watch-{len(programs.started)}.log"
        with open(self.log, "w") as log:
            self.process = programs.start("paceline", "sensors", "watch", *arguments, home=name,
                                          stdout=log, stderr=log)

    def shows(self, pattern):
        """Waits for it in what is printed from now on."""
        seen = len(self.log.read_text())
        try:
            wait_until(lambda: re.search(pattern, self.log.read_text()[seen:])
                       or self.process.poll() is not None, pattern)
        finally:
            assert re.search(pattern, self.log.read_text()[seen:]), self.log.read_text()

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.finish()
        return self.log.read_text()


@pytest.fixture
def attach(bluez, stick):
    """`attach(transport, ...)` puts a simulated trainer behind it, and sets its `source`."""
    with contextlib.ExitStack() as opened:
        def attach_one(transport, *values, **options):
            if transport == "dircon":
                return opened.enter_context(FakeTrainer("ftms", *values, **options))
            device = SimulatedDevice(transport.partition("-")[2] or "ftms", *values, **options)
            device.source = (bluez.add(device) if transport.startswith("ble")
                             else f"{stick.add(device)}@{stick.path}")
            return device
        yield attach_one


@pytest.mark.threads
@pytest.mark.slow
def test_every_transport_races_with_slopes_and_survives_a_drop_out(programs, club, attach):
    trainers = {name: attach(name, 280, name=name) for name in TRANSPORTS}
    wheel = attach("ble-wheel")
    programs.run("paceline", "sensors", "set", "--curve", "cycleops-fluid-2", home="classic")
    sources = {name: trainer.source for name, trainer in trainers.items()}
    sources["classic"] = wheel.source
    club.add_riders(*sources)
    url = club.serve("--time-scale", 8)
    log_in(programs, **dict.fromkeys(sources, url))
    event = club.create_event("--bots", 0, "--wind", 4, start="+5",
                              course=write_hill(programs.folder / "hill.gpx"))
    riders = {name: race(programs, name, url, event, "--headless", "--source", source)
              for name, source in sources.items()}
    for trainer in trainers.values():
        trainer.wait_for(lambda: any(slope.grade_pct > 2 for slope in trainer.slopes), 60)
    before = {name: len(trainer.slopes) for name, trainer in trainers.items()}
    for trainer in trainers.values():
        trainer.drop_link(away_s=3.5)
    rides = {name: rider.finish()["you"] for name, rider in riders.items()}

    for name, trainer in trainers.items():
        you, grades = rides[name], [slope.grade_pct for slope in trainer.slopes]
        assert (you["status"], you["from_trainer"], you["estimated_power"]) == (
            "finished", True, False)
        assert 200 < you["avg_power_w"] < 278, name
        assert "warning: no link to" in riders[name].log.read_text(), name
        assert "gap 1 in the watts is over" in riders[name].log.read_text(), name
        # Wahoo's own control has no wind or draft, so there they shift the slope.
        slack = 3 if name == "ble-wahoo" else 0
        assert 3.5 - slack < max(grades) < 5.5 + slack, name
        assert -5.5 - slack < min(grades[before[name]:]) < -3 + slack, name
        assert grades.index(max(grades)) < grades.index(min(grades)), name
        assert slack or any(abs(slope.wind_mps) > 1 for slope in trainer.slopes), name
        assert trainer.holds_slope(0) and trainer.rudeness == 0, name
        trainer.wait_for(lambda: not trainer.linked)
    assert any(0 < slope.cw_kg_per_m < 0.45 for trainer in trainers.values()
               for slope in trainer.slopes), "somebody felt a draft"
    assert rides["classic"]["estimated_power"]
    assert rides["classic"]["avg_power_w"] == pytest.approx(247, rel=0.02)
    assert re.search("classic .* estimated power", club.run("results", event).stdout)
    assert club.json("replay", "verify", event)["status"] == "verified"


@pytest.mark.slow
def test_fixed_power_eases_ramps_and_is_restored_after_silence(programs, attach):
    trainers = [attach(name, name=name) for name in TRANSPORTS]
    watches = [Watch(programs, "--source", trainer.source, "--erg", 250) for trainer in trainers]

    def all_hold(power_w, **changes):
        for trainer in trainers:
            vars(trainer).update(changes)
        for trainer in trainers:
            trainer.wait_for(lambda: trainer.holds_target(power_w))

    all_hold(250)
    all_hold(100, cadence_rpm=45)
    eased_at = [len(trainer.targets_w) for trainer in trainers]
    all_hold(250, cadence_rpm=85)
    for trainer, start in zip(trainers, eased_at):
        ramp = trainer.targets_w[start:]
        assert ramp == sorted(ramp) and len(set(ramp)) > 4, trainer.name

    for trainer in trainers:
        trainer.silent, trainer.mode = True, "none"
    for watch in watches:
        watch.wait_for("0 W    - rpm    - bpm  no signal")
        watch.wait_for("warning: ")
    for trainer in trainers[:-1]:
        trainer.wait_for(lambda: trainer.connections > 1)
    all_hold(250, silent=False)
    for watch, trainer in zip(watches, trainers):
        watch.stop()
        assert trainer.holds_slope(0), trainer.name


@pytest.mark.slow
def test_quirky_trainers_give_their_watts_and_take_the_slope(programs, attach, bluez):
    quirks = ["split_records", "truncated", "unflagged_cadence", "needs_start", "slow_answers",
              "zero_features", "hidden_ftms", "broken_reads", "no_service_data", "wild_speed"]
    bluez.aborts = 2
    trainers = [attach(transport, 310, 102, name=quirk, quirks=[quirk])
                for quirk in quirks for transport in ("ble", "dircon")]
    watches = [Watch(programs, "--source", trainer.source, "--slope", 4) for trainer in trainers]
    for watch, trainer in zip(watches, trainers):
        watch.wait_for("310 W  102 rpm    - bpm")
        trainer.wait_for(lambda: trainer.holds_slope(4))
    for watch, trainer in zip(watches, trainers):
        watch.stop()
        assert trainer.holds_slope(0) and trainer.rudeness == 0, trainer.name
        assert trainer.connections == 1, trainer.name


@pytest.mark.parametrize("transport, quirk, level", [
    ("ble", "long_levels", 13), ("ble", "short_levels", 13), ("ant", "long_levels", 50)])
def test_a_bike_without_slopes_gets_a_level_in_the_form_it_takes(programs, attach, transport,
                                                                 quirk, level):
    bike = attach(transport, quirks=[quirk])
    watch = Watch(programs, "--source", bike.source, "--slope", 6.2 if level == 13 else 6)
    bike.wait_for(lambda: bike.levels[-1:] == [level])
    watch.stop()
    assert bike.levels[-1] < level / 2


def test_objects_that_bluez_adds_late_are_still_found(programs, attach, bluez):
    bluez.objects_late_s = 0.2
    trainer = attach("ble", 222)
    watch = Watch(programs, "--source", trainer.source, "--slope", 3)
    trainer.wait_for(lambda: trainer.holds_slope(3))
    watch.shows("222 W")
    watch.stop()
    assert trainer.connections == 1 and not trainer.linked


def test_a_bike_with_only_speed_is_offered_a_curve(programs, attach):
    bike = attach("ble", quirks=["no_power"])
    watch = Watch(programs, "--source", bike.source)
    watch.wait_for("gives speed but no watts; choose a power curve")
    watch.stop()
    programs.run("paceline", "sensors", "set", "--curve", "kinetic-road-machine")
    watch = Watch(programs, "--source", bike.source)
    watch.wait_for("222 W    - rpm    - bpm  estimated")
    watch.stop()


def test_pedals_that_repeat_their_last_watts_are_seen_to_coast(programs, attach):
    pedals = [attach(transport, 600, quirks=["sticky_watts"])
              for transport in ("ble-pedals", "ant-pedals")]
    watches = [Watch(programs, "--source", one.source) for one in pedals]
    for watch, one in zip(watches, pedals):
        watch.wait_for("600 W   90 rpm")
        one.cadence_rpm = 0
    for watch in watches:
        watch.shows(r" 0 W +\d+ rpm    - bpm\n")
        assert "warning" not in watch.stop()


@pytest.mark.slow
def test_an_ant_trainer_outlasts_forgotten_orders_a_hung_stick_and_unplugging(programs, attach,
                                                                              stick):
    trainer = attach("ant", 240, quirks=["forgets_orders"])
    watch = Watch(programs, "--source", trainer.source, "--slope", 5)
    trainer.wait_for(lambda: trainer.holds_slope(5))
    assert trainer.ops[:3] == [55, 50, 51] and trainer.rider_kg == 75
    trainer.wait_for(lambda: trainer.mode == "none")
    trainer.wait_for(lambda: trainer.holds_slope(5))

    stick.hung, trainer.power_w = True, 250
    watch.shows("250 W")
    assert stick.resets > 1
    stick.unplug()
    watch.shows("no signal")
    trainer.power_w, trainer.mode = 260, "none"
    stick.plug_in()
    watch.shows("260 W")
    trainer.wait_for(lambda: trainer.holds_slope(5))
    watch.stop()


def test_paired_devices_keep_their_roles_and_a_neighbours_are_never_taken(programs, bluez, stick):
    trainer, twin = SimulatedDevice("ftms", 200, 80), SimulatedDevice("ftms", 999, 60)
    pedals = SimulatedDevice("pedals", 210, 90, name="Pedals")
    strap, neighbour = (SimulatedDevice("strap", heart_rate_bpm=rate) for rate in (150, 99))
    bluez.add(twin)
    stick.add(neighbour)
    programs.run("paceline", "sensors", "set", "--ant-stick", stick.path)
    sources = [bluez.add(trainer), bluez.add(pedals), stick.add(strap)]
    for source in sources:
        programs.run("paceline", "sensors", "pair", source)
    assert not trainer.ops, "pairing leaves a trainer alone"
    assert [(device["name"], device["roles"])
            for device in programs.json("paceline", "sensors", "list")["devices"]] == [
        ("Trainer", ["resistance", "speed"]), ("Pedals", ["power", "cadence"]),
        ("ANT+ strap 3595", ["pulse"])]

    log = programs.folder / "sensors.log"
    watch = Watch(programs, "--slope", 2, "--sensor-log", log)
    watch.wait_for("210 W   90 rpm  150 bpm")
    trainer.wait_for(lambda: trainer.holds_slope(2))
    replayed = programs.json("paceline", "sensors", "decode", log)[-1]
    assert (replayed["power_w"], replayed["heart_rate_bpm"]) == (210, 150)
    pedals.drop_link(away_s=3600)
    strap.drop_link(away_s=3600)
    watch.shows("200 W   80 rpm    - bpm")
    trainer.drop_link(away_s=3600)
    watch.shows("no signal")
    assert not re.search("999 W|99 bpm", watch.stop())
    assert twin.connections == 0 and bluez.overlapping_connects == 0

    left = programs.json("paceline", "sensors", "forget", sources[1].lower())["devices"]
    assert left[0]["roles"] == ["power", "resistance", "cadence", "speed"]
    assert "is not paired" in programs.refusal("paceline", "sensors", "forget", sources[1])


def test_nothing_on_a_stick_is_used_until_its_rider_has_chosen_it(programs, stick):
    neighbours = [SimulatedDevice("ftms", 999), SimulatedDevice("pedals", 999),
                  SimulatedDevice("strap", heart_rate_bpm=99)]
    for neighbour in neighbours:
        stick.add(neighbour)
    trainer = SimulatedDevice("ftms", 230)
    own = stick.add(trainer)
    for source in stick.source, f"ant:trainer@{stick.path}", f"power=ant:0@{stick.path}":
        sentence = programs.refusal("paceline", "sensors", "watch", "--seconds", 2,
                                    "--source", source)
        assert "is paired" in sentence and "`paceline sensors pair`" in sentence
    assert "no ANT+ device is paired" in programs.refusal(
        "paceline", "train", "--course", "velodrome", "--laps", 1, "--headless",
        "--source", stick.source)
    listing = programs.run("paceline", "sensors", "scan", "--seconds", 1, "--ant-stick", stick.path)
    assert f"`paceline sensors pair SOURCE --ant-stick {stick.path}`" in listing.stdout
    assert not trainer.ops

    programs.run("paceline", "sensors", "pair", own, "--ant-stick", stick.path)
    assert "no ANT+ strap is paired" in programs.refusal("paceline", "sensors", "watch",
                                                         "--source", "ant:pulse")
    watch = Watch(programs, "--source", stick.source, "--slope", 1)
    watch.wait_for("230 W   90 rpm    - bpm")
    trainer.wait_for(lambda: trainer.holds_slope(1))
    assert not re.search("999 W|99 bpm", watch.stop())
    assert not any(neighbour.ops for neighbour in neighbours)


@pytest.mark.slow
def test_a_chosen_ant_trainer_that_drops_out_is_waited_for_and_no_other_taken(programs, stick):
    trainer, neighbour = SimulatedDevice("ftms", 230), SimulatedDevice("ftms", 999)
    programs.run("paceline", "sensors", "pair", stick.add(trainer), "--ant-stick", stick.path)
    stick.add(neighbour)
    watch = Watch(programs, "--source", stick.source, "--slope", 1)
    trainer.wait_for(lambda: trainer.holds_slope(1))
    trainer.power_w = 235
    trainer.drop_link(away_s=4)
    watch.shows("235 W")
    assert "999 W" not in watch.stop() and not neighbour.ops


def test_a_torque_frequency_meter_asks_for_its_offset_and_then_gives_watts(programs, attach):
    srm = attach("ant-pedals", 200, quirks=["torque_frequency"])
    watch = Watch(programs, "--source", srm.source)
    watch.wait_for("has not sent its zero offset; take your feet off the pedals")
    assert not re.search(r"[1-9]\d* W", watch.log.read_text())
    srm.cadence_rpm = 0
    watch.shows(r" 0 W .* bpm\n")
    srm.cadence_rpm = 90
    watch.shows("(199|200|201) W   90 rpm")
    watch.stop()
    next_ride = Watch(programs, "--source", srm.source, "--sensor-log", "srm.log")
    next_ride.shows("(199|200|201) W   90 rpm")
    assert "zero offset" not in next_ride.stop()
    assert programs.json("paceline", "sensors", "decode", "srm.log")[-1]["power_w"] > 190
    srm.cadence_rpm = 0
    assert programs.run("paceline", "sensors", "calibrate", srm.source).stdout == "Calibrated.\n"


@pytest.mark.slow
def test_a_bridge_that_counts_slowly_gives_all_its_watts_and_none_in_a_coast(programs, attach):
    bridges = [attach(transport, 200, quirks=["slow_count", "sticky_watts"])
               for transport in ("ble-pedals", "ant-pedals")]
    watches = [Watch(programs, "--source", bridge.source) for bridge in bridges]
    for watch, bridge in zip(watches, bridges):
        watch.wait_for("12 s ")
        watts = [int(found) for found in re.findall(r"(\d+) W", watch.log.read_text())]
        assert watts[3:12] == [200] * 9, bridge.source
    for bridge in bridges:
        bridge.cadence_rpm = 0
    for watch in watches:
        watch.shows(r" 0 W +\d+ rpm    - bpm\n")
        watch.stop()


def test_a_log_replays_the_watts_of_whichever_device_had_the_role(programs, attach):
    trainer, pedals = attach("dircon", 200), attach("ble-pedals", 260)
    log = programs.folder / "sensors.log"
    watch = Watch(programs, "--source", f"power={trainer.source}",
                  "--source", f"cadence={pedals.source}", "--sensor-log", log)
    wait_until(lambda: log.exists() and log.read_text().count(" 2a63 ") > 35, "the pedals")
    assert "200 W" in watch.stop()
    assert programs.json("paceline", "sensors", "decode", log)[-1]["power_w"] == 200


def test_a_scan_lists_all_three_transports_with_sources_that_work(programs, bus, bluez, stick):
    expected = {
        bluez.add(SimulatedDevice(name="KICKR CORE", quirks=["hidden_ftms"])): "KICKR CORE",
        bluez.add(SimulatedDevice("tacx", name="Neo\x1b[2J")): "Neo\ufffd[2J",
        bluez.add(SimulatedDevice("strap", name="Пульс")): "Пульс",
        stick.add(SimulatedDevice()): "ANT+ trainer 3338",
        stick.add(SimulatedDevice()): "ANT+ trainer 3595",
        stick.add(SimulatedDevice("wheel")): "ANT+ speed and cadence sensor 3852"}
    with FakeTrainer(power_w=275, name="Justo 1234") as trainer, FakeAvahi(bus, trainer):
        by_name = f"dircon:{host_of(trainer)}:{trainer.port}"
        expected[by_name] = "Justo 1234"
        found = programs.json("paceline", "sensors", "scan", "--ant-stick", stick.path)
        assert {row["source"]: row["name"] for row in found} == expected
        assert all("resistance" in row["roles"] for row in found if row["name"] == "KICKR CORE")
        watch = Watch(programs, "--source", by_name)
        watch.wait_for("275 W")
        watch.stop()


def test_a_trainer_paired_by_its_address_is_not_mistaken_for_the_next_one_there(programs, bus):
    with FakeTrainer(power_w=275) as trainer, FakeAvahi(bus, trainer) as avahi:
        source = f"dircon:127.0.0.1:{trainer.port}"
        programs.run("paceline", "sensors", "pair", source)
        avahi.prefix = "neighbour"
        trainer.ops.clear()
        watch = Watch(programs, "--slope", 4)
        watch.wait_for("not on this network")
        assert "275 W" not in watch.stop() and not trainer.ops

        programs.run("paceline", "sensors", "pair", source)
        watch = Watch(programs)
        watch.wait_for("275 W")
        watch.stop()


def test_an_address_that_was_paired_without_a_name_gains_one(programs, bus):
    with FakeTrainer(power_w=275) as trainer:
        source = f"dircon:127.0.0.1:{trainer.port}"
        programs.run("paceline", "sensors", "pair", source)
        notes = programs.folder / "home/.config/paceline/device-notes.ini"
        with FakeAvahi(bus, trainer):
            watch = Watch(programs)
            watch.wait_for("275 W")
            watch.stop()
        assert host_of(trainer) in notes.read_text()
        programs.run("paceline", "sensors", "forget", source)
        assert host_of(trainer) not in notes.read_text()


def scan_warnings(programs, *arguments, **options):
    done = programs.run("paceline", "sensors", "scan", "--seconds", 1, "--json", *arguments,
                        **options)
    return done.stderr, [row["name"] for row in json.loads(done.stdout)]


def test_a_scan_with_nothing_to_search_with_says_what_to_do(programs):
    warnings, names = scan_warnings(programs, "--ant-stick", "no-stick")
    assert names == []
    for advice in "systemctl start bluetooth", "no-stick; plug it in", "install avahi-daemon":
        assert advice in warnings


def test_each_missing_part_gets_its_sentence_while_the_others_work(programs, bus, bluez, stick):
    strap = stick.add(SimulatedDevice("strap", heart_rate_bpm=120))
    bluez.add(SimulatedDevice(name="Blue"))
    on_stick = "--ant-stick", stick.path
    bluez.powered = False
    warnings, names = scan_warnings(programs, *on_stick)
    assert "Bluetooth is off; switch it on" in warnings and names == ["ANT+ strap 3338"]
    bluez.has_adapter = False
    assert "no Bluetooth adapter; plug in" in scan_warnings(programs, *on_stick)[0]

    bluez.has_adapter = bluez.powered = True
    no_key = {"PACELINE_ANT_KEY": None}
    warnings, names = scan_warnings(programs, *on_stick, env=no_key)
    assert "thisisant.com" in warnings and names == ["Blue"]
    assert "thisisant.com" in programs.refusal("paceline", "train", "--course", "lake",
                                               "--headless", "--source", stick.source, env=no_key)
    (programs.folder / "plain").write_text("kept")
    assert "not a serial port" in scan_warnings(programs, "--ant-stick", "plain")[0]
    assert (programs.folder / "plain").read_text() == "kept"

    watch = Watch(programs, "--source", f"{strap}@{stick.path}")
    watch.wait_for("120 bpm")
    assert "another program is using" in scan_warnings(programs, *on_stick)[0]
    watch.stop()


def test_a_stick_without_permission_says_how_to_get_it(programs, stick):
    stick.path.chmod(0)
    # For root, permissions count only without this capability.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    warnings, _ = scan_warnings(programs, "--ant-stick", stick.path, wrapper=unprivileged)
    assert "no permission" in warnings and "dialout" in warnings


def test_a_trainer_that_a_phone_holds_is_explained_and_taken_once_it_is_free(programs, attach):
    trainer = attach("ble", 205)
    trainer.held_by_phone = True
    watch = Watch(programs, "--source", trainer.source)
    watch.wait_for("close any phone or tablet app")
    trainer.held_by_phone = False
    watch.shows("205 W")
    watch.stop()


def test_devices_are_calibrated_where_they_offer_it(programs, attach, stick):
    spin_down = "pedal up to 36 km/h\nstop pedalling"
    for transport, words in [("ble", spin_down), ("ble-tacx", spin_down), ("ant", spin_down),
                             ("ble-pedals", "feet off"), ("ant-pedals", "feet off")]:
        device = attach(transport)
        done = programs.run("paceline", "sensors", "calibrate", device.source)
        assert words in done.stderr and done.stdout == "Calibrated.\n", transport
        assert device.calibrations == 1
    assert "offers no calibration" in programs.refusal("paceline", "sensors", "calibrate",
                                                       attach("ble-strap").source)
