"""What a cluster costs: a hub, nodes and three NATS servers, beside one plain server.

Every server shares one core, and tests/bench/load.c has another. Arguments choose parts, of:
overhead, model. It exits with 1 on a missed target.
"""
import contextlib
import dataclasses
import functools
import math
import pathlib
import shutil
import sys
import tempfile
import time
from typing import Iterator

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))

from cluster import Cluster, Machine  # noqa: E402
from crowd import Crowd, processor_s  # noqa: E402
from hosting import (LOAD_CORE, MEASURED_S, SERVER_CORE, WARM_UP_S, judge, measure,  # noqa: E402
                     members, racing, run_parts)
from programs import Club, Programs  # noqa: E402

RIDERS, GLANCE_S, FULL_CORE = 1000, 5, 0.75
PARTS_OF_A_CLUSTER = "runner", "carrier", "nats", "hub"
MACHINE_CORES, MACHINE_LOAD = 8, 0.5
Usage = dict[str, float]


@dataclasses.dataclass
class Rig:
    """The race runs on one node, and all its riders come through another."""
    cluster: Cluster
    event: int
    tokens: list[str]
    nodes: dict[str, Machine]

    def add_node(self, name: str) -> None:
        nats = self.cluster.nats
        self.nodes[name] = self.cluster.add_node(
            name, "--network-threads", 1, "--certificate", nats.certificate, "--key", nats.key)

    def crowd(self, node: str, first: int, count: int) -> Crowd:
        return Crowd(self.cluster.programs, "race", f"wss://127.0.0.1:{self.nodes[node].port}/",
                     self.tokens[first:first + count], self.event, first, at_once=100,
                     wrapper=LOAD_CORE)

    def _read(self) -> Usage:
        servers = self.cluster.nats.servers
        clients = [client for server in servers for client in server.clients()]
        return {"time_s": time.monotonic(), "hub": processor_s(self.cluster.hub.process),
                "nats": sum(processor_s(server.process) for server in servers),
                "nats_bytes": sum(client["out_bytes"] for client in clients),
                **{name: processor_s(node.process) for name, node in self.nodes.items()}}

    def usage(self, duration_s: float) -> Usage:
        """Each part's share of a core, and the bytes a second that NATS delivers."""
        before = self._read()
        time.sleep(duration_s)
        after = self._read()
        return {key: (after[key] - before[key]) / (after["time_s"] - before["time_s"])
                for key in after}


@contextlib.contextmanager
def rigged(programs: Programs) -> Iterator[Rig]:
    kept, tokens = members(programs)
    own = Programs(pathlib.Path(tempfile.mkdtemp(dir=programs.folder)))
    club = Club(own)
    shutil.copytree(kept, club.data)
    with contextlib.closing(Cluster(club, SERVER_CORE)) as cluster:
        cluster.start(nodes="")
        rig = Rig(cluster, 0, tokens, {})
        rig.add_node("runner")
        rig.event = club.create_event("--late", 600, "--minutes", 60, course="island", start="+900")
        cluster.open_pen(rig.event)
        assert cluster.owner(rig.event) is rig.nodes["runner"]
        rig.add_node("carrier")
        yield rig
    own.stop_all()


@contextlib.contextmanager
def under_way(rig: Rig, count: int) -> Iterator[Crowd]:
    with rig.crowd("carrier", 0, count) as crowd:
        assert crowd.arrival()["refused"] == 0
        rig.cluster.fire(rig.event)
        time.sleep(WARM_UP_S - 2)
        yield crowd


def measure_cluster(rig: Rig, crowd: Crowd, count: int) -> Usage:
    crowd.figures()
    used = rig.usage(MEASURED_S)
    seen = crowd.figures()
    return {**used, **seen, "all": sum(used[part] for part in PARTS_OF_A_CLUSTER),
            "hz": seen["messages"] / count / MEASURED_S,
            "rider_bytes": seen["bytes"] / count / MEASURED_S}


def describe(run: Usage) -> str:
    parts = ", ".join(f"{part} {100 * run[part]:.1f}" for part in PARTS_OF_A_CLUSTER)
    return (f"{100 * run['all']:.1f}% of a core ({parts}), {run['hz']:.1f} Hz, "
            f"effect p99 {run['delay_p99_ms']} ms, longest gap {run['worst_gap_ms']} ms")


@functools.cache
def measure_parts(programs: Programs) -> tuple[Usage, Usage, Usage]:
    """Before anybody comes; with the riders; and with one more, alone on a third node."""
    with rigged(programs) as rig:
        idle = rig.usage(GLANCE_S)
        with under_way(rig, RIDERS) as crowd:
            loaded = measure_cluster(rig, crowd, RIDERS)
            rig.add_node("third")
            with rig.crowd("third", RIDERS, 1) as latecomer:
                assert latecomer.arrival()["refused"] == 0
                return idle, loaded, rig.usage(GLANCE_S)


