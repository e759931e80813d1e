"""A private X screen, and a rider who works the real window on it with xdotool.

PACELINE_SHOTS names a folder for a picture of every screen that a test waits for, and
PACELINE_SCREEN a size for them, such as 1280x720.
"""
import contextlib
import ctypes
import os
import pathlib
import re
import signal
import subprocess
from typing import Any, Iterator

from PIL import Image, ImageGrab
from Xlib import X
from Xlib.display import Display
from Xlib.protocol import event

from programs import PATIENCE_S, Programs, wait_until

CANVAS_WIDTH = 1280  # the window lays itself out on this many units
UNICODE_KEYSYMS = 0x1000000
SPARE_KEYS = 210  # key codes from here on are for media and brightness


def next_of(display: Display, kind: int) -> Any:
    found = display.next_event() if display.pending_events() else None
    return found if found and found.type == kind else None


def hand_over(display: Display, text: str) -> None:
    """As the owner of a selection."""
    asked = wait_until(lambda: next_of(display, X.SelectionRequest), "the window to ask for it")
    asked.requestor.change_property(asked.property, asked.target, 8, text.encode())
    asked.requestor.send_event(event.SelectionNotify(
        time=asked.time, requestor=asked.requestor, selection=asked.selection,
        target=asked.target, property=asked.property))
    display.sync()


class Desktop:
    """The window shrinks to a small screen, which keeps software rendering cheap."""

    def __init__(self) -> None:
        size = os.environ.get("PACELINE_SCREEN", "480x270")
        reading, writing = os.pipe()
        self._server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writing), "-screen", "0", f"{size}x24",
             "-nolisten", "tcp", "-noreset"], pass_fds=[writing], stderr=subprocess.DEVNULL)
        os.close(writing)
        with open(reading) as pipe:
            self.display = ":" + pipe.readline().strip()
        assert self.display != ":", "Xvfb did not start"

    def xdotool(self, *arguments: Any) -> str:
        return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True,
                              env={**os.environ, "DISPLAY": self.display, "LC_ALL": "C.UTF-8"},
                              timeout=PATIENCE_S).stdout.strip()

    def add_keys(self, characters: str) -> None:
        """For good: xdotool lends a key only for a moment, which a slow window can miss."""
        x11 = ctypes.CDLL("libX11.so.6")
        x11.XOpenDisplay.restype = ctypes.c_void_p
        display = ctypes.c_void_p(x11.XOpenDisplay(self.display.encode()))
        symbols = [UNICODE_KEYSYMS + ord(character) for character in characters for _ in range(2)]
        x11.XChangeKeyboardMapping(display, SPARE_KEYS, 2,
                                   (ctypes.c_ulong * len(symbols))(*symbols), len(characters))
        x11.XCloseDisplay(display)

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        """Every window's frame waits until this ends."""
        self._server.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._server.send_signal(signal.SIGCONT)

    def picture(self) -> Image.Image:
        return ImageGrab.grab(xdisplay=self.display)

    def close(self) -> None:
        self._server.terminate()
        self._server.wait()


class Window:
    """`paceline` with these arguments. Its title is "SCREEN: NEWS - Paceline"."""

    def __init__(self, programs: Programs, desktop: Desktop, *arguments: Any,
                 first_run: bool = False, **env: str) -> None:
        settings = programs.folder / "home/.config/paceline/settings.ini"
        if not first_run and not settings.exists():
            settings.parent.mkdir(parents=True, exist_ok=True)
            settings.write_text("[rider]\nname = Ada\n")
        self.desktop = desktop
        self.process = programs.start(
            "paceline", *arguments, env={"DISPLAY": desktop.display, "LP_NUM_THREADS": "1",
                                         "SDL_AUDIODRIVER": "none", **env})
        self._id = wait_until(lambda: self._ask("search", "--name", " - Paceline$"), "the window")
        desktop.xdotool("windowfocus", "--sync", self._id)

    def _ask(self, *arguments: Any) -> str:
        assert self.process.poll() is None, self.process.communicate()
        return self.desktop.xdotool(*arguments)

    def title(self) -> str:
        return self._ask("getwindowname", self._id).removesuffix(" - Paceline")

    def wait_for(self, pattern: str) -> re.Match:
        try:
            match = wait_until(lambda: re.fullmatch(pattern, self.title()), pattern)
        except AssertionError as failure:
            raise AssertionError(f"{failure}; the title is {self.title()!r}") from None
        if folder := os.environ.get("PACELINE_SHOTS"):
            name = re.sub(r"\W+", "-", match[0].lower())[:40].strip("-")
            self.desktop.picture().save(pathlib.Path(folder) / f"{name}.png")
        return match

    def size(self) -> tuple[int, int]:
        width, height = re.search(r"(\d+)x(\d+)", self._ask("getwindowgeometry", self._id)).groups()
        return int(width), int(height)

    def press(self, *keys: str) -> None:
        self.desktop.xdotool("key", *keys)

    def hold(self, key: str, until: str) -> None:
        self.desktop.xdotool("keydown", key)
        self.wait_for(until)
        self.desktop.xdotool("keyup", key)

    def resize(self, width: int, height: int) -> None:
        self.desktop.xdotool("windowsize", "--sync", self._id, width, height)

    def type(self, text: str) -> None:
        """A line break presses Enter, unhurried: SDL takes two within 2 ms for a held key."""
        for index, line in enumerate(text.split("\n")):
            if index > 0:
                self.press("Return")
            if line:
                self.desktop.xdotool("type", "--delay", 2 if line.isascii() else 20, "--", line)

    def click(self, x: float, y: float) -> None:
        scale = self.size()[0] / CANVAS_WIDTH
        self.desktop.xdotool("mousemove", "--window", self._id, round(x * scale), round(y * scale),
                             "click", 1)

    def paste(self, text: str) -> None:
        display = Display(self.desktop.display)
        source = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        source.set_selection_owner(display.intern_atom("CLIPBOARD"), X.CurrentTime)
        display.sync()
        self.press("ctrl+v")
        hand_over(display, text)
        display.close()

    def drop(self, path: pathlib.Path) -> None:
        """As a file manager does, by the XDND protocol."""
        display = Display(self.desktop.display)
        atom, target = display.intern_atom, display.create_resource_object("window", int(self._id))
        source = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
        for kind, data in [("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]),
                           ("XdndPosition", [0, 0, 0, atom("XdndActionCopy")]),
                           ("XdndDrop", [0, 0, 0, 0])]:
            target.send_event(event.ClientMessage(window=target, client_type=atom(kind),
                                                  data=(32, [source.id, *data])))
        display.flush()
        hand_over(display, f"{path.as_uri()}\r\n")
        wait_until(lambda: (told := next_of(display, X.ClientMessage))
                   and told.client_type == atom("XdndFinished"), "the window to take it")
        display.close()
