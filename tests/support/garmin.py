"""Garmin's own FIT decoder, which its licence keeps out of the project. npm fetches it once."""
import json
import pathlib
import shutil
import subprocess
from typing import Any

from programs import ROOT

FOLDER = ROOT / "build" / "fitsdk"
SCRIPT = """
import fs from 'fs';
import {Decoder, Stream} from '@garmin/fitsdk';
const decoder = new Decoder(Stream.fromBuffer(fs.readFileSync(process.argv[1])));
const whole = decoder.isFIT() && decoder.checkIntegrity(), {messages, errors} = decoder.read();
console.log(JSON.stringify({whole, errors: errors.map(String), ...messages}));
"""


def decode(path: pathlib.Path | str) -> Any:
    if not (FOLDER / "node_modules" / "@garmin").exists():
        if not shutil.which("npm"):
            subprocess.run([ROOT / "deploy" / "install-packages", "npm"], check=True)
        subprocess.run(["npm", "install", "--prefix", FOLDER, "--no-audit", "--no-fund",
                        "--ignore-scripts", "@garmin/fitsdk@21.222.0"], check=True)
    ride = json.loads(subprocess.run(["node", "--input-type=module", "-e", SCRIPT, path],
                                     cwd=FOLDER, check=True, capture_output=True).stdout)
    assert ride["whole"] and ride["errors"] == []
    return ride
