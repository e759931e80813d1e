"""The real window, worked by keyboard and mouse on a private X screen."""
import array
import configparser
import json
import re

import pytest
from PIL import Image

from desktop import Desktop, Window
from fake_trainer import FakeTrainer
from input_tap import InputTap
from programs import PASSWORD, wait_until
from ride_files import read_ride, write_hill
from riders import journal_size
from simulated_device import SimulatedDevice
from test_survival import restart
from workout_files import write_steps

YOUR_ORANGE = (0xFF, 0x6B, 0x35)


@pytest.fixture
def desktop(programs):
    screen = Desktop()
    yield screen
    programs.stop_all()
    screen.close()


def stored_settings(programs, profile=""):
    settings = configparser.ConfigParser(interpolation=None)
    text = (programs.folder / f"home/.config/paceline/{profile}settings.ini").read_text()
    settings.read_string("[top]\n" + text)
    return settings


def ride_files(programs):
    return list((programs.folder / "home").rglob("*.fit"))


def quit_from_start(programs, window):
    window.wait_for("Start")
    window.press("q")
    programs.finish(window.process)


def test_a_new_rider_sets_up_trains_and_sees_the_result(programs, desktop):
    desktop.add_keys("ΖωήЖан李")
    sound = programs.folder / "sound.raw"
    window = Window(programs, desktop, first_run=True, SDL_AUDIODRIVER="disk",
                    SDL_DISKAUDIOFILE=str(sound))
    window.wait_for("Welcome")
    window.type("Ζωή Жанна 李\n\n7\n181\n240\n")
    window.wait_for("Welcome: Weight must be from 20 to 250 kg.*")
    window.type("68,5\n")
    window.wait_for("Start")
    window.press(*["Down"] * 4, "Return")
    window.wait_for("Rider")
    window.press(*["Down"] * 5, "Right", "Right", "Down")
    window.type("1500\n\n")
    window.wait_for("Start")

    window.press("Up", "Up", "Up", "Return")
    window.wait_for("Training: Lake")
    window.press("Left", "Down", *["Left"] * 30, "Down", "Down", *["Left"] * 20, "Right", "Right")
    window.press("Down", "Down", "Right", "t", "t")
    window.press("Return")
    window.wait_for("Ride")
    window.press("p")
    window.wait_for("Ride: Paused")
    window.press("p")
    window.wait_for("Results: 1st of 3")
    window.press("r")
    window.wait_for("Results: Cooling down")
    window.press("Escape")
    window.wait_for("Results: 1st of 3")
    window.press("Return")
    window.wait_for("Training: .+")
    window.press("Escape")
    quit_from_start(programs, window)

    settings = stored_settings(programs)
    assert dict(settings["rider"]) == {"name": "Ζωή Жанна 李", "mass_kg": "68.5",
                                       "height_cm": "181", "ftp_w": "240"}
    assert dict(settings["training"]).items() >= {"course": "velodrome", "laps": "1", "bots": "2",
                                                  "bots_wait": "yes"}.items()
    assert max(array.array("f", sound.read_bytes())) > 0.02
    assert len(ride_files(programs)) == 1


def test_the_first_choice_rides_and_only_a_deliberate_step_leaves(programs, desktop):
    window = Window(programs, desktop)
    window.press("Return")
    window.wait_for("Ride")
    window.press("Escape", "F1")
    window.wait_for("Ride: Keys")
    window.press("Escape", "l", "c")
    window.wait_for("Ride")
    window.hold("Escape", until="Results: Did not finish")
    window.press("Return")
    quit_from_start(programs, window)
    assert len(ride_files(programs)) == 1
    assert stored_settings(programs)["window"]["large_numbers"] == "yes"


def test_two_riders_keep_their_own_kit_and_units(programs, desktop):
    window = Window(programs, desktop)
    window.wait_for("Start")
    window.press("Up", "Return")
    window.wait_for("Settings")
    window.press("Return", "Right", "Right", "Down", "Down", "Right", "Right", "Right")
    window.wait_for("Kit")
    window.press("Escape", "Down", "Down", "Down", "Left", "Down", "Right", "Up", "Up", "Return")
    window.wait_for("Riders")
    window.press("Down", "Return")
    window.wait_for("Welcome")
    window.press("F2")
    window.wait_for("Welcome: Keyboard")
    window.press("Return", "Right", "Return", "Escape", "Down", "Right", "Down")
    window.type("154\n5'10\n\n")
    quit_from_start(programs, window)
    first, second = stored_settings(programs), stored_settings(programs, "profiles/2/")
    assert (first["kit"]["figure"], first["kit"]["jersey"]) == ("ponytail", "pink")
    assert first["window"]["units"] == second["window"]["units"] == "imperial"
    assert dict(second["rider"]) == {"name": "qw", "mass_kg": "69.9", "height_cm": "177.8",
                                     "ftp_w": "175"}

    window = Window(programs, desktop)
    window.wait_for("Riders")
    window.press("Up", "Return")
    window.wait_for("Start")
    window.resize(400, 225)
    window.click(400, 545)
    window.wait_for("Settings")
    window.press("Escape")
    quit_from_start(programs, window)


