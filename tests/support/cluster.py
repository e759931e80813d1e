"""A hub and its nodes on a real NATS cluster, and the races that are ridden through them."""
import collections
import contextlib
import subprocess
from typing import Any, Callable, Optional, Sequence, TypeVar

from faulty_link import FaultyLink
from nats_servers import NatsCluster, Service
from pebble import is_open
from programs import PASSWORD, Club, Programs, wait_until
from racer import Racer
from wire_client import WireClient
from wire_race import HEADER, OUTCOME, POSITIONS, read_log

T = TypeVar("T")
STATUSES = "unknown", "finished", "dnf", "dns", "dsq"
SPRINT_W, LAP_M = 900, 250
OPENER = "Opener"


class Machine(Service):
    """The hub or a node."""

    def __init__(self, programs: Programs, name: str, arguments: Sequence[Any],
                 wrapper: Sequence[str] = ()) -> None:
        super().__init__(programs.folder, name)
        self.url = f"ws://127.0.0.1:{self.port}/"
        self._programs, self._arguments, self._wrapper = programs, arguments, wrapper

    def _spawn(self, log: Any) -> subprocess.Popen:
        return self._programs.start("paceline-server", *self._arguments, "--listen",
                                    f"127.0.0.1:{self.port}", home=f"{self.name}-home",
                                    stdout=log, stderr=log, wrapper=self._wrapper)

    def is_listening(self) -> bool:
        return bool(self.process) and self.has_said("listening on ")

    def start(self) -> None:
        self.launch()
        wait_until(self.is_listening, f"{self.name} to listen")


class Balancer(FaultyLink):
    """One address, which leads to the first of the machines that is up."""

    def __init__(self, *machines: Machine) -> None:
        self._ports = [machine.port for machine in machines]
        super().__init__(machines[0].url)

    def _accept(self) -> None:
        self._server = "127.0.0.1", next(filter(is_open, self._ports), self._ports[0])
        super()._accept()


