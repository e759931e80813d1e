"""Headless Chromium, driven through its DevTools protocol over a pipe."""
import concurrent.futures
import itertools
import json
import os
import pathlib
import queue
import subprocess
import threading
from typing import Any, Callable, Optional

from programs import PATIENCE_S

FLAGS = ["--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--no-proxy-server",
         "--host-resolver-rules=MAP club.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
         "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--no-first-run",
         "--enable-features=WebBluetooth", "--ignore-certificate-errors", "--remote-debugging-pipe"]


class DevToolsError(Exception):
    pass


class Chromium:
    """Listeners run one after another on a thread of their own, and may send commands."""

    def __init__(self, profile: pathlib.Path) -> None:
        commands, self._commands = os.pipe()
        self._replies, replies = os.pipe()
        # Chromium wants the two pipes as descriptors 3 and 4.
        self._process = subprocess.Popen(
            ["bash", "-c", f'exec "$@" 3<&{commands} 4>&{replies}', "-", "chromium", *FLAGS,
             f"--user-data-dir={profile}", "about:blank"],
            pass_fds=[commands, replies], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(commands)
        os.close(replies)
        self._ids = itertools.count(1)
        self._waiting: dict[int, concurrent.futures.Future] = {}
        self._listeners: dict[tuple[Optional[str], str], Callable[[dict], None]] = {}
        self._events: queue.SimpleQueue = queue.SimpleQueue()
        self._writing = threading.Lock()
        self.failures: list[BaseException] = []  # of listeners
        for run in self._read, self._dispatch:
            threading.Thread(target=run, daemon=True).start()

    def post(self, method: str, session: Optional[str] = None,
             **params: Any) -> concurrent.futures.Future:
        message = {"id": next(self._ids), "method": method, "params": params}
        answer = self._waiting[message["id"]] = concurrent.futures.Future()
        data = json.dumps(message | ({"sessionId": session} if session else {})).encode() + b"\0"
        with self._writing:
            while data:
                data = data[os.write(self._commands, data):]
        return answer

    def send(self, method: str, session: Optional[str] = None, **params: Any) -> dict:
        return self.post(method, session, **params).result(PATIENCE_S)

    def listen(self, method: str, listener: Callable[[dict], None],
               session: Optional[str] = None) -> None:
        self._listeners[session, method] = listener

    def _read(self) -> None:
        rest = b""
        while data := os.read(self._replies, 1 << 20):
            *messages, rest = (rest + data).split(b"\0")
            for message in map(json.loads, messages):
                if "id" not in message:
                    self._events.put(message)
                elif "error" in message:
                    self._waiting.pop(message["id"]).set_exception(DevToolsError(message["error"]))
                else:
                    self._waiting.pop(message["id"]).set_result(message["result"])
        os.close(self._replies)
        self._events.put(None)

    def _dispatch(self) -> None:
        while event := self._events.get():
            try:
                self._listeners.get((event.get("sessionId"), event["method"]), id)(event["params"])
            except Exception as failure:
                self.failures.append(failure)

    def close(self) -> None:
        self._listeners.clear()
        self.post("Browser.close")
        try:
            self._process.wait(20)
        finally:
            self._process.kill()
            os.close(self._commands)
