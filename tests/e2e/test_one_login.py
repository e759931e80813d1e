"""One login for the pages and the ride: the cookie on a WebSocket, and the way back to the ride."""
import contextlib
import json
import urllib.parse

import pytest

import wire_race
from pebble import free_ports
from programs import PASSWORD
from web_client import ask, log_in
from wire_client import Refused, WireClient


def name_by_cookie(url, cookie, origin=None, host=None):
    """The member that such an upgrade logs in as, or why it does not."""
    headers = {"Cookie": f"other=1; {cookie}", **({"Origin": origin} if origin else {})}
    with contextlib.closing(WireClient(url, headers=headers, host=host)) as client:
        try:
            session = client.ask("resume", token="cookie")
        except Refused as refused:
            assert refused.code == "DENIED"
            assert client.refusal("list_logins").code == "DENIED"
            return str(refused)
        assert session.token == "cookie" and client.ask("list_logins").logins
        return session.name


def test_the_cookie_counts_only_from_the_clubs_own_origin(club):
    club.add_riders("Ana")
    url = club.serve()
    cookie, port = log_in(club, "Ana"), int(url.strip("/").rpartition(":")[2])
    own = f"http://127.0.0.1:{port}"
    assert [name_by_cookie(url, cookie, origin) for origin in (own, None)] == ["Ana"] * 2
    assert name_by_cookie(url, cookie, "http://Club.lan", host="club.lan") == "Ana"
    assert name_by_cookie(url, cookie, "http://[::1]:81", host="[::1]:81") == "Ana"
    for origin in ("null", "http://127.0.0.1", f"http://127.0.0.1:{port + 1}", f"{own}.example",
                   f"http://127.0.0.1.example:{port}", f"{own}@example", f"ftp://127.0.0.1:{port}",
                   "http://"):
        assert "origin" in name_by_cookie(url, cookie, origin), origin
    assert name_by_cookie(url, "", own) == name_by_cookie(url, f"x{cookie}", own) == "log in first"
    for dead in ("paceline=stale", "paceline=cookie"):
        assert "has ended" in name_by_cookie(url, dead, own)


def test_behind_a_proxy_the_origin_is_the_public_address(club):
    club.add_riders("Ana")
    inner = f"127.0.0.1:{free_ports(1)[0]}"
    club.serve("--behind-proxy", "--public-address", "club.example:8443", listen=inner)
    club.url = f"ws://{inner}/"
    cookie = log_in(club, "Ana")
    for origin, host, counts in [("https://club.example:8443", "club.example", True),
                                 ("https://club.example:8443", inner, True),
                                 ("https://www.club.example:8443", "www.club.example", True),
                                 ("https://club.example", "club.example", False),
                                 ("http://club.example:8443", "club.example", False),
                                 ("https://shop.club.example:8443", "club.example", False)]:
        assert (name_by_cookie(club.url, cookie, origin, host) == "Ana") == counts, origin


@pytest.mark.parametrize("ending", ["log_out", "change_password", "ban"])
def test_a_login_by_cookie_ends_as_any_other(club, connect, ending):
    club.add_riders("Ana")
    club.serve()
    cookie = log_in(club, "Ana")
    riding, unused = (connect(headers={"Cookie": cookie}) for _ in range(2))
    riding.ask("resume", token="cookie")
    if ending == "ban":
        club.run("user", "ban", "Ana")
    elif ending == "log_out":
        ask(club, "log_out", cookie)
    else:
        ask(club, "change_password", cookie, old_password=PASSWORD, new_password="another one")
    with pytest.raises(Refused) as hang_up:
        riding.listen(5)
    assert hang_up.value.code == unused.refusal("resume", token="cookie").code == "DENIED"


def test_kit_is_kept_with_the_account(club, connect):
    club.add_riders("Ana", "Ben")
    club.serve()
    connect("Ana").ask("set_look", look=0xF0322)
    club.stop()
    club.serve()
    assert [connect(name).session.look for name in ("Ana", "Ben")] == [0x322, 0]
    assert json.loads(connect("Ana").ask("export_me").json)["look"] == {
        "figure": "ponytail", "bike": "disc", "jersey": "pink", "helmet": "automatic",
        "frame": "automatic"}


@pytest.mark.slow
def test_the_pages_lead_to_the_ride_and_back(club, connect, browser):
    club.add_riders("Ana")
    browser.open("", club.serve("--registration", "open", "--time-scale", 20))
    site = browser.site

    def rides():
        return browser.driver.execute_script(
            "return [...document.querySelectorAll('main a[href^=\"/ride\"]')]"
            ".map(link => link.getAttribute('href'))")

    def address_after(button, name, next_path, page):
        browser.driver.delete_all_cookies()
        browser.driver.get(f"{site}?next={urllib.parse.quote(next_path, safe='')}{page}")
        browser.submit(button, name=name, password=PASSWORD)
        if button == "Register":
            browser.submit("Go on", mass=70, height=175, ftp=220)
        browser.until(lambda: not browser.evaluate("document.querySelector('.slim')"), "a new page")
        return browser.driver.current_url.removeprefix(site)
    assert address_after("Log in", "Ana", "/ride/?event=1&a=b", "#account") == "ride/?event=1&a=b"
    assert address_after("Register", "Ben", "/ride/", "#join") == "ride/"
    for elsewhere in ("/health", "/ride/../health", f"{site.removeprefix('http:')}ride/"):
        assert address_after("Log in", "Ana", elsewhere, "#account").startswith("?next=")

    event = club.create_event("--laps", 1, "--bots", 0, start="+600")
    browser.open(f"race/{event}")
    browser.wait_for("Club night")
    assert browser.driver.find_element("css selector", "header a.ride").get_attribute("href") == \
        f"{site}ride/"
    assert rides() == [f"/ride/?event={event}"]
    ana = connect("Ana")
    ana.ask("enter", id=event)
    browser.wait_for("Watch in 3D")
    assert rides() == [f"/ride/?event={event}", f"/ride/?watch={event}"]
    browser.check_looks("ride-links")

    event = wire_race.start(club, {ana: 1}, "--laps", 1000, "--bots", 0)
    club.wait_for_state(event, "racing")
    browser.open(f"race/{event}")
    browser.wait_for("On the road")
    assert rides() == [f"/ride/?event={event}", f"/ride/?watch={event}"], "Ana may come back"
    browser.driver.delete_all_cookies()
    browser.driver.refresh()
    browser.wait_for("On the road")
    assert rides() == [f"/ride/?watch={event}"]
    club.run("event", "end", event)
    browser.wait_for("Provisional")
    assert rides() == [f"/ride/?watch={event}"]
