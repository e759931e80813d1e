"""`workout inspect` on files as people save and edit them, and on broken ones."""

import pytest

from workout_files import fit_workout, zwo

STEPS = """<SteadyState Duration="120" Power="0.5"/>
<IntervalsT Repeat="2" OnDuration="30" OffDuration="60" OnPower="1.25" OffPower="0.5"/>"""
ZWO = zwo(STEPS)
POINTS = [(0, 50), (2, 50), (2, 125), (2.5, 125), (2.5, 50), (3.5, 50), (3.5, 125), (4, 125),
          (4, 50), (5, 50)]
MRC = ("[COURSE HEADER]\nFTP = 300\nMINUTES PERCENT\n[END COURSE HEADER]\n[COURSE DATA]\n"
       + "".join(f"{minutes}\t{percent}\n" for minutes, percent in POINTS) + "[END COURSE DATA]\n")
TIME, REPEAT, POWER = 0, 6, 4

SAME_WORKOUT = {
    "zwo": ZWO,
    "bom, crlf and a declaration": "\ufeff<?xml version='1.0'?>" + ZWO.replace("\n", "\r\n"),
    "utf-16": ZWO.encode("utf-16"),
    "a stray nul": ZWO.replace("<workout>", "\0<workout>"),
    "one line": ZWO.replace("\n", ""),
    "lower case": ZWO.lower().replace("tuesday", "Tuesday"),
    "single quotes and blanks": ZWO.replace('="', " = '").replace('"', "'"),
    "no quotes": ZWO.replace('"', ""),
    "typographic quotes": ZWO.replace('"0.5"', "“0.5”"),
    "a lost quote": ZWO.replace('"120"', '"120'),
    "a lost last quote": ZWO.replace('"0.5"/>', '"0.5/>'),
    "decimal commas": ZWO.replace(".", ","),
    "a stray bracket": ZWO.replace("<workout>", "<workout>)"),
    "bare & and <": zwo(STEPS, '<name>Tuesday</name><description>R&R <3</description>'
                               '<tags><tag name="< FTP">'),
    "comments and cdata": zwo(f'<!-- <Ramp Duration="9"/> -->{STEPS}',
                              "<name><![CDATA[Tuesday]]></name>"),
    "a range and junk": ZWO.replace('Power="0.5"', 'PowerLow="0.4" PowerHigh="0.6" pace="x"', 1),
    "mrc": MRC,
    "mrc with old line ends and commas": MRC.replace("\n", "\r").replace(".", ","),
    "mrc with laps and comments": MRC.replace("2\t125\n", "2  125 ; go\n2 LAP\n\n"),
    "erg": MRC.replace("PERCENT", "WATTS").replace("\t50", " 100").replace("\t125", " 250"),
    "fit": fit_workout((TIME, 120000, POWER, 0, 45, 55), (TIME, 30000, POWER, 0, 1260, 1240),
                       (TIME, 60000, POWER, 0, 50, 50), (REPEAT, 1, 2, 2, 0, 0)),
}