def test_a_name_is_typed_and_corrected_from_right_to_left(programs, desktop):
    desktop.add_keys("عمر")
    window = Window(programs, desktop, first_run=True)
    window.wait_for("Welcome")
    window.type("عر")
    window.press("Right")
    window.type("م\n\n70\n181\n240\n")
    quit_from_start(programs, window)
    assert stored_settings(programs)["rider"]["name"] == "عمر"


def test_a_graphics_card_that_is_too_old_is_named(programs, desktop):
    sentence = programs.refusal("paceline", env={"DISPLAY": desktop.display,
                                                 "MESA_GL_VERSION_OVERRIDE": "2.1"})
    assert "OpenGL 3.3" in sentence


def test_a_ride_survives_the_program_being_told_to_stop(programs, desktop):
    window = Window(programs, desktop)
    window.press("Return")
    window.wait_for("Ride")
    window.process.terminate()
    programs.finish(window.process)
    assert len(ride_files(programs)) == 1


@pytest.mark.slow
def test_a_member_logs_in_races_and_is_remembered(programs, club, desktop):
    club.add_riders("Ada")
    url = club.serve("--time-scale", 10)
    window = Window(programs, desktop)
    window.press("c")
    window.wait_for("Log in")
    window.type(f"{url}\n\nnot the password\n")
    window.wait_for("Log in: Wrong name or password.*")
    window.type(f"{PASSWORD}\n")
    window.wait_for("Races")

    event = club.create_event("--laps", 2, "--bots", 3, start="+10")
    window.wait_for("Races: Club night")
    window.press("Return")
    window.wait_for(r"Pen: 0:0\d")
    window.press("Return")
    window.wait_for("Pen: Chat")
    window.type("Good evening, all\n")
    window.wait_for(r"Pen: 0:0\d")
    title = window.wait_for(r"Results: (\d)\w\w of 4(, 1st among people)?")
    position, among_people = title.groups()
    assert bool(among_people) == (position != "1")
    window.press("Return")
    window.wait_for("Races: Club night")
    window.press("Escape")
    quit_from_start(programs, window)
    yours, = (row for row in club.json("results", event)["results"] if row["name"] == "Ada")
    assert (yours["status"], yours["position"]) == ("finished", int(position))

    window = Window(programs, desktop)
    window.press("c")
    window.wait_for("Races: Club night")
    window.press("v")
    window.wait_for("Watch: Ada")
    window.press("Right", "p")
    window.wait_for("Watch: Paused")
    window.press("End", "p", "Prior", "Prior", "Prior")
    window.wait_for("Watch: The end")
    window.press("Escape")
    window.wait_for("Races: Club night")
    window.press("Escape", "s", "Down", "Return")
    window.wait_for("Account")
    window.press("l")
    window.wait_for("Settings")
    window.press("Return")
    window.wait_for("Log in")
    window.press("Return")
    window.wait_for("Log in: Your password is missing.*")
    window.press("Escape", "Escape")
    quit_from_start(programs, window)
    club.stop()


@pytest.mark.slow
def test_a_pasted_invite_leads_to_register_and_a_restart_to_the_new_pen(programs, club, desktop):
    club.add_riders("Olga")
    club.serve("--time-scale", 10)
    window = Window(programs, desktop)
    window.press("c")
    window.wait_for("Log in")
    window.press("Down")
    window.paste(f"<{club.json('invite', 'create')['link']}>.")
    window.wait_for("Log in: Register")
    window.type(f"\n{PASSWORD}\n{PASSWORD}\n")
    window.wait_for("Races")
    event = club.create_event("--laps", 1000, "--bots", 0, start="+600")
    window.wait_for("Races: Club night")
    window.press("Return")
    window.wait_for("Welcome")
    window.type("\n\n58\n165\n210\n")
    window.wait_for("Races: Club night")
    window.press("Return")
    window.wait_for(r"Pen: 9:\d\d")
    assert club.json("user", "export", "Ada")["mass_kg"] == 58
    club.run("event", "edit", event, "--start", "+2")
    window.wait_for("Ride")
    again = club.json("event", "restart", event, "--minutes", 10)["id"]
    window.wait_for(r"Pen: 9:\d\d")
    assert [row["is"] for row in club.json("event", "riders", again)] == ["riding"]
    club.stop()


