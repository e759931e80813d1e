"""Ending a race, and reading its results, in a real browser."""
import pytest

import wire_race
from riders import race
from web_client import send
from wire_race import finishers, ride_until

pytestmark = pytest.mark.slow


def test_an_organiser_is_told_the_cost_and_all_see_both_places(club, connect, browser):
    club.run("user", "add", "Olga", "--role", "organiser")
    club.add_riders("Ana Lindqvist-Moreau", "Ben", "Cy")
    club.run("series", "create", "Cup")
    browser.log_in(club.serve("--time-scale", 10), "Olga")
    watts = {connect("Ana Lindqvist-Moreau"): 120, connect("Ben"): 120, connect("Cy"): 2}
    event = wire_race.start(club, watts, "--laps", 3, "--bots", 4, "--format", "time-trial",
                            "--interval", 1, "--series", "Cup")
    ride_until(watts, lambda: len(finishers(next(iter(watts)))) == 2)

    browser.open(f"race/{event}")
    browser.press("Cancel the race")
    assert "2 people have finished" in browser.answer("Go back")
    browser.check_looks("ending")
    browser.press("End the race")
    assert "1 still riding gets no finish" in browser.answer("End it now")
    browser.wait_for("Provisional")
    browser.submit("Give ruling", name="Cy", kind="Disqualify", reason="Weighed 96 kg")
    assert "Disqualify Cy from Club night?" in browser.answer("Disqualify Cy")
    browser.wait_for("Cy is disqualified")
    assert [row[:2] for row in browser.rows("Results")[4:]] == \
        [["5", "1"], ["5", "1"], ["DSQ", ""]]
    assert "Weighed 96 kg" in browser.text()
    browser.log_out()
    browser.open(f"race/{event}")
    text = browser.wait_for("Verified")
    assert "Cy: disqualified" in text and "96 kg" not in text
    browser.check_looks("both-places")

    def download():
        href = browser.driver.find_element("link text", "Download as CSV").get_attribute("href")
        sheet = send(club, f"/{href.removeprefix(browser.site)}").text
        return sheet.removeprefix("\ufeff").splitlines()
    assert [line.split(",")[:5] for line in download()] == \
        [line.split(",")[:5] for line in club.run("results", event, "--csv").stdout.splitlines()]
    browser.follow("Ben")
    browser.wait_for("Latest races")
    assert browser.rows("Latest races")[0][:2] == ["5", "1"] and "keeps it at" not in browser.text()
    browser.check_looks("rider-places")
    browser.follow("Series")
    browser.follow("Cup")
    browser.wait_for("Standings")
    assert download() == club.run("series", "standings", "Cup", "--csv").stdout.splitlines()


def test_a_race_in_pens_is_followed_live_and_judged_in_the_browser(programs, club, browser):
    club.run("user", "add", "Olga", "--role", "admin")
    club.add_riders("Ana", "Ben")
    url = club.serve("--time-scale", 15)
    browser.log_in(url, "Olga")
    event = club.create_event("--categories", "--primes", "--laps", 3, "--bots", 40, "--seed", 5,
                              course="criterium", start="+14")
    riders = [race(programs, name, url, event, "--headless", "--source", f"watts:{power}")
              for name, power in (("Ana", 800), ("Ben", 170))]
    for rider in riders:
        rider.wait_for("in the pen")
    browser.open(f"#race/{event}")
    browser.submit("Place", name="Ana", pen="A")
    browser.wait_for("Start list")
    browser.check_looks("start-list")
    assert "Ben" in browser.wait_for(", category D").split(", category C")[1]
    browser.check_looks("live")
    for rider in riders:
        rider.finish()
    assert "W/kg for 1 min" in browser.wait_for("Provisional")
    browser.submit("Show the trace", name="Ana")
    text = browser.wait_for("Ana, at 75 kg")
    browser.check_looks("jury")
    assert "Sprint at" in text and "Seconds behind Ana" in text
    times = [[row["time_s"] for row in club.json("results", event)["results"]
              if row["category"] == pen and row["position"]][:2] for pen in "ABCD"]
    assert text.count("Photo finish") == sum(second - first < 1 for first, second in times) > 0
    browser.press("Make the results final")
    assert "Give ruling" not in browser.wait_for("Reopen")
    browser.follow("Ana")
    assert browser.wait_for("Latest races") and browser.rows("Latest races")[0][0] == "A1"
    browser.check_looks("rider")


def test_a_penalised_rider_has_the_table_s_place_in_the_photo_finish(club, connect, browser):
    club.add_riders("Ana", "Ben", "Cy")
    club.serve("--time-scale", 20)
    event = wire_race.run(club, {connect(name): 300 for name in ("Ana", "Ben", "Cy")},
                          "--laps", 1, "--bots", 0)
    first = club.json("results", event)["results"][0]["name"]
    club.run("ruling", "add", event, first, "--penalty", 30, "--reason", "Early")
    browser.open(f"race/{event}", club.url)
    photo = browser.find(".photo", "then +30 s")
    keys = [key.text for key in photo.find_elements("css selector", ".key")]
    assert [key.split(",")[0] for key in keys if "then +30 s" in key] == [f"3 {first}"]
    assert sorted(key.split(",")[0] for key in keys) == \
        [f"{row[0]} {row[1].split('+')[0]}" for row in browser.rows("Results")]
    browser.check_looks("photo-finish")
