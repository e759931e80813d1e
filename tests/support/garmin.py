"""Garmin's own FIT decoder, which its licence keeps out of the project."""
import json
import pathlib
import subprocess
from typing import Any

import npm

SCRIPT = """
import fs from 'fs';
import {Decoder, Stream} from '@garmin/fitsdk';
const decoder = new Decoder(Stream.fromBuffer(fs.readFileSync(process.argv[1])));
const whole = decoder.isFIT() && decoder.checkIntegrity(), {messages, errors} = decoder.read();
console.log(JSON.stringify({whole, errors: errors.map(String), ...messages}));
"""


def decode(path: pathlib.Path | str) -> Any:
    folder = npm.package("@garmin/fitsdk", "21.222.0")
    ride = json.loads(subprocess.run(["node", "--input-type=module", "-e", SCRIPT, path],
                                     cwd=folder, check=True, capture_output=True).stdout)
    assert ride["whole"] and ride["errors"] == []
    return ride