@pytest.mark.slow
def test_the_window_keeps_a_correction_and_sends_only_its_own_changes(programs, club, desktop):
    club.run("user", "add", "Ada", "--mass", 55, "--ftp", 210)
    window = open_races(programs, desktop, club.serve())
    window.press("Escape")
    quit_from_start(programs, window)
    club.run("user", "edit", "Ada", "--mass", 70)
    path = programs.folder / "home/.config/paceline/settings.ini"
    path.write_text(re.sub(r"(?s)(\[rider].*?ftp_w = )210", r"\g<1>230", path.read_text()))

    window = Window(programs, desktop)
    wait_until(lambda: club.json("user", "export", "Ada")["ftp_w"] == 230, "the new FTP")
    quit_from_start(programs, window)
    assert club.json("user", "export", "Ada")["mass_kg"] == 70
    assert stored_settings(programs)["rider"]["mass_kg"] == "70"
    club.stop()


@pytest.mark.slow
def test_an_intent_is_ridden_and_logged_and_a_crash_leads_back_to_the_race(programs, club, desktop):
    club.add_riders("Ada")
    window = open_races(programs, desktop, club.serve("--time-scale", 4))
    event = club.create_event("--laps", 100, "--bots", 5, start="+600")
    window.wait_for("Races: Club night")
    window.press("Return")
    window.wait_for("Pen: .*")
    club.run("event", "edit", event, "--name", "Late night", "--start", "+1")
    window.wait_for("Ride")
    window.press("t")
    window.wait_for("Ride: Take turns")
    wait_until(lambda: journal_size(programs, "home") > 1000, "a ride worth keeping")
    window.process.kill()
    window.process.wait()

    window = Window(programs, desktop)
    window.wait_for("Interrupted ride: The race is still on")
    window.press("Return")
    window.wait_for("Ride: Take turns")
    club.run("event", "end", event)
    window.wait_for("Results: .*")
    window.press("s", "Escape", "w")
    window.wait_for("Results: Won and lost, from .*")
    window.press("Escape")
    window.wait_for("Results: (?!Won).*")
    window.press("Escape")
    quit_from_start(programs, window)
    [ride] = ride_files(programs)
    assert "late-night" in ride.name and journal_size(programs, "home") == 0
    assert len(read_ride(ride)) > 10
    assert club.json("replay", "verify", event)["status"] == "verified"
    club.stop()


def open_races(programs, desktop, url):
    window = Window(programs, desktop)
    window.press("c")
    window.wait_for("Log in")
    window.type(f"{url}\n\n{PASSWORD}\n")
    window.wait_for("Races")
    return window


@pytest.mark.slow
def test_kit_comes_from_the_account_and_a_change_goes_back(programs, club, connect, desktop):
    club.add_riders("Ada")
    url = club.serve()
    ada = connect("Ada")
    ada.ask("set_look", look=0x320)
    window = open_races(programs, desktop, url)
    window.press("Escape", "s")
    window.wait_for("Settings")
    window.press("Return", "Right", "Right")
    window.wait_for("Kit")
    wait_until(lambda: ada.ask("resume", token=ada.session.token).look == 0x322, "the new kit")
    window.press("Escape", "Escape")
    quit_from_start(programs, window)
    assert stored_settings(programs)["kit"]["jersey"] == "pink"
    club.stop()


@pytest.mark.slow
def test_a_rider_who_gives_up_while_the_server_is_down_gets_a_dnf(programs, club, desktop):
    club.add_riders("Ada")
    window = open_races(programs, desktop, club.serve())
    event = club.create_event("--laps", 50, "--bots", 2, start="+12")
    window.wait_for("Races: Club night")
    window.press("Return")
    window.wait_for("Ride")
    club.crash()
    restart(club)
    window.wait_for("Ride: The race goes on in .*")
    club.crash()
    window.wait_for("Ride: Link lost.*")
    window.hold("Escape", until="Results: The link is down, so the results.*")
    restart(club)
    [row] = wait_until(lambda: [row for row in club.json("results", event)["results"]
                                if row["name"] == "Ada"], "the server to hear of it")
    assert row["status"] == "dnf"
    club.stop()


