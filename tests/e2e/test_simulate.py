"""`predict` and `simulate`, as an organiser runs them."""
import collections
import csv

import pytest

SERVER = "paceline-server"
SHORT_RACE = ("simulate", "--course", "velodrome", "--laps", 6, "--bots", 6)


@pytest.fixture
def flat_road(tmp_path):
    """5 km due north, at sea level."""
    points = "".join(f'<trkpt lat="{i * 0.00045:.5f}" lon="0"><ele>0</ele></trkpt>'
                     for i in range(101))
    path = tmp_path / "flat.gpx"
    path.write_text(f'<gpx version="1.1"><trk><trkseg>{points}</trkseg></trk></gpx>')
    return path


@pytest.mark.parametrize("flags, speed_kmh", [
    (("--crr", 0.004), 39.940),
    (("--crr", 0.016), 34.624),
    (("--wind", 5), 29.444),
    (("--wind", 5, "--wind-from", 180), 52.122),
])
def test_predict_settles_at_the_published_speed(programs, flat_road, flags, speed_kmh):
    ride = programs.json(SERVER, "predict", "--course", flat_road, "--power", 300, "--mass", 73,
                         "--bike-mass", 10, "--cda", 0.3, "--temperature", 15, "--humidity", 0,
                         *flags)
    assert ride["finish_speed_kmh"] == pytest.approx(speed_kmh, abs=0.05)
    assert ride["avg_speed_kmh"] < ride["finish_speed_kmh"]
    assert ride["time_s"] == pytest.approx(3.6 * ride["distance_m"] / ride["avg_speed_kmh"], 1e-3)


def test_predict_slows_a_taller_rider_and_prints_a_table(programs):
    ride = ("predict", "--course", "velodrome", "--power", 250, "--mass", 70)
    short, tall = (programs.json(SERVER, *ride, "--height", cm)["time_s"] for cm in (160, 195))
    assert short < tall
    assert "4.50 km" in programs.run(SERVER, *ride).stdout


def test_predict_says_when_the_rider_would_never_arrive(programs, flat_road):
    assert "comes to a stop" in programs.refusal(SERVER, "predict", "--course", flat_road,
                                                 "--power", 0, "--mass", 70)


def test_simulate_ranks_every_bot_and_repeats_with_its_seed(programs):
    first, again, other = (programs.json(SERVER, *SHORT_RACE, "--seed", seed)["results"]
                           for seed in (7, 7, 8))
    assert first == again != other
    assert [row["position"] for row in first] == [1, 2, 3, 4, 5, 6]
    assert [row["time_s"] for row in first] == sorted(row["time_s"] for row in first)
    for row in first:
        assert row["bot"] and row["status"] == "finished" and row["drink_stops"] == 0
        assert 0 <= row["final_energy"] < 1 and row["avg_power_w"] > 100
    assert first[0]["name"] in programs.run(SERVER, *SHORT_RACE, "--seed", 7).stdout


def test_a_level_is_a_threshold_and_higher_is_faster(programs):
    def winner(*flags):
        return programs.json(SERVER, *SHORT_RACE, *flags)["results"][0]["time_s"]

    assert winner("--level", 1) > winner() > winner("--level", 5) == winner("--wkg", 5)


@pytest.mark.parametrize("rate", [1, 7, 60])
def test_a_trace_has_each_rider_at_the_rate_asked_for(programs, tmp_path, rate):
    results = programs.json(SERVER, *SHORT_RACE, "--trace", "race.csv", "--trace-hz", rate)
    with open(tmp_path / "race.csv") as file:
        rows = list(csv.DictReader(file))
    assert ",".join(rows[0]) == ("time_s,rider,distance_m,offset_m,speed_kmh,power_w,"
                                 "drag_factor,energy,state")
    counts = collections.Counter(row["rider"] for row in rows)
    for result in results["results"]:
        assert counts[result["name"]] == pytest.approx(result["time_s"] * rate, abs=1.1)
    states = {row["state"] for row in rows}
    assert {"turn/pull", "bunch/follow", "finish/sprint"} <= states and "" not in states


@pytest.mark.parametrize("flags, code, cause", [
    (("--bots", 0), 2, "--bots"),
    (("--humidity", 300), 2, "--humidity"),
    (("--model", "arcade"), 2, "race"),
    (("--level", 2, "--wkg", 3), 2, "not both"),
    (("--laps", 2, "--minutes", 3), 2, "not both"),
    (("--plot", "missing/race.svg"), 1, "missing/race.svg"),
    (("--trace-hz", 5), 2, "needs --trace"),
    (("--bots", 5000), 1, "has room for"),
    (("--trace", "missing/race.csv"), 1, "missing/race.csv"),
    (("--trace", "/dev/full"), 1, "No space left"),
])
def test_impossible_options_get_one_sentence(programs, flags, code, cause):
    assert cause in programs.refusal(SERVER, "simulate", "--course", "velodrome", *flags,
                                     expect=code)


def test_an_open_road_has_no_laps(programs, flat_road):
    assert "lap" in programs.refusal(SERVER, "simulate", "--course", flat_road, "--laps", 2)


def test_bots_finish_a_real_hilly_ride(programs, samples):
    results = programs.json(SERVER, "simulate", "--bots", 5, "--course",
                            samples / "routes" / "ridewithgps-old-la-honda.gpx")["results"]
    assert all(row["status"] == "finished" and 24 < row["avg_speed_kmh"] < 32 for row in results)
