"""Whole journeys through the site, on a phone's screen."""
import json
import re

import pytest

from fake_trainer import FakeTrainer
from programs import PASSWORD
from ride_files import write_hill
from riders import race
from web_client import ask, log_in

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1)>"


def set_up_the_club(programs, club, browser):
    """Gives the invite."""
    browser.open(re.search(r"#\S+", club.log.read_text())[0], club.url)
    browser.submit("Register", name="Olga", password=PASSWORD)
    browser.follow("I am not riding yet")
    browser.wait_for("Name your club")
    browser.check_looks("setup-name")
    browser.submit("Save and go on", name="Example Wheelers", colour="#1b4fa0")
    assert "To do" in browser.wait_for("Can riders reach it?"), "loopback is out of their reach"
    browser.check_looks("setup-server")
    browser.follow("Skip to: members")
    browser.submit("Make a link", uses=3)
    browser.press("Copy")
    browser.wait_for("The link is copied")
    invite = browser.clipboard()
    assert browser.scan_qr_code() == invite
    browser.check_looks("setup-members")
    browser.follow(": course")
    browser.fill("Preview", file=write_hill(programs.folder / "hill.gpx"))
    browser.wait_for("An open road of 1.2 km")
    browser.check_looks("setup-course")
    browser.submit("Keep this course", name="Our hill")
    browser.follow("Next: series")
    browser.submit("Make the series", name=f"Cup {MARKUP}", points="10, 6, 4")
    browser.follow("Next: race")
    browser.fill("Plan it", name="Cup", start="2032-01-05T19:30", weeks=2, bots=2)
    browser.check_looks("setup-race")
    browser.press("Plan it")
    browser.wait_for("Cup is planned, with 2 rounds")
    browser.check_looks("club")
    return invite


def test_a_first_evening_and_a_series_of_rated_races(programs, club, open_browser):
    club.serve()  # only races in real time are rated
    olga, ana = open_browser(), open_browser()
    invite = set_up_the_club(programs, club, olga)

    ana.open(invite.removeprefix(olga.site) + ".", club.url)
    ana.wait_for("Join Example Wheelers")
    ana.check_looks("join")
    ana.submit("Register", name="Ana", password=PASSWORD)
    ana.submit("Go on", units="Pounds, feet and inches", mass=15, height=5, inches=6, ftp=230)
    ana.wait_for("Weight must be from 45 to 551 lb")
    ana.check_looks("numbers")
    ana.submit("Go on", mass=150)
    assert "Take a test ride" in ana.wait_for("Welcome, Ana")
    body = club.json("user", "export", "Ana")
    assert [round(body[key]) for key in ("mass_kg", "height_cm", "ftp_w")] == [68, 168, 230]
    ana.press("Enter")
    ana.wait_for("You are entered in Cup, round 1")
    ana.check_looks("welcome")
    ana.follow("Go to your home page")

    names, places = ["Ana", MARKUP, "Cy"], []
    for name in names[1:]:
        programs.run("paceline", "register", "--server", f"<{invite}>.", "--user", name, home=name)
    olga.follow("Races")
    olga.follow("Cup, round 1")
    olga.submit("Delay the start", minutes=7)
    olga.wait_for("to 19:37")
    olga.check_looks("control")
    assert "19:37" in ana.wait_for("has changed the start since you entered")
    ana.check_looks("home-with-a-change")
    for event, watts in enumerate([(700, 550, 350), (350, 700, 550)], 1):
        club.run("event", "edit", event, "--start", "+600", "--course", "velodrome", "--laps", 1)
        trainers = [FakeTrainer("ftms", power_w, 90) for power_w in watts]
        riders = [race(programs, name, club.url, event, "--headless", "--source", trainer.source)
                  for name, trainer in zip(names, trainers)]
        for rider in riders:
            rider.wait_for("in the pen")
        club.run("event", "edit", event, "--start", "+2")
        for rider, trainer in zip(riders, trainers):
            rider.finish()
            trainer.close()
        club.wait_for_state(event, "finished")
        places.append(sorted(names, key=lambda name: -watts[names.index(name)]))

    olga.follow("Results")
    olga.wait_for("Cup, round 2")
    olga.check_looks("past-races")
    olga.follow("Cup, round 2")
    olga.submit("Give ruling", name=MARKUP, seconds=900, reason=MARKUP)
    places[1].append(places[1].pop(0))
    olga.wait_for(f"{MARKUP}: +900 s. {MARKUP}")
    olga.check_looks("results")
    olga.log_out()
    olga.check_looks("front")
    olga.follow("Cup, round 2")
    olga.follow(f"Cup {MARKUP}")
    olga.wait_for("Standings")
    points = {name: sum([10, 6, 4][order.index(name)] for order in places) for name in names}
    assert [row[1:3] for row in olga.rows("Standings")] == \
        [[name, str(points[name])] for name in sorted(names, key=points.get, reverse=True)]
    olga.check_looks("standings")
    assert not olga.driver.find_elements("tag name", "img") and "Organise" not in olga.text()

    career = ask(club, "get_rider", name="Ana")
    assert all(ride["rating_change"] for ride in career["rides"]) and career["starts"] == 2
    assert str(career["rating"]) in ana.wait_for(f"{points['Ana']} points")
    assert [row[1] for row in ana.rows("Latest races")] == ["2", "1"]
    ana.check_looks("home")


