"""The JSON API under the pages, and the pages in a real browser."""
import json
import re

import pytest

from programs import PASSWORD
from ride_files import write_hill
from riders import race
from test_server_accounts import LEAST_RANK, RANKS
from test_survival import restart
from web_client import log_in, send

PUBLIC = {"list_events", "get_results", "list_courses", "list_series", "get_standings",
          "get_live", "get_rider"}
RIDING = {"enter", "train", "resume_training", "leave", "pause", "say", "watch", "follow"}
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.mark.parametrize("pages", ["public", "members"])
def test_every_route_is_refused_below_its_role_and_only_there(club, pages):
    for role in RANKS[1:]:
        club.run("user", "add", role, "--role", role)
    club.serve("--pages", pages)
    for rank in RANKS:
        cookie = "paceline=stale" if rank == "stranger" else log_in(club, rank)
        for path in ("/api/preview_route", "/api/add_route/Loop"):
            status = send(club, path, b"no route", cookie, "application/octet-stream").status
            assert status == (403 if RANKS.index(rank) < 2 else 400)
        status = send(club, "/api/import_users", b"no list", cookie,
                      "application/octet-stream").status
        assert status == (400 if rank == "admin" else 403)
        assert send(club, "/calendar.ics", cookie=cookie).status == \
            (403 if (rank, pages) == ("stranger", "members") else 200)
        for task, least in sorted(LEAST_RANK.items(), key=lambda pair: pair[0] == "log_out"):
            if least == "stranger" or task == "change_password":
                continue
            may = (task in PUBLIC and pages == "public"
                   or task not in RIDING and RANKS.index(rank) >= RANKS.index(least))
            assert (send(club, f"/api/{task}", {}, cookie).status != 403) == may, (rank, task)
        assert send(club, "/api/resume", {}, cookie).status == 403


def test_what_another_site_could_send_and_bad_bodies_are_refused(club):
    club.run("user", "add", "Olga", "--role", "organiser")
    club.serve()
    cookie, series = log_in(club, "Olga"), {"name": "Cup", "points": [3]}
    for kind in ("text/plain", "application/x-www-form-urlencoded", "multipart/form-data"):
        assert send(club, "/api/create_series", series, cookie, kind).status == 400
    assert send(club, "/api/create_series", None, cookie).status == 400
    for body, words in [("", "not JSON"), ("[1]", "JSON object"), ({"nome": "Cup"}, "nome"),
                        ({"points": 3}, "a list"), ({"points": [-1]}, "points"),
                        ({"name": 5}, "name"), ({"name": "a\0b"}, "not JSON")]:
        response = send(club, "/api/create_series", body, cookie)
        assert response.status == 400 and words in json.loads(response.text)["error"]
    assert [send(club, f"/api/{task}", {}).status for task in ("input", "id", "x")] == [404] * 3
    assert club.json("series", "list") == []
    assert "default-src 'self'" in send(club, "/").headers["Content-Security-Policy"]


def test_files_and_answers_have_their_type_and_the_security_headers(club):
    club.serve()
    for path, status, kind in [("/", 200, "text/html"), ("/main.js", 200, "text/javascript"),
                               ("/style.css", 200, "text/css"), ("/health", 200, "text/plain"),
                               ("/paceline.svg", 200, "image/svg+xml"),
                               ("/nothing", 404, "application/json")] * 2:
        response = send(club, path)
        assert response.status == status and response.text
        assert response.headers["Content-Type"] == f"{kind}; charset=utf-8"
        assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
        assert [response.headers[name] for name in (
            "X-Content-Type-Options", "Referrer-Policy", "Cache-Control", "Connection")] == \
            ["nosniff", "no-referrer", "no-store", "close"]


def test_a_cookie_whose_name_only_ends_in_ours_logs_nobody_out(club):
    club.run("user", "add", "Olga", "--role", "organiser")
    club.serve()
    cookie = f"not_paceline=1; {log_in(club, 'Olga')}"
    assert send(club, "/api/list_users", {}, cookie).status == 200


