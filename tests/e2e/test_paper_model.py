"""`simulate --model paper` against what Ding et al. 2020 report, and heat's effect on racers."""
import csv
import xml.etree.ElementTree as ElementTree

import pytest

from ride_files import write_hill

GOOD, POOR = ("--temperature", 25, "--humidity", 50), ("--temperature", 35, "--humidity", 70)
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def ride(programs):
    def run(course, climate=GOOD, level=2, *flags):
        [result] = programs.json("paceline-server", "simulate", "--model", "paper", "--bots", 1,
                                 "--level", level, "--course", course, *climate, *flags,
                                 "--trace", "ride.csv")["results"]
        with open(programs.folder / "ride.csv") as file:
            result["trace"] = [{key: value if key in ("rider", "state") else float(value)
                                for key, value in row.items()} for row in csv.DictReader(file)]
        return result
    return run


def at(result, distance_m):
    return next(row for row in result["trace"] if row["distance_m"] >= distance_m)


def test_the_velodrome(ride):
    good, poor = ride("velodrome"), ride("velodrome", POOR)
    assert good["avg_speed_kmh"] == pytest.approx(55, abs=1.5) and 280 <= good["time_s"] <= 320
    assert poor["avg_speed_kmh"] == pytest.approx(50, abs=1.5)
    assert good["drink_stops"] == 0 and "road/velodrome" in good["trace"][0]["state"]


def test_the_lake_and_the_island(ride):
    lake, island = ride("lake"), ride("island")
    assert lake["avg_speed_kmh"] == pytest.approx(38, abs=1) and lake["drink_stops"] == 3
    assert 0.5 <= lake["avg_speed_kmh"] - island["avg_speed_kmh"] <= 3
    for course, good in ("lake", lake), ("island", island):
        poor = ride(course, POOR)
        assert 0.03 <= 1 - poor["avg_speed_kmh"] / good["avg_speed_kmh"] <= 0.15
        assert at(poor, poor["distance_m"] / 2)["energy"] < 0.2


def test_the_lowest_and_the_highest_level(ride):
    assert ride("lake", GOOD, 1)["avg_speed_kmh"] == pytest.approx(35, abs=1)
    highest = ride("lake", GOOD, 5)
    assert highest["avg_speed_kmh"] == pytest.approx(50, abs=1.5)
    assert 60 <= highest["max_speed_kmh"] <= 70


@pytest.mark.parametrize("course", ["velodrome", "lake", "island"])
@pytest.mark.parametrize("climate", [GOOD, POOR])
def test_the_speed_jumps_at_the_finish(ride, course, climate):
    result = ride(course, climate)
    before = at(result, result["distance_m"] - 300)
    assert result["trace"][-1]["speed_kmh"] - before["speed_kmh"] >= 3


def test_energy_rises_briefly_at_each_drink(ride):
    trace = ride("lake")["trace"]
    stops = [i for i in range(1, len(trace))
             if "drink/stop" in trace[i]["state"] and "drink/stop" not in trace[i - 1]["state"]]
    assert len(stops) == 3
    for quarter, i in enumerate(stops, 1):
        assert trace[i]["distance_m"] == pytest.approx(11750 * quarter / 4, abs=10)
        assert [row["speed_kmh"] for row in trace[i:i + 7]] == [0] * 7
        assert 0.01 <= max(row["energy"] for row in trace[i:i + 70]) - trace[i]["energy"] <= 0.1


def test_riders_are_slow_in_bends_and_faster_by_the_end_of_straights(ride):
    result = ride("lake")
    blocks = range(0, 9 * 1175, 1175)
    corner = sum(at(result, start + 215)["speed_kmh"] for start in blocks)
    straight = sum(at(result, start + 1150)["speed_kmh"] for start in blocks)
    assert 1.2 <= straight / corner <= 1.4
    assert all("road/bends" in at(result, start + 300)["state"] for start in blocks)
    assert all("road/straight" in at(result, start + 900)["state"] for start in blocks)


def test_the_plot_has_speed_energy_and_each_stop(programs, ride):
    ride("lake", GOOD, 2, "--plot", "ride.svg")
    picture = ElementTree.parse(programs.folder / "ride.svg")
    assert len(picture.findall(f"{SVG}polyline")) == 2
    assert len(picture.findall(f"{SVG}circle")) == 2 * 3
    assert {"Speed, km/h", "Energy"} <= {text.text for text in picture.findall(f"{SVG}text")}


def test_a_course_s_name_stays_text_in_the_plot(programs):
    hill = write_hill(programs.folder / "hill.gpx")
    hill.write_text(hill.read_text().replace("One hill", "&lt;script&gt; &amp; co"))
    programs.run("paceline-server", "simulate", "--course", hill, "--plot", "race.svg")
    picture = ElementTree.parse(programs.folder / "race.svg")
    assert picture.find(f"{SVG}text").text.startswith("<script> & co")
    assert len(picture.findall(f"{SVG}polyline")) == 3 * 5


def test_heat_tells_on_racers_over_a_long_race_but_not_a_short_one(programs):
    def racer(minutes, climate):
        return programs.json("paceline-server", "simulate", "--course", "island", "--bots", 1,
                             "--minutes", minutes, *climate)["results"][0]

    good, poor = racer(120, GOOD), racer(120, POOR)
    assert 0.03 < 1 - poor["avg_power_w"] / good["avg_power_w"] < 0.15
    assert poor["final_energy"] < good["final_energy"] - 0.2
    assert good["drinks"] >= 6 and good["drink_stops"] == 0
    assert racer(5, POOR)["avg_power_w"] == pytest.approx(racer(5, GOOD)["avg_power_w"], rel=0.01)
