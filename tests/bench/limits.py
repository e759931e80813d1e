"""Address space and memory of a server capped at 1 GB, as each of its limits is reached in turn."""
import concurrent.futures
import contextlib
import pathlib
import sys
import tempfile

sys.path.insert(0, str(pathlib.Path(__file__).parents[1] / "support"))

from crowd import allow_many_sockets, resident_kb  # noqa: E402
from heavy_requests import FILE_MAX_BYTES, MESSAGE_MAX_BYTES, WORST_JSON, long_route  # noqa: E402
from programs import Club, Programs  # noqa: E402
from raw_sockets import FILE, Link, fetch, log_in  # noqa: E402

COURSES = [f"Long{number}" for number in range(12)]


def loads(url, organiser, tokens):
    """Each gives links that stay open, so the loads add up."""
    route = long_route(2800)
    for name in COURSES:
        assert fetch(url, f"/api/add_route/{name}", route, organiser, FILE).status == 200
    route = route.ljust(FILE_MAX_BYTES)

    def answered(link):
        link.socket.recv(1)
        return link

    def send_unfinished():
        link = Link(url).upgrade(tokens[1])
        with contextlib.suppress(ConnectionError):
            link.send_frame(bytes(MESSAGE_MAX_BYTES), is_last=False)
        return link

    return {
        "idle sockets": [lambda: Link(url)] * 3000,
        "unread JSON of the longest course": [
            lambda request=("/api/get_course", {"name": name}, cookie):
            answered(Link(url).request(*request))
            for name in COURSES[:3] for cookie in (organiser, f"paceline={tokens[0]}")],
        "unread courses on WebSockets": [
            lambda name=name: answered(
                Link(url).upgrade(tokens[0]).send(id=5, get_course={"name": name}))
            for name in COURSES],
        "unfinished messages of 16 MiB": [send_unfinished] * 20,
        "JSON of 1 MB in its worst shape": [
            lambda: answered(Link(url).request("/api/import_users", WORST_JSON))] * 40,
        "routes of 30 MB": [
            lambda: answered(Link(url).request("/api/preview_route", route, organiser, FILE))] * 10,
    }


def main():
    allow_many_sockets()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        programs = Programs(pathlib.Path(folder))
        stack.callback(programs.stop_all)
        club = Club(programs)
        club.run("user", "add", "Olga", "--role", "organiser")
        club.add_riders("Ana", "Ben")
        url = club.serve(wrapper=["prlimit", "--as=1000000000"])
        club.create_event("--laps", 1000, "--bots", 100, start="+0")
        tokens = [log_in(url, name).removeprefix("paceline=") for name in ("Ana", "Ben")]
        pool = stack.enter_context(concurrent.futures.ThreadPoolExecutor(40))
        print(f"{'Peak so far, in MB':42} {'address space':>13} {'memory':>7}")
        for label, openers in loads(url, log_in(url, "Olga"), tokens).items():
            for link in pool.map(lambda opener: opener(), openers):
                stack.enter_context(link)
            assert fetch(url, "/health").status == 200
            peaks = [resident_kb(club.server, field) * 1024e-6 for field in ("VmPeak", "VmHWM")]
            print("{:5} {:36} {:13.0f} {:7.0f}".format(len(openers), label, *peaks))


main()