def test_the_calendar_feed_keeps_names_as_text(club):
    club.serve()
    name = "Ω;END:VEVENT,\\" + "é" * 80
    club.run("event", "create", "--name", name, "--course", "lake", "--start", "2032-01-05T19:30Z")
    feed = send(club, "/calendar.ics").text
    assert max(len(line.encode()) for line in feed.split("\r\n")) <= 75
    lines = feed.replace("\r\n ", "").split("\r\n")
    assert "SUMMARY:Ω\\;END:VEVENT\\,\\\\" + "é" * 80 in lines
    assert "DTSTART:20320105T193000Z" in lines and lines.count("END:VEVENT") == 1


@pytest.mark.slow
def test_an_organiser_runs_a_series_from_the_browser(programs, club, browser):
    club.serve("--time-scale", 50)
    browser.driver.get(re.search(r"http://\S+", club.log.read_text())[0])
    browser.wait_for("Join the club")
    browser.check_fits("join")
    browser.submit_and_leave("Register", name="Olga", password=PASSWORD)
    browser.submit("Preview", file=write_hill(programs.folder / "hill.gpx"))
    browser.wait_for("An open road of 1.20 km")
    browser.check_fits("organise")
    browser.submit_and_leave("Keep this course", name="Our hill")
    browser.submit_and_leave("Create", name=f"Cup {MARKUP}", points="10, 6, 4")
    browser.submit("Make a link")
    link = re.search(r"paceline://\S+", browser.wait_for("paceline://"))[0]
    browser.submit_and_leave("Plan it", name="Cup", course="Our hill", start="2032-01-05T19:30",
                             weeks=2, series=f"Cup {MARKUP}", bots=2)
    browser.wait_for("Cup, round 2")
    browser.follow("Cup, round 1")
    browser.submit_and_leave("Delay the start", minutes=7)
    browser.wait_for(":37")
    browser.check_fits("control")

    names, places = ["Ana", MARKUP, "Cy"], []
    for index, name in enumerate(names):
        programs.run("paceline", "register", "--server", link, "--user", name, home=f"home{index}")
    for planned, watts in enumerate([(500, 350, 200), (200, 500, 350)], 1):
        event = club.json("event", "restart", planned, "--minutes", 0.1)["id"]
        for rider in [programs.start("paceline", "race", "--event", event, "--headless", "--source",
                                     f"watts:{power}", home=f"home{index}")
                      for index, power in enumerate(watts)]:
            programs.finish(rider)
        club.wait_for_state(event, "finished")
        places.append(sorted(names, key=lambda name: -watts[names.index(name)]))

    browser.follow("Races")
    browser.wait_for("Results")
    browser.check_fits("calendar")
    browser.follow("Results")
    browser.submit_and_leave("Give ruling", name=MARKUP, seconds=900, reason=MARKUP)
    places[1].append(places[1].pop(0))
    browser.wait_for(f"{MARKUP}: +900 s. {MARKUP}")
    browser.check_fits("results")
    browser.follow("Members")
    browser.submit_and_leave("Do it", name="Cy", action="Make organiser")
    assert ["Cy", "organiser"] in browser.rows()
    browser.check_fits("members")
    browser.follow("Account")
    browser.submit_and_leave("Log out")

    browser.follow("Series")
    browser.follow("Every round counts")
    browser.wait_for("Standings")
    points = {name: sum([10, 6, 4][order.index(name)] for order in places) for name in names}
    assert [row[1:3] for row in browser.rows()] == \
        [[name, str(points[name])] for name in sorted(names, key=points.get, reverse=True)]
    browser.check_fits("standings")
    assert not browser.driver.find_elements("tag name", "img")
    assert "Organise" not in browser.text()
    assert not [line for line in browser.driver.get_log("browser") if line["source"] != "network"]


