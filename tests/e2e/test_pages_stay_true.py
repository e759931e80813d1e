"""An open page follows the club, keeps what its reader is doing, and outlasts outages."""
import pytest

import wire_race
from faulty_link import FaultyLink
from test_survival import restart
from wire_race import heard, ride_until

pytestmark = pytest.mark.slow


def test_a_page_follows_every_change_and_keeps_what_is_typed(club, connect, browser):
    club.run("user", "add", "Olga", "--role", "organiser")
    club.add_riders("Ana")
    browser.send("Emulation.setTimezoneOverride", timezoneId="Asia/Tokyo")
    browser.log_in(club.serve(), "Olga")
    event = club.create_event("--bots", 0, start="2032-01-05T10:30Z")
    browser.follow("Club night")
    assert "0 entered" in browser.wait_for("19:30")
    browser.fill("Delay the start", minutes=12)
    browser.fill("Send", text="Half typ")

    club.run("event", "delay", event, "--minutes", 7)
    browser.wait_for("19:37")
    connect("Ana").ask("add_entry", id=event)
    browser.wait_for("1 entered")
    club.run("event", "edit", event, "--name", "Hill night", "--course", "lake")
    assert "lake" in browser.wait_for("Hill night")
    browser.driver.switch_to.active_element.send_keys("ed")
    assert [browser.field(*where).get_attribute("value") for where in
            (("Send", "text"), ("Delay the start", "minutes"))] == ["Half typed", "12"]
    club.run("event", "cancel", event)
    assert "Race control" not in browser.wait_for("This race was cancelled")


def test_a_cut_at_the_finish_heals_and_the_reader_keeps_their_place(club, connect, browser):
    club.add_riders("Ana", "Ben")
    club.serve("--time-scale", 20)
    watts = {connect("Ana"): 400, connect("Ben"): 1}
    ana, ben = watts
    event = wire_race.start(club, watts, "--laps", 1, "--bots", 8, "--primes", course="criterium")
    with FaultyLink(club.url) as link:
        browser.open(f"race/{event}", link.url)
        ride_until(watts, lambda: "Results so far" in browser.text())
        browser.unfold("Splits")
        link.cut()
        ride_until(watts, lambda: "does not answer" in browser.text())
        ben.power_w = 600
        ride_until(watts, lambda: heard(ana, "results"))
        assert "Live" in browser.text()
        link.mend()
        text = browser.wait_for("Provisional")
        assert "Live" not in text and "does not answer" not in text

        browser.evaluate("scrollTo(0, 300)")
        club.run("ruling", "add", event, "Ana", "--penalty", 5, "--reason", "Early")
        browser.wait_for("Ana: +5 s")
        assert browser.evaluate("document.querySelector('details').open")
        assert 200 < browser.evaluate("scrollY") < 400
        link.stall()
        club.run("event", "finalise", event)
        browser.wait_until_gone("Provisional")

        browser.follow("Results")
        browser.evaluate("document.body.style.minHeight = '3000px', scrollTo(0, 2000)")
        browser.evaluate("arguments[0].click()", browser.find("a", "Club night"))
        browser.wait_for("Download as CSV")
        assert browser.evaluate("scrollY") == 0


def test_an_open_page_follows_entries_a_silent_link_and_a_restart(club, connect, browser):
    club.run("user", "add", "Olga", "--role", "organiser")
    club.add_riders("Ana")
    browser.log_in(club.serve(), "Olga")
    event = club.create_event("--laps", 50, "--bots", 2, start="+10")
    browser.open(f"race/{event}")
    browser.wait_for("Nobody has entered")
    ana = connect("Ana")
    ana.ask("enter", id=event)
    assert "Remove" in browser.wait_for("Riding")
    ana.power_w = 200
    ana.wait_until(lambda: ana.snapshot and ana.snapshot.tick > 60)
    browser.wait_for("Link lost")
    club.crash()
    assert "On the road" in browser.wait_for("The server does not answer")
    browser.check_looks("server-away")
    restart(club)
    text = browser.wait_for("The server has restarted")
    assert "On the road" in text and "does not answer" not in text
    browser.check_looks("paused")


@pytest.mark.parametrize("late", ["get_live", "get_results", "get_roster", "nothing"])
def test_a_page_that_loads_across_the_finish_shows_one_whole_state(club, connect, browser, late):
    club.run("user", "add", "Olga", "--role", "organiser")
    club.add_riders("Ana")
    browser.log_in(club.serve("--time-scale", 30), "Olga")
    event = club.create_event("--laps", 1, "--bots", 2, course="criterium", start="+4")
    ana = connect("Ana")
    ana.ask("enter", id=event)
    browser.driver.execute_script("""
        const [late, event] = arguments, send = window.fetch;
        const released = new Promise(resolve => { window.release = resolve; });
        window.fetch = async (url, options) => {
            if (url.endsWith(late)) await released;
            return send(url, options);
        };
        window.wasMixed = false;
        new MutationObserver(() => {
            const text = document.body.innerText;
            window.wasMixed ||= text.includes('Provisional') && text.includes('Race control');
        }).observe(document.body, {childList: true, subtree: true});
        location.hash = `race/${event}`;""", late, event)
    ana.power_w = 400
    ana.wait_for("results")
    club.wait_for_state(event, "finished")
    browser.driver.execute_script("window.release()")
    assert "Provisional" in browser.wait_for("Give ruling")
    assert not browser.driver.execute_script("return window.wasMixed")
