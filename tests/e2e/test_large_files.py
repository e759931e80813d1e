"""Files at and over their limits, read by programs that have little memory."""
import pytest

from programs import is_sanitized
from test_web import log_in, send

ROAD = ('<gpx><trk><trkseg><trkpt lat="50" lon="8"/>{}<trkpt lat="50.01" lon="8"/>'
        "</trkseg></trk></gpx>")


def capped(megabytes):
    return [] if is_sanitized() else ["prlimit", f"--as={megabytes * 10**6}"]


def test_a_huge_member_list_is_refused_and_the_server_goes_on(programs, club):
    club.run("user", "add", "Olga", "--role", "admin")
    club.serve(wrapper=capped(1000))
    cookie = log_in(club, "Olga")
    path = programs.folder / "members.csv"
    path.write_bytes(b"Name\n" + b"a\n" * 14_000_000)
    answer = send(club, "/api/import_users", path.read_bytes(), cookie, "application/octet-stream")
    assert answer.status == 400 and "at most 10000 members" in answer.text
    assert "at most 10000 members" in club.refusal("user", "import", path, wrapper=capped(1000))
    assert len(club.json("user", "list")) == 1


def test_a_route_is_not_copied_to_be_read(programs):
    path = programs.folder / "road.gpx"
    path.write_text(ROAD.format("<desc>" + "x" * 30_000_000 + "</desc>"))
    course = programs.json("paceline-server", "course", "inspect", path, wrapper=capped(100))
    assert course["length_m"] == pytest.approx(1112, abs=1)


def test_a_track_that_is_commented_out_is_passed_over(programs):
    path = programs.folder / "road.gpx"
    path.write_text(ROAD.format("<!--" + '<trkpt lat="51" lon="9"/>' * 200_000 + "-->"))
    assert programs.json("paceline-server", "course", "inspect", path)["length_m"] == \
        pytest.approx(1112, abs=1)


def test_markup_that_would_swell_in_memory_is_refused(programs):
    path = programs.folder / "road.gpx"
    path.write_text(ROAD.format("".join(f"<a{number}/>" for number in range(1_200_000))))
    assert "too many different names" in programs.refusal("paceline-server", "course", "inspect",
                                                          path, wrapper=capped(1000))
