"""Shared libraries that change what the machine does to a program."""
import os
import pathlib
import subprocess

from programs import ROOT


def preload(folder: pathlib.Path, name: str) -> dict[str, str]:
    """Builds tests/support/NAME.c in `folder`, and gives the variables that load it."""
    library = folder / f"{name}.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, ROOT / f"tests/support/{name}.c"],
                   check=True)
    return {"LD_PRELOAD": str(library),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}
