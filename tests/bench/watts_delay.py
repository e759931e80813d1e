"""From a sensor's packet to the socket, in the real client while it draws 100 riders in software.

A Direct Connect trainer sends other watts eight times a second, at uneven moments. The time runs
from just before its write until the kernel has the client's input. The second run freezes the X
server for two seconds in every three, so that nearly all packets arrive during one long frame.
"""
import os
import pathlib
import random
import statistics
import sys
import tempfile
import time

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))
os.environ["PACELINE_SCREEN"] = "1280x720"

from desktop import Desktop, Window  # noqa: E402
from fake_trainer import NOTIFICATION, FakeTrainer, frame, packed  # noqa: E402
from input_tap import InputTap  # noqa: E402
from programs import Club, Programs  # noqa: E402
from simulated_device import standard  # noqa: E402

PACKETS, TARGET_MS = 400, 10


def send_packets(trainer, watts, sent):
    dice = random.Random(watts[0])
    for power_w in watts:
        time.sleep(dice.uniform(0.075, 0.175))
        packet = frame(NOTIFICATION,
                       packed(standard(0x2AD2)) + b"\x41\x00" + power_w.to_bytes(2, "little"))
        with trainer.lock:
            sent[power_w] = time.time()
            trainer._link.sendall(packet)


def report(name, sent, tap):
    time.sleep(1)
    left = {power_w: time_s for time_s, power_w in reversed(tap.inputs)}
    delays_ms = [1000 * (left.get(power_w, float("inf")) - at_s) for power_w, at_s in sent.items()]
    p99_ms = statistics.quantiles(delays_ms, n=100, method="inclusive")[98]
    print(f"{name:24}{statistics.median(delays_ms):8.2f}{p99_ms:8.2f}{max(delays_ms):8.2f}"
          f"{'' if p99_ms < TARGET_MS else '  MISSED'}")
    return p99_ms < TARGET_MS


def measure(programs, club, desktop):
    club.add_riders("Ada")
    with InputTap(club.serve()) as tap, FakeTrainer(power_w=100) as trainer:
        Window(programs, desktop, "train", "--server", tap.url, "--user", "Ada", "--course", "lake",
               "--bots", 99, "--source", trainer.source, LP_NUM_THREADS=None).wait_for("Ride")
        trainer.silent = True
        print(f"\npacket to socket, ms      median     p99   worst\ntarget{'< 10':>34}")
        drawing, frozen = {}, {}
        send_packets(trainer, range(101, 101 + PACKETS), drawing)
        is_met = report("while drawing", drawing, tap)
        for first in range(101 + PACKETS, 101 + 2 * PACKETS, 25):
            with desktop.frozen():
                send_packets(trainer, range(first, first + 17), frozen)
            send_packets(trainer, range(first + 17, first + 25), frozen)
        return report("with frames of 2 s", frozen, tap) and is_met


def main():
    with tempfile.TemporaryDirectory() as folder:
        programs, desktop = Programs(pathlib.Path(folder)), Desktop()
        try:
            return 0 if measure(programs, Club(programs), desktop) else 1
        finally:
            programs.stop_all()
            desktop.close()


if __name__ == "__main__":
    sys.exit(main())
