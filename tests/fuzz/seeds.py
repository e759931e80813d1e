"""Writes small valid inputs for each fuzz target: seeds.py FOLDER."""
import gzip
import pathlib
import shutil
import sys
import zipfile

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))

from ride_files import write_circle, write_hill, write_ride  # noqa: E402
from workout_files import fit_workout, zwo  # noqa: E402

FIXTURES = pathlib.Path(__file__).parents[1] / "fixtures"
TCX_POINT = ("<Trackpoint><Position><LatitudeDegrees>50.0{0}</LatitudeDegrees><LongitudeDegrees>4"
             "</LongitudeDegrees></Position><AltitudeMeters>{0}</AltitudeMeters></Trackpoint>")
KML = ("<kml><Placemark><LineString><coordinates>4,50,1 4,50.01,2</coordinates></LineString>"
       "</Placemark></kml>")
SEEDS: dict[str, list[str | bytes]] = {
    "routes": ["<TrainingCenterDatabase><Courses><Course><Name>a</Name><Track>"
               + "".join(map(TCX_POINT.format, range(3)))
               + "</Track></Course></Courses></TrainingCenterDatabase>",
               KML, gzip.compress(KML.encode()),
               '{"type": "MultiLineString", "coordinates": [[[4, 50, 1], [4, 50.01, 2]]]}'],
    "workouts": [zwo('<Warmup Duration="60" PowerLow="0.4" PowerHigh="0.7"><textevent '
                     'timeoffset="5" message="Go &amp; go"/></Warmup><IntervalsT Repeat="3" '
                     'OnDuration="30" OffDuration="30" OnPower="1.2" OffPower="0.5"/>'),
                 "[COURSE HEADER]\nFTP = 250\nMINUTES WATTS\n[END COURSE HEADER]\n[COURSE DATA]\n"
                 "0 100\n5.5 200\n[END COURSE DATA]\n[COURSE TEXT]\n10\tGo\t5\n[END COURSE TEXT]\n",
                 "Set 3x\n- Go 9^on <!> 1m30s ramp 50-75% 90rpm\n- 2km 4% slope\n- Z2 HR press lap",
                 fit_workout((0, 60000, 4, 0, 80, 90), (6, 0, 2, 3, 0, 0))],
    "sensors": ["1000 2ad2 4402aa052e00180046\n2000 2a63 2c0000009f000c00e542 2\n3000 2a37 0048\n"
                "4000 ant-fec 1901506400c80030\n5000 ant-power 1001ff5a6400c800\n",
                b"\0\x08\x64\x09\x44\x02\xaa\x05\x2e\0\x18\0\x46", b"\1\1\1\0\0\x10" + bytes(16)],
    "snapshots": [b"\x3c\x09\xc3\x02\xe8\x07\xd0\x0f\x82\x02\x03"],
    "wire": ['{"setup": {"course": "lake", "laps": 2}, "body": {"mass_kg": 61.5}}',
             "paceline://club.example:7460/?pin=" + "ab" * 32 + "&invite=CODE"],
    "member_lists": ['Name;Weight (kg);FTP;Role\r\n"Ana";61,5;230;rider\r\n',
                     "Pen A\nMember #,First name,Surname,Height,Weight in lbs,Weight\n,,,m,,st\n"
                     "1,Ana,Alder,5'6\",128,9 st 2\n\nPen B\nRider,Team\nBen,\nTotal: 2\n"],
    "race_logs": [],
    "cluster": [bytes([kind]) for kind in range(7)],
    "race_states": [bytes([kind, 0, 128, 255]) for kind in range(8)],
}


def main(root: pathlib.Path) -> None:
    for target, seeds in SEEDS.items():
        (root / target).mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (root / target / f"seed-{number}").write_bytes(
                seed.encode() if isinstance(seed, str) else seed)
    write_hill(root / "routes" / "hill", length_m=300)
    with zipfile.ZipFile(root / "routes" / "kmz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("doc.kml", KML)
    write_circle(root / "routes" / "circle", 30)
    write_ride(root / "routes" / "ride", [200] * 5)
    for version in FIXTURES.glob("version-*"):
        shutil.copy(version / "ride.fit", root / "routes" / version.name)
        shutil.copy(version / "1.log", root / "race_logs" / version.name)
        for number, line in enumerate((version / "conversation.txt").read_text().splitlines()):
            (root / "wire" / f"{version.name}-{number}").write_bytes(bytes.fromhex(line[2:]))


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]))
