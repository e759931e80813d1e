"""What the fakes at the system's edge share: a thread that steps them, and a way to end it."""
import threading
import time
from typing import TypeVar

Self = TypeVar("Self", bound="FakeEdge")


class FakeEdge:
    def start(self) -> None:
        self._stopping = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        while not self._stopping:
            self.step()
            time.sleep(0.005)

    def step(self) -> None:
        raise NotImplementedError

    def close(self) -> None:
        self._stopping = True
        self._thread.join()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