def overhead(programs: Programs) -> None:
    print(f"{RIDERS:,} riders over TLS through a second node, beside one server with one thread")
    with racing(programs, RIDERS, "--tls", "--network-threads", "1") as (club, crowd, _):
        alone = measure(club.server, crowd, RIDERS)
    print(f"  one server: {alone['core_pct']:.1f}% of a core, {alone['hz']:.1f} Hz, "
          f"effect p99 {alone['delay_p99_ms']} ms")
    _, run, _ = measure_parts(programs)
    print(f"  a cluster: {describe(run)}")
    judge("CPU a rider, with NATS and the hub, over one server's",
          100 * run["all"] / alone["core_pct"], 1.3)
    judge("delay added to watts' effect, p99, ms", run["delay_p99_ms"] - alone["delay_p99_ms"], 10)
    judge("snapshots a second short of one server's", max(alone["hz"] - run["hz"], 0), 0.2)


@dataclasses.dataclass
class Costs:
    """For each rider, in cores or bytes a second. Each node that carries anybody of a race is sent
    the frames of all its riders, so those two are also for each such node."""
    run: float
    carry: float
    read_frames: float
    frame_bytes: float
    other_bytes: float
    rider_bytes: float
    hub: float
    nats_per_byte: float

    def cores(self, riders: int, carriers: int) -> Usage:
        return {"runner": self.run * riders, "hub": self.hub * riders,
                "carrier": (self.carry + self.read_frames * carriers) * riders,
                "nats": self.nats_per_byte * self.nats_bytes(riders, carriers)}

    def nats_bytes(self, riders: int, carriers: int) -> float:
        return (self.frame_bytes * carriers + self.other_bytes) * riders


def costs_of(idle: Usage, loaded: Usage, watched: Usage) -> Costs:
    each = {key: max(loaded[key] - idle[key], 0) / RIDERS for key in idle}
    read_frames = max(watched["third"] - idle["carrier"], 0) / RIDERS
    frame_bytes = (watched["nats_bytes"] - loaded["nats_bytes"]) / RIDERS
    return Costs(run=each["runner"], carry=each["carrier"] - read_frames, read_frames=read_frames,
                 frame_bytes=frame_bytes, other_bytes=each["nats_bytes"] - frame_bytes,
                 rider_bytes=loaded["rider_bytes"], hub=each["hub"],
                 nats_per_byte=each["nats"] / each["nats_bytes"])


def print_needs(costs: Costs, title: str, riders: int, events: int) -> None:
    """As if every node carried some riders of every event, which costs the most."""
    room = MACHINE_CORES * MACHINE_LOAD
    spare = room - costs.read_frames * riders
    if spare <= 0:
        print(f"  {title}: reading the frames alone would fill each machine")
        return
    nodes = max(math.ceil((costs.carry + costs.run) * riders / spare), 1)
    cores = costs.cores(riders, nodes)
    print(f"  {title}: {nodes} node{'s' * (nodes > 1)}, "
          f"{cores['carrier']:.1f} cores to carry riders, "
          f"{cores['runner'] / events:.2f} to run each event, {cores['nats']:.1f} for NATS and "
          f"{cores['hub']:.2f} for the hub; {8e-6 * costs.rider_bytes * riders:.0f} Mbit/s to "
          f"riders, and {8e-6 * costs.nats_bytes(riders, nodes):.0f} Mbit/s from NATS")


def model(programs: Programs) -> None:
    print(f"Each part's cost, from {RIDERS:,} riders")
    idle, loaded, watched = measure_parts(programs)
    costs = costs_of(idle, loaded, watched)
    print(f"  µs a second for each rider: running {1e6 * costs.run:.0f}, carrying "
          f"{1e6 * costs.carry:.0f}, the hub {1e6 * costs.hub:.1f}, and reading frames "
          f"{1e6 * costs.read_frames:.1f} on each node; NATS {1e9 * costs.nats_per_byte:.0f} ns a "
          f"byte\n  bytes a second for each rider: {costs.rider_bytes:.0f} to the rider, "
          f"{costs.frame_bytes:.0f} of frames to each node, {costs.other_bytes:.0f} of the rest")
    idle_cores = sum(idle[part] for part in PARTS_OF_A_CLUSTER)
    fitting = (FULL_CORE - idle_cores) / sum(costs.cores(1, 1).values())
    most = min(round(fitting / 100) * 100, len(members(programs)[1]))
    expected = {part: idle[part] + cores for part, cores in costs.cores(most, 1).items()}
    with rigged(programs) as rig, under_way(rig, most) as crowd:
        run = measure_cluster(rig, crowd, most)
    print(f"  {most:,} riders, the most that should fit: {describe(run)}\n  the model: "
          f"{100 * sum(expected.values()):.1f}% ("
          + ", ".join(f"{part} {100 * expected[part]:.1f}" for part in PARTS_OF_A_CLUSTER) + ")")
    judge("snapshots a second short of 20 there", max(20 - run["hz"], 0), 0.2)
    judge("the model's error there, %", 100 * abs(sum(expected.values()) / run["all"] - 1), 25)
    print(f"Calculated, for machines of {MACHINE_CORES} such cores at {MACHINE_LOAD:.0%} load")
    print_needs(costs, "10,000 in one event", 10_000, 1)
    print_needs(costs, "50,000 online, all racing in five events", 50_000, 5)


PARTS = {"overhead": overhead, "model": model}

if __name__ == "__main__":
    run_parts(PARTS, __doc__)
