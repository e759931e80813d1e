"""A private X screen, and a rider who works the real window on it with xdotool."""
import os
import re
import subprocess
from typing import Any

from programs import PATIENCE_S, Programs, wait_until

CANVAS_WIDTH = 1280  # the window lays itself out on this many units


class Desktop:
    """The window shrinks to a small screen, which keeps software rendering cheap."""

    def __init__(self, width: int = 480, height: int = 270) -> None:
        self.width = width
        reading, writing = os.pipe()
        self._server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writing), "-screen", "0", f"{width}x{height}x24",
             "-nolisten", "tcp", "-noreset"], pass_fds=[writing], stderr=subprocess.DEVNULL)
        os.close(writing)
        with open(reading) as pipe:
            self.display = ":" + pipe.readline().strip()
        assert self.display != ":", "Xvfb did not start"

    def xdotool(self, *arguments: Any) -> str:
        return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True,
                              env={**os.environ, "DISPLAY": self.display, "LC_ALL": "C.UTF-8"},
                              timeout=PATIENCE_S).stdout.strip()

    def close(self) -> None:
        self._server.terminate()
        self._server.wait()


class Window:
    """`paceline` with these arguments. Its title is "SCREEN: NEWS - Paceline"."""

    def __init__(self, programs: Programs, desktop: Desktop, *arguments: Any) -> None:
        self.desktop = desktop
        self.process = programs.start("paceline", *arguments, env={"DISPLAY": desktop.display})
        self._id = wait_until(lambda: self._ask("search", "--name", " - Paceline$"), "the window")
        desktop.xdotool("windowfocus", "--sync", self._id)

    def _ask(self, *arguments: Any) -> str:
        assert self.process.poll() is None, self.process.communicate()
        return self.desktop.xdotool(*arguments)

    def title(self) -> str:
        return self._ask("getwindowname", self._id).removesuffix(" - Paceline")

    def wait_for(self, pattern: str) -> re.Match:
        try:
            return wait_until(lambda: re.fullmatch(pattern, self.title()), pattern)
        except AssertionError as failure:
            raise AssertionError(f"{failure}; the title is {self.title()!r}") from None

    def press(self, *keys: str) -> None:
        self.desktop.xdotool("key", *keys)

    def type(self, text: str) -> None:
        """A line break presses Enter."""
        self.desktop.xdotool("type", "--delay", 2, "--", text.replace("\n", "\r"))

    def click(self, x: float, y: float) -> None:
        scale = self.desktop.width / CANVAS_WIDTH
        self.desktop.xdotool("mousemove", round(x * scale), round(y * scale), "click", 1)
