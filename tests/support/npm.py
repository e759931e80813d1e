"""Other people's checkers that Debian does not have. Each is fetched once, into build/."""
import fcntl
import pathlib
import shutil
import subprocess

from programs import ROOT


def package(name: str, version: str) -> pathlib.Path:
    prefix = ROOT / "build" / "npm" / f"{name.replace('/', '-')}-{version}"
    prefix.mkdir(parents=True, exist_ok=True)
    with open(prefix.parent / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run side by side
        if not (prefix / "package-lock.json").exists():
            if not shutil.which("npm"):
                subprocess.run([ROOT / "deploy" / "install-packages", "npm"], check=True)
            subprocess.run(["npm", "install", "--prefix", prefix, "--no-audit", "--no-fund",
                            "--ignore-scripts", f"{name}@{version}"], check=True)
    return prefix / "node_modules" / name
