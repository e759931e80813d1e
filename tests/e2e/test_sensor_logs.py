"""`sensors decode`, and the stored trainer settings."""
import pathlib
import random

import pytest

SAMPLES = pathlib.Path(__file__).parent / "sensor_logs"
LOG = "0 2ad2 4402aa052e00180046\n1000 2ad2 0000aa05\n2000 2a37 0050\n9000 2a37 0051\n"
KEYS = "time_ms", "power_w", "cadence_rpm", "heart_rate_bpm", "speed_kmh"


def decode(programs, content, *flags):
    path = programs.folder / "sensors.log"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [tuple(line[key] for key in KEYS)
            for line in programs.json("paceline", "sensors", "decode", path, *flags)]


def test_each_line_gives_what_a_race_would_be_sent(programs):
    assert decode(programs, LOG) == [(0, 24, 23, 70, 14.5), (1000, 24, 23, 70, 14.5),
                                     (2000, 24, 23, 80, 14.5), (9000, 0, None, 81, None)]
    assert "silent" in programs.run("paceline", "sensors", "decode", "sensors.log").stdout
    assert decode(programs, "5 ant-hr 84ffa5e2a5e6ca3c") == [(5, None, None, 60, None)]
    assert decode(programs, "") == []


@pytest.mark.parametrize("saved", [
    "\ufeff" + LOG.replace("\n", "\r\n"), LOG.encode("utf-16"), LOG.upper().replace(" ", "\t"),
    "# my trainer\n\n" + LOG.replace("\n", "  \n\n").strip()])
def test_a_log_reads_the_same_however_it_was_saved(programs, saved):
    assert decode(programs, saved) == decode(programs, LOG)


def test_a_last_line_that_a_crash_cut_short_costs_only_itself(programs):
    assert decode(programs, LOG + "9500 2a") == decode(programs, LOG)


@pytest.mark.parametrize("line, cause", [
    ("soon 2a37 0050", "TIME_MS CHANNEL HEX"), ("1 2a37", "TIME_MS CHANNEL HEX"),
    ("1 2a99 00", '"2a99" is not a channel'), ("1 2a37 005", "hexadecimal"),
    ("1 2a37 00 50", "without blanks"), ("1 ant-hr 0050", "8 bytes"),
    ("1 2a37 " + "00" * 9999, "at most 512 bytes")])
def test_a_bad_line_is_named(programs, line, cause):
    (programs.folder / "bad.log").write_text(f"{LOG}{line}\n")
    sentence = programs.refusal("paceline", "sensors", "decode", "bad.log", "--json")
    assert "bad.log: line 5: " in sentence and cause in sentence


def test_two_devices_on_one_channel_are_kept_apart(programs):
    log = "0 2a63 0000c800\n10 2a63 00006400 17\n1000 2a63 0000c800\n5000 2a63 00006400 17\n"
    assert [line[1] for line in decode(programs, log)] == [200, 200, 200, 100]


def test_a_speed_sensor_gives_watts_only_with_a_curve(programs):
    log = "0 2a5b 01000000000000\n1000 2a5b 01040000000004\n"
    assert decode(programs, log)[1] == (1000, None, None, None, 30.31)
    assert decode(programs, log, "--curve", "tacx-blue-motion-4", "--wheel", 2000)[1] == (
        1000, pytest.approx(-53 + 8.25 * 28.8), None, None, 28.8)


def mean_power_w(lines):
    """From the first watts on, each holding until the next line."""
    lines = [line for line in lines if line[1] is not None]
    work = sum(line[1] * (after[0] - line[0]) for line, after in zip(lines, lines[1:]))
    return work / (lines[-1][0] - lines[0][0])


@pytest.mark.parametrize("name", ["fec-counts-pages", "bridge-counts-too-slowly",
                                  "crank-torque-frequency"])
def test_a_steady_200_watts_are_credited_however_a_device_counts(programs, name):
    first, *rest = (SAMPLES / f"{name}.log").read_text().splitlines(keepends=True)
    for loss, seed in (0, 0), (0.1, 1), (0.1, 2), (0.1, 3):
        chance = random.Random(seed)
        kept = first + "".join(line for line in rest if chance.random() >= loss)
        assert mean_power_w(decode(programs, kept)) == pytest.approx(200, rel=0.02), seed

    last_ms, channel, packet = rest[-1].split()
    repeats = "".join(f"{int(last_ms) + 250 * n} {channel} {packet}\n" for n in range(1, 41))
    stuck = decode(programs, first + "".join(rest) + repeats)
    assert [line[1] for line in stuck[-29:]] == [0] * 29, "repeated watts end within 3 s"


def test_settings_are_stored_checked_and_never_lost(programs):
    programs.run("paceline", "sensors", "set", "--feel", 40, "--ant-key",
                 "{0x01, 0x23, 0x45, 0x67, 0x89, 0xAB, 0xCD, 0xEF}")
    path = programs.folder / "home/.config/paceline/sensors.ini"
    assert "0123456789abcdef" in path.read_text()
    assert programs.json("paceline", "sensors", "list") == {
        "devices": [], "feel_pct": 40, "wheel_mm": 2105, "curve": "none", "has_ant_key": True}
    assert "16 hexadecimal digits" in programs.refusal("paceline", "sensors", "set", "--ant-key",
                                                       "123", expect=2)
    assert "no trainer is paired" in programs.refusal("paceline", "sensors", "watch")

    broken = "; mine\n[device1]\nsource = keyboard\n"
    path.write_text(broken)
    assert "sensors.ini, line 3" in programs.refusal("paceline", "sensors", "set", "--feel", 50)
    assert path.read_text() == broken