def test_a_member_looks_after_their_own_account(programs, club, browser):
    club.run("user", "add", "Ana", "--mass", 58.25, "--height", 165, "--ftp", 210)
    club.serve()
    event = club.create_event(course="lake", start="2032-01-05T19:30Z")
    browser.open(f"race/{event}", club.url)
    browser.press("Enter")
    browser.submit("Log in", name="Ana", password="a wrong one")
    browser.wait_for("Wrong name or password")
    browser.check_looks("login")
    browser.submit("Log in", password=PASSWORD)
    text = browser.wait_for("You are not entered")
    assert "Start" in text and "Race control" not in text and "Edit" not in text
    browser.press("Enter")
    browser.wait_for("You are entered.")
    browser.check_looks("race-to-come")
    browser.press("Withdraw")
    browser.wait_for("You are not entered")
    browser.open("#organise")
    assert "Plan it" not in browser.wait_for("Only an organiser may see this page")

    browser.follow("Account")
    browser.submit("Save my numbers", units="Pounds, feet and inches", ftp="215 W")
    browser.wait_for("Your numbers are saved")
    browser.submit("Save my kit", jersey="Teal")
    browser.wait_for("Your kit is saved")
    browser.submit("Change my name", name="Ana Ash")
    browser.wait_for("You are now Ana Ash")
    browser.submit("Change password", old_password=PASSWORD, new_password="another one")
    browser.wait_for("Your password is changed")
    browser.check_looks("account")
    browser.press("Download my data")
    data = json.loads(browser.downloaded("Ana Ash - data.json").read_text())
    assert (data["mass_kg"], data["height_cm"], data["ftp_w"], data["look"]["jersey"]) == \
        (58.25, 165, 215, "teal")

    browser.driver.get(club.run("user", "reset", "Ana Ash").stdout.strip())
    browser.wait_for("Choose a new password")
    browser.submit("Change password", password=PASSWORD)
    browser.wait_for("Your next races")
    assert log_in(club, "Ana Ash")
    club.run("user", "ban", "Ana Ash")
    browser.wait_for("banned")


def test_a_link_of_an_earlier_release_still_leads_in(club, browser):
    club.add_riders("Olga")
    club.serve()
    code = club.run("invite", "create", "--uses", 2).stdout.strip().rpartition("=")[2]
    browser.open(f"#join/{code}", club.url)
    browser.submit("Register", name="Ana", password=PASSWORD)
    browser.wait_for("Your numbers")
    browser.open("ride/")
    browser.wait_for("Your numbers")
    browser.log_out()
    browser.open("#invite=spent")
    browser.submit("Go on", link=f"<paceline://club.example:7460/?tls=0&invite={code}>.")
    browser.submit("Register", name="Ben", password=PASSWORD)
    browser.wait_for("Your numbers")


def test_the_site_is_worked_by_the_keyboard_alone(club, browser):
    club.run("user", "add", "Olga", "--role", "organiser")
    browser.open("#login", club.serve())
    event = club.create_event(start="+9000")

    def type_at(name, keys):
        for _ in range(40):
            browser.driver.switch_to.active_element.send_keys("\t")
            focused = browser.driver.switch_to.active_element
            if focused.accessible_name.startswith(name):
                return focused.send_keys(keys)
        raise AssertionError(f"the Tab key never comes to {name}")
    browser.wait_for("Password")
    type_at("Name", f"Olga\t{PASSWORD}\n")
    browser.wait_for("Club night")
    type_at("Club night", "\n")
    browser.wait_for("Race control")
    type_at("Enter", " ")
    browser.wait_for("You are entered in")
    assert browser.driver.switch_to.active_element.text == "Withdraw"
    type_at("Cancel the race", "\n")
    browser.wait_for("Cancel Club night?")
    assert browser.driver.switch_to.active_element.text == "Go back"
    browser.check_looks("question")
    type_at("Call it off", "\n")
    club.wait_for_state(event, "abandoned")