@pytest.mark.slow
def test_a_spectator_sees_each_countdown_and_then_the_results(programs, club, connect, desktop):
    club.add_riders("Ada", "Ben")
    window = open_races(programs, desktop, club.serve())
    ben = connect("Ben")
    event = club.create_event("--laps", 50, "--bots", 0, start="+12")
    ben.ask("enter", id=event)
    window.wait_for("Races: Club night")
    window.press("v")
    window.wait_for("Watch: The race starts in .*")
    ben.power_w = 300
    ben.wait_until(lambda: ben.snapshot and ben.snapshot.tick > 120)
    club.crash()
    restart(club)
    window.wait_for("Watch: The race goes on in .*")
    connect("Ben").ask("leave", id=event)
    window.wait_for("Past results.*")
    club.stop()


def test_a_ride_from_the_command_line_warns_of_a_lost_trainer(programs, desktop):
    with FakeTrainer(power_w=300) as trainer:
        window = Window(programs, desktop, "train", "--course", "lake", "--bots", 1,
                        "--source", trainer.source, "--json")
        window.wait_for("Ride")
    window.wait_for("Ride: Trainer lost")
    window.hold("Escape", until="Results: Did not finish")
    window.press("Return")
    assert json.loads(programs.finish(window.process).stdout)["you"]["status"] == "dnf"


@pytest.mark.threads
def test_a_frame_that_never_ends_holds_up_no_watt_slope_or_journal(programs, desktop, club):
    club.add_riders("Ada")
    with (InputTap(club.serve("--time-scale", 5)) as tap,
          FakeTrainer(power_w=300) as trainer):
        # Mesa gets no threads: ThreadSanitizer cannot see their atomics, and takes them for races.
        window = Window(programs, desktop, "train", "--server", tap.url, "--user", "Ada",
                        "--course", write_hill(programs.folder / "hill.gpx"), "--bots", 1,
                        "--source", trainer.source, LP_NUM_THREADS="0")
        window.wait_for("Ride")
        [journal] = wait_until(lambda: list(programs.folder.rglob("*.journal")), "a journal")
        with desktop.frozen():
            for power_w in range(301, 305):
                slopes, size = len(trainer.slopes), journal.stat().st_size
                trainer.power_w = power_w
                wait_until(lambda: tap.inputs[-1][1] == power_w, "the new watts")
                wait_until(lambda: len(trainer.slopes) > slopes, "a new slope")
                wait_until(lambda: journal.stat().st_size > size, "the journal to grow")
        window.hold("Escape", until="Results: Did not finish")


@pytest.mark.slow
def test_a_rider_pairs_once_then_shifts_gears_and_holds_a_power(programs, desktop, bluez, stick):
    trainer, neighbour = SimulatedDevice(name="KICKR CORE 5F2A"), SimulatedDevice(name="Next door")
    programs.run("paceline", "sensors", "set", "--ant-stick", stick.path)
    window = Window(programs, desktop)
    window.wait_for("Start")
    window.press("p")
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


def test_settings_that_name_only_a_stick_lead_to_a_choice_of_trainer(programs, desktop, stick):
    trainer = SimulatedDevice()
    stick.add(trainer)
    settings = programs.folder / "home/.config/paceline/settings.ini"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(f"[rider]\nname = Ana\n[sensors]\nsource = {stick.source}\n")
    window = Window(programs, desktop)
    window.wait_for("Start")
    window.press("Return")
    window.wait_for("Start: No ANT. device is paired; choose yours under Trainer and sensors.*")
    window.press("p")
    window.wait_for("Pairing: Pair ANT. trainer 3338")
    assert not trainer.ops
    window.press("Return")
    window.wait_for("Pairing: ANT. trainer 3338, Live")
    trainer.wait_for(lambda: trainer.holds_slope(0))
    window.press("Escape")
    quit_from_start(programs, window)


def test_a_trainer_is_paired_by_its_address_and_forgotten(programs, desktop):
    with FakeTrainer() as trainer:
        programs.run("paceline", "sensors", "set", "--ant-stick", "no-stick")
        window = Window(programs, desktop)
        window.press("p", "Down")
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
    assert count((940, 82, 1256, 228), YOUR_ORANGE) > 0.8 * 316 * 28, "your row in the list"
    assert len(set(frame.crop((440, 300, 840, 700)).getdata())) > 50, "the road and its riders"


def test_a_screenshot_after_the_finish_is_refused(programs):
    path = programs.folder / "frame.png"
    sentence = programs.refusal("paceline", "train", "--course", "velodrome", "--laps", 1,
                                "--bots", 0, "--source", "watts:400", "--time-scale", 50,
                                "--screenshot", path, "--at", 3000)
    assert "choose an earlier --at" in sentence
    assert not path.exists()


