"""The CSV files behind the pages' download links."""
import codecs
import csv
import urllib.parse

from raw_sockets import fetch, log_in

SERIES = 'Coupe d\'été "A/B"; 100% + ?#\\'


def test_results_and_standings_download_as_the_commands_print_them(club, connect):
    club.add_riders("José")
    club.run("series", "create", SERIES)
    club.serve("--time-scale", 30, "--pages", "members")
    jose = connect("José")
    event = club.create_event("--laps", 1, "--bots", 2, "--series", SERIES, start="+1")
    jose.ask("enter", id=event)
    jose.power_w = 400
    jose.wait_for("results")
    quoted = urllib.parse.quote(SERIES, safe="")
    results, standings = f"/results/{event}.csv", f"/standings/{quoted}.csv"
    assert [fetch(club.url, path).status for path in (results, standings)] == [403, 403]
    cookie, day = log_in(club.url, "José"), club.json("event", "list")[0]["start"][:10]
    for path, command, names in [
            (results, ("results", event),
             (f"Club_night-{day}-results", f"Club%20night-{day}-results")),
            (standings, ("series", "standings", SERIES),
             ("Coupe_d___t____A_B___100_______-standings", f"{quoted}-standings"))]:
        response = fetch(club.url, path, None, cookie)
        assert response.body.startswith(codecs.BOM_UTF8) and "José".encode() in response.body
        assert response.body.decode("utf-8-sig").splitlines() == \
            club.run(*command, "--csv").stdout.splitlines()
        assert response.headers["Content-Type"] == "text/csv; charset=utf-8"
        assert response.headers["Content-Disposition"] == \
            "attachment; filename=\"{}.csv\"; filename*=UTF-8''{}.csv".format(*names)

    club.stop()
    club.serve()
    assert fetch(club.url, standings).status == 200
    rows = csv.DictReader(fetch(club.url, results).body.decode("utf-8-sig").splitlines())
    assert [row["avg_power_w"] for row in rows if row["name"] == "José"] == [""]
    for path in ("/results/9.csv", "/results/x.csv", f"/results/{2**32 + event}.csv",
                 "/results/.csv", f"/results/{event}", "/standings/None.csv", "/standings/%FF.csv"):
        assert fetch(club.url, path).status == 404, path