@pytest.mark.slow
def test_a_race_in_pens_is_followed_live_and_judged_in_the_browser(programs, club, browser):
    club.run("user", "add", "Olga", "--role", "admin")
    club.add_riders("Ana", "Ben")
    url = club.serve("--time-scale", 15)
    browser.driver.get(f"http{url.removeprefix('ws')}#account")
    browser.submit_and_leave("Log in", name="Olga", password=PASSWORD)
    browser.follow("Members")
    members = programs.folder / "members.csv"
    members.write_text("\ufeffOur club;\nName;Weight\nCy;71,5\nDi;heavy\n")
    browser.submit("Import", file=members)
    browser.wait_for("ow 4")
    members.write_text("\ufeffOur club;\nName;Weight\nCy;71,5\n")
    browser.submit("Import", file=members)
    browser.wait_for("Added 1")

    event = club.create_event("--categories", "--primes", "--laps", 3, "--bots", 40, "--seed", 5,
                              course="criterium", start="+14")
    riders = [race(programs, name, url, event, "--headless", "--source", f"watts:{power}")
              for name, power in (("Ana", 800), ("Ben", 170))]
    for rider in riders:
        rider.wait_for("in the pen")
    browser.driver.get(f"http{url.removeprefix('ws')}#race/{event}")
    browser.submit_and_leave("Place", name="Ana", pen="A")
    browser.wait_for("Start list")
    browser.check_fits("start-list")
    assert "Ben" in browser.wait_for(", category D").split(", category C")[1]
    browser.check_fits("live")
    for rider in riders:
        rider.finish()
    assert "W/kg for 1 min" in browser.wait_for("Provisional")
    browser.submit("Show the trace", name="Ana")
    text = browser.wait_for("Ana, at 75 kg")
    browser.check_fits("jury")
    assert "Sprint at" in text and "Seconds behind Ana" in text
    times = [[row["time_s"] for row in club.json("results", event)["results"]
              if row["category"] == pen and row["position"]][:2] for pen in "ABCD"]
    assert text.count("Photo finish") == sum(second - first < 1 for first, second in times) > 0
    browser.submit_and_leave("Make the results final")
    assert "Give ruling" not in browser.wait_for("Reopen")
    browser.follow("Ana")
    assert browser.wait_for("Latest races") and browser.rows()[0][0] == "A1"
    browser.check_fits("rider")
    assert not [line for line in browser.driver.get_log("browser") if line["source"] != "network"]


@pytest.mark.slow
def test_an_open_page_follows_entries_a_silent_link_and_a_restart(club, connect, browser):
    club.run("user", "add", "Olga", "--role", "organiser")
    club.add_riders("Ana")
    pages = f"http{club.serve().removeprefix('ws')}"
    browser.driver.get(f"{pages}#account")
    browser.submit_and_leave("Log in", name="Olga", password=PASSWORD)
    event = club.create_event("--laps", 50, "--bots", 2, start="+10")
    browser.driver.get(f"{pages}#race/{event}")
    browser.wait_for("Nobody has entered")
    ana = connect("Ana")
    ana.ask("enter", id=event)
    assert "Remove" in browser.wait_for("Riding")
    ana.power_w = 200
    ana.wait_until(lambda: ana.snapshot and ana.snapshot.tick > 60)
    browser.wait_for("Link lost")
    club.crash()
    assert "On the road" in browser.wait_for("The server does not answer")
    browser.check_fits("server-away")
    restart(club)
    text = browser.wait_for("The server has restarted")
    assert "On the road" in text and "does not answer" not in text
    browser.check_fits("paused")


@pytest.mark.slow
@pytest.mark.parametrize("late", ["get_live", "get_results", "get_roster", "nothing"])
def test_a_page_that_loads_across_the_finish_shows_one_whole_state(club, connect, browser, late):
    club.run("user", "add", "Olga", "--role", "organiser")
    club.add_riders("Ana")
    pages = f"http{club.serve('--time-scale', 30).removeprefix('ws')}"
    browser.driver.get(f"{pages}#account")
    browser.submit_and_leave("Log in", name="Olga", password=PASSWORD)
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