BROKEN = {
    "empty": ("", "the file is empty"),
    "a route": ("<gpx></gpx>", "not a ZWO, ERG, MRC or FIT workout"),
    "no steps": (zwo(""), "no steps"),
    "cut short": (ZWO[:ZWO.index("<Interv")], "the file is cut short"),
    "no power": (ZWO.replace("Power=", "Powr=", 1), "line 4: this SteadyState has no power"),
    "no duration": (ZWO.replace('OnDuration="30"', ""), "line 5: this IntervalsT has no duration"),
    "a misspelt step": (ZWO.replace("SteadyState", "Steady"), "line 4: <Steady> is no kind"),
    "watts for a share": (ZWO.replace("1.25", "250"), "line 5: a step asks for 250 times FTP"),
    "a time of day": (ZWO.replace('"120"', '"2:00"'), 'line 4: Duration is "2:00"'),
    "all zero": (zwo('<SteadyState Duration="60" Power="0"/>'), "next to no power"),
    "shares for percent": (MRC.replace("\t50", "\t0.5").replace("\t125", "\t1.25"), "no power"),
    "running": (zwo(STEPS, "<sportType>run</sportType>"), "a running workout"),
    "too long": (ZWO.replace('"2"', '"99999"'), "limit of 24 hours"),
    "no unit": (MRC.replace("MINUTES PERCENT\n", ""), "line 5: the header has not said"),
    "backwards": (MRC.replace("4\t50", "3\t50"), "line 14: the time goes back"),
    "slopes": (MRC.replace("MINUTES PERCENT", "DISTANCE GRADE WIND"), "a course of slopes"),
    "a repeat of itself": (fit_workout((REPEAT, 0, 2, 2, 0, 0)), "step 1: a repeat does not"),
    "endless repeats": (fit_workout((TIME, 1, POWER, 2, 0, 0), (REPEAT, 0, 2, 2**31, 0, 0)),
                        "limit of 100000 steps"),
}


@pytest.fixture
def save(tmp_path):
    def write(content):
        path = tmp_path / "Tuesday.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path
    return write


def inspect(programs, path, ftp_w=200):
    return programs.json("paceline", "workout", "inspect", path, "--ftp", ftp_w)


def steps_of(workout):
    return [(step["duration_s"], step["start_w"], step["end_w"]) for step in workout["steps"]]


@pytest.mark.parametrize("form", SAME_WORKOUT)
def test_every_way_of_saving_gives_the_same_workout(programs, save, form):
    workout = inspect(programs, save(SAME_WORKOUT[form]))
    assert steps_of(workout) == [(120, 100, 100)] + [(30, 250, 250), (60, 100, 100)] * 2
    assert [workout[key] for key in ("name", "duration_s", "mean_power_w", "warnings")] == \
        ["Tuesday", 300, 130, []]


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_workout_is_named_with_its_fault(programs, save, fault):
    content, cause = BROKEN[fault]
    message = programs.refusal("paceline", "workout", "inspect", save(content))
    assert "Tuesday.txt: " in message and cause in message


def test_cool_downs_fall_ramps_run_as_written_and_words_keep_their_time(programs, save):
    workout = inspect(programs, save(zwo(
        '<Cooldown Duration="10" PowerLow="0.75" PowerHigh="0.40"/>'
        '<Cooldown Duration="10" PowerLow="0.40" PowerHigh="0.75">'
        '<textevent timeoffset="3" message="Say "go" &amp; go"/></Cooldown>'
        '<Ramp Duration="10" PowerLow="0.40" PowerHigh="0.75"/><FreeRide Duration="30"/>')))
    assert steps_of(workout) == [(10, 150, 80), (10, 150, 80), (10, 80, 150), (30, None, None)]
    assert workout["mean_power_w"] == 115
    assert workout["cues"] == [{"time_s": 13, "text": 'Say "go" & go'}]


def test_the_built_in_workouts_can_be_ridden(programs):
    listed = programs.json("paceline", "workout", "list")
    assert len(listed) == 13
    for row in listed[1:]:
        workout = inspect(programs, row["key"])
        assert 1200 <= workout["duration_s"] <= 7200 and 10 < workout["load"] < 120, row
    assert "workout list" in programs.refusal("paceline", "workout", "inspect", "nothing")


def test_real_files_match_their_measured_figures(programs, samples, sample_rows):
    for row in sample_rows("workouts.tsv"):
        path = samples / "workouts" / row["file"]
        if row["special"].startswith("refuse"):
            message = programs.refusal("paceline", "workout", "inspect", path)
            assert "distance" in message.split(path.name)[1] or "running" in message
            continue
        workout, (mean, unit) = inspect(programs, path, 210), row["mean_power"].split()
        assert workout["duration_s"] == pytest.approx(float(row["duration_s"]), abs=0.05), path
        assert workout["mean_power_w"] == pytest.approx(
            float(mean) * (210 if unit == "FTP" else 1), abs=0.1), path
