"""The real window, worked by keyboard and mouse on a private X screen."""
import configparser
import json

import pytest
from PIL import Image

from desktop import Desktop, Window
from fake_trainer import FakeTrainer
from programs import PASSWORD
from simulated_device import SimulatedDevice

YOUR_ORANGE = (0xFF, 0x6B, 0x35)


@pytest.fixture
def desktop(programs):
    screen = Desktop()
    yield screen
    programs.stop_all()
    screen.close()


def stored_settings(programs):
    settings = configparser.ConfigParser(interpolation=None)
    text = (programs.folder / "home/.config/paceline/settings.ini").read_text()
    settings.read_string("[top]\n" + text)
    return settings


def ride_files(programs):
    return list((programs.folder / "home").rglob("*.fit"))


def quit_from_start(programs, window):
    window.wait_for("Start")
    window.press("q")
    programs.finish(window.process)


def test_a_new_rider_sets_up_trains_and_sees_the_result(programs, desktop):
    window = Window(programs, desktop)
    window.press("Down", "Down", "Down", "Return")
    window.wait_for("Rider")
    window.type("7\t181\t240\n")
    window.wait_for("Rider: Weight must be from 20 to 250 kg.*")
    window.type("68,5")
    window.press("Down", "Down", "Down", "Right", "Right", "Down")
    window.type("1500\n\n")
    window.wait_for("Start")

    window.press("Up", "Up", "Return")
    window.wait_for("Training")
    window.press("Left", "Down", *["Left"] * 30, "Down", "Down", *["Left"] * 20, "Right", "Right")
    window.press("Down", "Down", "Right", "t", "t")
    window.press("Return")
    window.wait_for("Ride")
    window.press("p")
    window.wait_for("Ride: Paused")
    window.press("p")
    window.wait_for("Results: 1st of 3")
    window.press("Return")
    window.wait_for("Training")
    window.press("Escape")
    quit_from_start(programs, window)

    settings = stored_settings(programs)
    assert dict(settings["rider"]) == {"mass_kg": "68.5", "height_cm": "181", "ftp_w": "240"}
    assert dict(settings["training"]) == {"course": "velodrome", "laps": "1", "bots": "2",
                                          "bots_wait": "yes"}
    assert len(ride_files(programs)) == 1


def test_the_first_choice_rides_and_only_a_deliberate_step_leaves(programs, desktop):
    window = Window(programs, desktop)
    window.press("Return")
    window.wait_for("Ride")
    window.press("Escape")
    window.wait_for("Leave")
    window.press("Return")
    window.wait_for("Ride")
    window.click(1165, 698)
    window.wait_for("Leave")
    window.click(640, 470)
    window.wait_for("Results: Did not finish")
    window.press("Return")
    quit_from_start(programs, window)
    assert len(ride_files(programs)) == 1


def test_a_ride_survives_the_program_being_told_to_stop(programs, desktop):
    window = Window(programs, desktop)
    window.press("Return")
    window.wait_for("Ride")
    window.process.terminate()
    programs.finish(window.process)
    assert len(ride_files(programs)) == 1


def test_a_member_logs_in_races_and_is_remembered(programs, club, desktop):
    club.add_riders("Ada")
    url = club.serve("--time-scale", 10)
    window = Window(programs, desktop)
    window.press("Down", "Down", "Return")
    window.wait_for("Log in")
    window.type(f"{url}\nAda\nnot the password\n")
    window.wait_for("Log in: Wrong name or password.*")
    window.type(f"{PASSWORD}\n")
    window.wait_for("Races")

    event = club.create_event("--laps", 2, "--bots", 3, start="+8")
    window.wait_for("Races: Club night")
    window.press("Return")
    window.wait_for(r"Pen: 0:0\d")
    position = int(window.wait_for(r"Results: (\d)\w\w of 4")[1])
    window.press("Return")
    window.wait_for("Races: Club night")
    window.press("Escape")
    quit_from_start(programs, window)
    yours, = (row for row in club.json("results", event)["results"] if row["name"] == "Ada")
    assert (yours["status"], yours["position"]) == ("finished", position)

    window = Window(programs, desktop)
    window.press("Down", "Down", "Return")
    window.wait_for("Races: Club night")
    window.press("Escape", "Down", "Down", "Down", "Return")
    window.wait_for("Account")
    window.press("l")
    window.wait_for("Start")
    window.press("Return")
    window.wait_for("Log in")
    window.press("Return")
    window.wait_for("Log in: Your password is missing.*")
    window.press("Escape")
    quit_from_start(programs, window)
    club.stop()


def test_a_ride_from_the_command_line_warns_of_a_lost_trainer(programs, desktop):
    with FakeTrainer(power_w=300) as trainer:
        window = Window(programs, desktop, "train", "--course", "lake", "--bots", 1,
                        "--source", trainer.source, "--json")
        window.wait_for("Ride")
    window.wait_for("Ride: Trainer lost")
    window.press("Escape", "Down", "Return")
    window.wait_for("Results: Did not finish")
    window.press("Return")
    assert json.loads(programs.finish(window.process).stdout)["you"]["status"] == "dnf"


