"""Ending a race, and reading its results, in a real browser."""
import pytest

import wire_race
from programs import PASSWORD
from web_client import send
from wire_race import finishers, ride_until


def answer(browser, button, agrees):
    browser.submit(button)
    question = browser.wait_for_question()
    words = question.text
    question.accept() if agrees else question.dismiss()
    return words


@pytest.mark.slow
def test_an_organiser_is_told_the_cost_and_all_see_both_places(club, connect, browser):
    club.run("user", "add", "Olga", "--role", "organiser")
    club.add_riders("Ana Lindqvist-Moreau", "Ben", "Cy")
    club.run("series", "create", "Cup")
    pages = f"http{club.serve('--time-scale', 10).removeprefix('ws')}"
    browser.driver.get(f"{pages}#account")
    browser.submit_and_leave("Log in", name="Olga", password=PASSWORD)
    watts = {connect("Ana Lindqvist-Moreau"): 120, connect("Ben"): 120, connect("Cy"): 2}
    event = wire_race.start(club, watts, "--laps", 3, "--bots", 4, "--format", "time-trial",
                            "--interval", 1, "--series", "Cup")
    ride_until(watts, lambda: len(finishers(next(iter(watts)))) == 2)

    browser.driver.get(f"{pages}#race/{event}")
    assert "2 people have finished" in answer(browser, "Cancel the race", agrees=False)
    browser.check_fits("ending")
    assert "1 still riding gets no finish" in answer(browser, "End the race", agrees=True)
    browser.wait_for("Provisional")
    browser.submit_and_leave("Give ruling", name="Cy", kind="Disqualify", reason="Weighed 96 kg")
    assert [row[:2] for row in browser.rows()[4:]] == [["5", "1"], ["5", "1"], ["DSQ", ""]]
    assert "Weighed 96 kg" in browser.text()
    browser.follow("Account")
    browser.submit_and_leave("Log out")
    browser.driver.get(f"{pages}#race/{event}")
    text = browser.wait_for("Verified")
    assert "Cy: disqualified" in text and "96 kg" not in text
    browser.check_fits("both-places")

    def download():
        href = browser.driver.find_element("link text", "Download as CSV").get_attribute("href")
        return send(club, f"/{href.removeprefix(pages)}").text.removeprefix("\ufeff").splitlines()
    assert [line.split(",")[:5] for line in download()] == \
        [line.split(",")[:5] for line in club.run("results", event, "--csv").stdout.splitlines()]
    browser.follow("Ben")
    browser.wait_for("Latest races")
    assert browser.rows()[0][:2] == ["5", "1"] and "keeps it at" not in browser.text()
    browser.check_fits("rider-places")
    browser.follow("Series")
    browser.follow("Cup")
    browser.wait_for("Standings")
    assert download() == club.run("series", "standings", "Cup", "--csv").stdout.splitlines()