@pytest.mark.slow
def test_a_member_tests_the_connection_and_opens_a_quick_race(programs, club, desktop):
    club.add_riders("Ada")
    url = club.serve()
    club.stop()
    window = Window(programs, desktop, url)
    window.wait_for("Log in")
    window.press("F5")
    window.wait_for("Connection test: .*127.0.0.1.*")
    window.press("Escape", "Escape")
    quit_from_start(programs, window)
    url = club.serve()
    programs.run("paceline", "login", "--server", url, "--user", "Ada")
    club.create_event("--categories", "--primes", course="lake", start="+900")
    window = Window(programs, desktop, url)
    window.wait_for("Races: Club night")
    window.press("F5")
    window.wait_for("Connection test: A round trip takes.*")
    window.press("Escape", "n")
    window.wait_for("Quick race: Velodrome")
    window.press("Down", "Down", "Right", "Down", "Right", "Return")
    window.wait_for("Pen: 4:..")
    [start] = [row for row in club.json("event", "starts", 2) if not row["bot"]]
    assert (start["name"], start["start_s"]) == ("Ada", 75)
    window.process.terminate()
    programs.finish(window.process)
    club.stop()


@pytest.mark.slow
def test_a_workout_is_picked_steered_by_single_keys_and_kept(programs, desktop):
    downloads = programs.folder / "home/Downloads"
    (downloads / "coach").mkdir(parents=True)
    write_steps(downloads / "coach/tuesday.zwo", (600, 0.6), (240, 1.2), (600, 0.5))
    with FakeTrainer(heart_rate_bpm=140) as trainer:
        programs.run("paceline", "sensors", "pair", trainer.source)
        window = Window(programs, desktop, first_run=True)
        window.wait_for("Welcome")
        window.type("Ada\n\n75\n178\n200\n")
        window.wait_for("Start")
        window.press("w")
        window.wait_for("Workouts: Ramp test")
        window.press("o")
        window.wait_for("Open a file")
        window.press("Return", "Return")
        window.wait_for("Workouts: Tuesday")
        window.press("Return")
        window.wait_for("Ride: Step 1, 120 W")
        for key, step, target_w in [("n", 2, 240), ("minus", 2, 228), ("r", 3, 95), ("n", 4, 228),
                                    ("Up", 4, 240)]:
            window.press(key)
            window.wait_for(f"Ride: Step {step}, {target_w} W")
            trainer.wait_for(lambda: trainer.holds_target(target_w))
        trainer.power_w = trainer.cadence_rpm = 0
        window.wait_for("Ride: Pedal to go on")
        trainer.power_w, trainer.cadence_rpm = 200, 90
        window.wait_for("Ride: Step 4, 240 W")
        window.press("n")
        window.wait_for("Ride: Step 5, 100 W")
        window.press("n")
        window.wait_for("Results: Workout done")
        window.press("Return")
        window.wait_for("Workouts: Tuesday")
        window.press("Escape", "h")
        window.wait_for("History: 1 ride")
        window.press("Return")
        window.wait_for("History: Tuesday")
        window.press("Escape", "Escape")
        quit_from_start(programs, window)


@pytest.mark.slow
def test_a_dropped_route_is_previewed_ridden_and_offered_back_after_a_crash(programs, desktop):
    window = Window(programs, desktop)
    window.wait_for("Start")
    (programs.folder / "empty.gpx").touch()
    window.drop(programs.folder / "empty.gpx")
    window.wait_for("Road: .*the file is empty.*")
    window.drop(write_hill(programs.folder / "Côte 1.gpx"))
    window.wait_for("Road: 1.2 km")
    window.press("Right", "Down", "Right", "Right", "Right")
    window.wait_for("Road: 905 m")
    window.press("Return")
    window.wait_for("Training: One hill")
    window.press("Return")
    window.wait_for("Ride")
    wait_until(lambda: any(path.stat().st_size > 600 for path in
                           (programs.folder / "home").rglob("*.journal")), "some seconds")
    window.process.kill()
    window.process.wait()
    window = Window(programs, desktop)
    window.wait_for("Interrupted ride")
    window.press("Return")
    quit_from_start(programs, window)
    [ride] = programs.json("paceline", "rides", "list")["rides"]
    assert ride["title"] == "One hill" and len(ride_files(programs)) == 1
    assert stored_settings(programs)["training"]["reversed"] == "yes"