class Cluster:
    def __init__(self, club: Club, wrapper: Sequence[str] = ()) -> None:
        self.club, self.programs, self._wrapper = club, club.programs, wrapper
        self.nats = NatsCluster(self.programs.folder / "nats", wrapper)
        self.machines: dict[str, Machine] = {}
        self.racers: list[Racer] = []
        self._tokens: dict[str, str] = {}

    @property
    def hub(self) -> Machine:
        return self.machines["hub"]

    @property
    def nodes(self) -> list[Machine]:
        return [machine for machine in self.machines.values() if machine is not self.hub]

    def start(self, *flags: Any, nodes: str = "north south", riders: str = "") -> None:
        """`flags` are the hub's. The riders get an account, and are logged in."""
        names = [OPENER, *riders.split()]
        self.club.add_riders(*names)
        self.nats.start()
        self.machines["hub"] = Machine(
            self.programs, "hub", ["serve", "--data", self.club.data, *self.nats.flags(), *flags],
            self._wrapper)
        self.hub.start()
        self.club.url = self.hub.url
        for name in nodes.split():
            self.add_node(name)
        for name in names:
            with self.connect(self.hub) as client:
                self._tokens[name] = client.ask("log_in", name=name, password=PASSWORD).token
        self.nats.wait_until_whole()

    def add_node(self, name: str, *flags: Any, nats_url: str = "") -> Machine:
        node = self.machines[name] = Machine(
            self.programs, name, ["node", "--name", name, *self.nats.flags(nats_url), *flags],
            self._wrapper)
        node.start()
        self.wait_until(lambda: name in self.listed(), f"the hub to list {name}")
        return node

    def stop(self) -> None:
        """Whatever still runs must stop cleanly."""
        for racer in self.racers:
            racer.stop()
        for machine in reversed(self.machines.values()):
            if machine.process:
                machine.stop()

    def close(self) -> None:
        for part in *self.machines.values(), self.nats:
            part.close()

    def describe(self) -> str:
        """All that is known after a failure."""
        tails = [(machine, 120) for machine in self.machines.values()]  # a sanitizer's whole report
        tails += [(server, 10) for server in self.nats.servers]
        unfinished = [racer for racer in self.racers if not racer.results]
        return "\n".join(
            [f"=== {part.name}, port {part.port}\n"
             + "\n".join(part.log.read_text(errors="replace").splitlines()[-count:])
             for part, count in tails]
            + [racer.describe() for racer in dict.fromkeys(unfinished + self.racers[-6:])])

    def wait_until(self, condition: Callable[[], T], what: str) -> T:
        """It fails at once if a process has ended by itself, or a rider has been turned away."""
        def checked() -> T:
            for part in *self.machines.values(), *self.nats.servers:
                if part.process:
                    part.check_runs()
            for racer in self.racers:
                assert not racer.refusal, f"{racer.name} was refused: {racer.refusal}"
            return condition()
        return wait_until(checked, what)

    def connect(self, machine: Machine, name: str = "") -> contextlib.closing:
        client = WireClient(machine.url)
        if name:
            client.ask("resume", token=self._tokens[name])
        return contextlib.closing(client)

    def listed(self) -> dict[str, dict]:
        """Those that the hub hears."""
        return {node["name"]: node for node in self.club.json("nodes") if not node["silent"]}

    def owner(self, event: int, other_than: Optional[Machine] = None) -> Machine:
        """Waits until one machine, and only one, runs it."""
        def find() -> Optional[Machine]:
            owners = [self.machines[name] for name, node in self.listed().items()
                      if event in node["races"]]
            return owners[0] if len(owners) == 1 and owners[0] is not other_than else None
        return self.wait_until(find, f"event {event} to have an owner")

    def others(self, machine: Machine) -> list[Machine]:
        return [node for node in self.nodes if node is not machine]

    # ---- Races ----

    def plan(self, *flags: Any, laps: int = 1, course: str = "velodrome") -> int:
        """Its pen is open, and its gun waits for `fire`."""
        event = self.club.create_event("--laps", laps, "--cutoff", 36000, *flags, course=course,
                                       start="+900")
        self.open_pen(event)
        return event

    def open_pen(self, event: int) -> None:
        """An event has no machine until somebody enters it. This one does not start."""
        with self.connect(self.hub, OPENER) as opener:
            opener.ask("enter", id=event)
            opener.ask("withdraw", id=event)

    def ride(self, name: str, event: int, *through: Machine, power_w: int = 0) -> Racer:
        """With no watts the rider waits on the road, for up to ten minutes of race time, so the
        race cannot end before a fault."""
        self.racers.append(Racer(name, self._tokens[name], event,
                                 [machine.port for machine in through], power_w))
        return self.racers[-1]

    def racers_of(self, event: int) -> list[Racer]:
        return [racer for racer in self.racers if racer.event == event]

    def fire(self, *events: int) -> None:
        """Returns once every rider is under way, and the hub has some of each race's log."""
        racers = [racer for event in events for racer in self.racers_of(event)]
        self.wait_until(lambda: all(racer.sights for racer in racers), "all to be in the pen")
        for event in events:
            self.club.run("event", "edit", event, "--start", "+1")
        self.wait_until(lambda: all(racer.sights[-1].tick or racer.results for racer in racers),
                        "the gun")
        self.wait_until(lambda: all(self.logged_ticks(event)[2:] for event in events),
                        "the log to reach the hub")

    def logged(self, event: int) -> list[tuple[int, int, bytes]]:
        path = self.club.data / "races" / f"{event}.log"
        return list(read_log(path)) if path.exists() else []

    def logged_ticks(self, event: int) -> list[int]:
        return [tick for kind, tick, _ in self.logged(event) if kind == POSITIONS]

    def wait_for_results(self, event: int) -> dict[str, dict]:
        self.wait_until(lambda: all(racer.results for racer in self.racers_of(event)),
                        f"the results of event {event}")
        return self.check_results(event)

    def finish(self, event: int) -> dict[str, dict]:
        """Everybody rides to the line."""
        for racer in self.racers_of(event):
            racer.power_w = SPRINT_W
        rows = self.wait_for_results(event)
        assert {row["status"] for row in rows.values() if not row["bot"]} == {"finished"}, rows
        return rows

    def end(self, event: int) -> dict[str, dict]:
        self.club.run("event", "end", event)
        return self.wait_for_results(event)

    def check_results(self, event: int) -> dict[str, dict]:
        """One log that verifies, and one result each, as it was announced. Gives them by name."""
        stored = self.club.json("results", event)
        rows = {row["name"]: row for row in stored["results"]}
        assert stored["state"] == "finished" and len(rows) == len(stored["results"]), stored
        for racer in self.racers_of(event):
            assert not racer.repeats, f"{racer.name} was told twice of {racer.repeats}"
            for told in racer.announced:
                row = rows[told.name]
                assert row["status"] == STATUSES[told.status], (row, told)
                assert abs((row["time_s"] or 0) - told.time_s) < 0.001, (row, told)
        verdict = self.club.json("replay", "verify", event)
        assert verdict["status"] == "verified", verdict
        records, ticks = self.logged(event), self.logged_ticks(event)
        assert [kind for kind, _, _ in records].count(HEADER) == 1
        assert ticks == sorted(set(ticks)), f"event {event}'s log goes back"
        outcomes = collections.Counter(body[:2] for kind, _, body in records if kind == OUTCOME)
        assert set(outcomes.values()) <= {1}, outcomes
        assert not list(self.club.data.glob(f"races/{event}.earlier-*"))
        rows.pop(OPENER, None)
        return rows