def test_a_rider_pairs_once_then_shifts_gears_and_holds_a_power(programs, desktop, bluez, stick):
    trainer, neighbour = SimulatedDevice(name="KICKR CORE 5F2A"), SimulatedDevice(name="Next door")
    programs.run("paceline", "sensors", "set", "--ant-stick", stick.path)
    window = Window(programs, desktop)
    window.wait_for("Start")
    window.press("Up", "Up", "Return")
    window.wait_for("Pairing")
    bluez.add(trainer)
    window.wait_for("Pairing: Pair KICKR CORE 5F2A")
    window.press("Return")
    window.wait_for("Pairing: KICKR CORE 5F2A, Live")
    window.press("Return")
    window.wait_for("Device")
    window.press("Return")
    window.wait_for("Device: Stop pedalling.*")
    window.wait_for("Device: It is calibrated.")
    trainer.wait_for(lambda: trainer.holds_slope(0))

    window.press("Escape", "Down")
    for name, device, radio in [
            ("ANT. strap 3338", SimulatedDevice("strap", heart_rate_bpm=152), stick),
            ("Assioma L", SimulatedDevice("pedals", 215, name="Assioma L", quirks=["one_sided"]),
             bluez)]:
        radio.add(device)
        window.wait_for(f"Pairing: Pair {name}")
        window.press("Return")
        window.wait_for(f"Pairing: {name}, Live")
        window.press("Down")
    bluez.add(neighbour)
    window.wait_for("Pairing: Pair Next door")
    window.press("Down", "Down", "Down", "Return")
    window.wait_for("Trainer settings")
    window.press(*["Left"] * 10, "Escape", "Escape")
    quit_from_start(programs, window)
    stored = programs.json("paceline", "sensors", "list")
    assert stored["feel_pct"] == 0
    assert [device["roles"] for device in stored["devices"]] == [
        ["resistance", "speed"], ["pulse"], ["power", "cadence"]]

    window = Window(programs, desktop)
    trainer.wait_for(lambda: trainer.connections == 2)
    window.wait_for("Start")
    window.press("Return")
    window.wait_for("Ride")
    window.press("Up", "Prior", "Up")
    trainer.wait_for(lambda: trainer.slopes[-1].grade_pct > 0.5)
    window.press(*["Down"] * 6)
    trainer.wait_for(lambda: trainer.slopes[-1].grade_pct < -0.5)
    window.press("e", "Up")
    trainer.wait_for(lambda: trainer.holds_target(130))
    window.wait_for("Ride")
    window.process.terminate()
    programs.finish(window.process)
    assert trainer.holds_slope(0) and (trainer.connections, neighbour.connections) == (2, 0)


def test_a_trainer_is_paired_by_its_address_and_forgotten(programs, desktop):
    with FakeTrainer() as trainer:
        programs.run("paceline", "sensors", "set", "--ant-stick", "no-stick")
        window = Window(programs, desktop)
        window.press("Up", "Up", "Return", "Down")
        window.type("127.0.0.1:0\n")
        window.wait_for("Pairing: .*port must be.*")
        window.press("BackSpace")
        window.type(f"{trainer.port}\n")
        window.wait_for("Pairing: The trainer at 127.0.0.1, Live")
        trainer.wait_for(lambda: trainer.holds_slope(0))
        window.press("Return", "Up", "Return")
        trainer.wait_for(lambda: not trainer.linked)
        window.wait_for("Pairing")
        window.press("Escape")
        quit_from_start(programs, window)
    assert programs.json("paceline", "sensors", "list")["devices"] == []


def test_a_screenshot_needs_no_display_and_has_the_hud(programs):
    path = programs.folder / "frame.png"
    programs.run("paceline", "train", "--course", "lake", "--bots", 8, "--source", "watts:250",
                 "--time-scale", 20, "--screenshot", path, "--at", 20)
    with Image.open(path) as image:
        frame = image.convert("RGB")
    assert frame.size == (1280, 720)

    def count(box, wanted):
        return sum(pixel == wanted for pixel in frame.crop(box).getdata())

    assert count((40, 40, 220, 116), (255, 255, 255)) > 2000, "the watts"
    assert count((940, 100, 1256, 312), YOUR_ORANGE) > 10000, "your row among the nearby riders"
    assert len(set(frame.crop((440, 300, 840, 700)).getdata())) > 50, "the road and its riders"


def test_a_screenshot_after_the_finish_is_refused(programs):
    path = programs.folder / "frame.png"
    sentence = programs.refusal("paceline", "train", "--course", "velodrome", "--laps", 1,
                                "--bots", 0, "--source", "watts:400", "--time-scale", 50,
                                "--screenshot", path, "--at", 3000)
    assert "choose an earlier --at" in sentence
    assert not path.exists()
