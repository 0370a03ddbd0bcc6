"""Commands and routes at a usual size and at ten times that. `lists` and `backup` have the others."""

import csv
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from benchmarks.live_load import traffic
from benchmarks.processes import Cost, command_cost, cost_to
from benchmarks.report import Row
from benchmarks.sites import person_id, populated_server
from gaitid_core.results import Method
from gaitid_sensors.files import save_csv
from tests.support.enrolling import add_person, enroll_walk, upload, walk_of
from tests.support.server import ServerProcess
from tests.support.streaming import stream

USUAL = 10
WITHIN = 15  # the slack is for caches and noise; a square law would show as 100
Costs = Iterator[tuple[str, Cost]]


class Site:
    """What is asked of it is in proportion to `size`."""

    def __init__(self, server: ServerProcess, folder: Path, people: int, size: int) -> None:
        self.server, self.folder, self.size = server, folder, size
        self.people, self.seconds = people, 6 * size
        self.crowd = traffic(self.seconds, self.people, seed=1)
        self.reply: httpx.Response

    def request(self, method: str, path: str, **options: Any) -> Cost:
        def send() -> None:
            self.reply = self.server.api.request(method, path, **options).raise_for_status()

        return cost_to(self.server.process.pid, send)

    def repeatable(self, method: str, path: str, **options: Any) -> Cost:
        """The quickest of three, since on a shared machine one run can be out by a factor of two."""
        return min(self.request(method, path, **options) for _ in range(3))

    def command(self, *arguments: str | Path, role: str = "admin") -> Cost:
        return command_cost(
            *arguments,
            token=self.server.token(role),
            data_dir=str(self.server.data_dir),
            database_url=self.server.site.settings.database_url or "",
            spool_dir=str(self.folder / "spool"),
        )


def run(toy: bool) -> list[Row]:
    sizes = (1,) if toy else (USUAL, 10 * USUAL)
    measured = [_measure(size) for size in sizes]
    rows = []
    for (_, usual), (work, large) in zip(measured[0], measured[-1], strict=True):
        met = large.seconds <= WITHIN * usual.seconds and large.megabytes <= WITHIN * usual.megabytes
        peer = f"a tenth of it ({usual.megabytes:,.0f} MB)"
        work += f" ({large.megabytes:,.0f} MB)"
        rows.append(Row(work, large.seconds, "s", peer, usual.seconds, f"within {WITHIN}x", met))
    return rows


def _measure(size: int) -> list[tuple[str, Cost]]:
    """One thing grows at a time: first the gallery, then what is asked of a usual one."""
    stages = [
        (10 * size, [_gallery]),
        (10 * min(size, USUAL), [_uploads, _recordings, _long_pass, _regular, _files, _records]),
    ]
    costs = []
    for people, parts in stages:
        with TemporaryDirectory() as folder, populated_server(people) as server:
            site = Site(server, Path(folder), people, size)
            costs += [cost for part in parts for cost in part(site)]
    return costs


def _gallery(site: Site) -> Costs:
    files, people = upload(walk_of(1, seed=9)), f"{site.people:,} people"
    for method in (Method.BAYESIAN, Method.CROSS_CONTEXT):
        cost = site.repeatable("POST", "/identify", params={"method": method}, files=files)
        yield f"Identify one pass among {people}, `{method}`", cost
    enroll_walk(site.server.api, person_id(0), 0, seed=9)
    yield f"Refit the model to {people}", site.request("POST", "/model/fit")
    yield f"Erase one of {people}", site.request("DELETE", f"/people/{person_id(0)}")
    yield f"`evaluate --site`, {people}", site.command("evaluate", "--site", "--json")


def _uploads(site: Site) -> Costs:
    yield (
        f"Identify an upload of {site.seconds} s of passes",
        site.repeatable("POST", "/identify", files=upload(site.crowd)),
    )
    files, path = upload(walk_of(2, seconds=site.seconds, radius=2)), f"/people/{person_id(2)}/enrollments"
    yield (
        f"Identify an upload of one {site.seconds} s walk",
        site.repeatable("POST", "/identify", files=files),
    )
    yield f"Enroll one {site.seconds} s walk", site.request("POST", path, files=files)


def _recordings(site: Site) -> Costs:
    file, passes = site.folder / "crowd.csv", f"{site.seconds} s of passes"
    save_csv(site.crowd, file)
    yield f"`convert` {passes}", site.command("convert", file, site.folder / "crowd.csv.gz")
    replay = ("sensor", "replay", file, "--url", site.server.url, "--speed", "0")
    yield f"`sensor replay` {passes}", site.command(*replay, role="sensor")
    newest = site.server.api.get("/sightings").json()["items"][0]
    scope = {"session_id": newest["session_id"]}
    yield f"Rescore {passes}", site.repeatable("POST", f"/sessions/{newest['session_id']}/rescore")
    for view in ("timeline", "differences", "export"):
        yield f"Replay's {view} of {passes}", site.repeatable("GET", f"/replay/{view}", params=scope)
    bundle = {"file": ("replay.zip", site.reply.content)}
    yield f"Import a bundle of {passes}", site.repeatable("POST", "/replay/imports", files=bundle)
    imported = site.reply.json()
    yield f"Delete an import of {passes}", site.request("DELETE", f"/replay/imports/{imported['id']}")
    window = scope | {"start": newest["start"], "end": newest["end"]}
    yield f"One pass's frames out of {passes}", site.repeatable("GET", "/replay/frames", params=window)
    sensor = site.server.api.get("/sensors").json()["items"][0]["id"]
    yield f"Placement advice after {passes}", site.repeatable("GET", f"/sensors/{sensor}/placement")


def _long_pass(site: Site) -> Costs:
    loitering = walk_of(3, seconds=site.seconds, radius=2, seed=9)
    path = f"/sightings/{stream(site.server, 'hall', loitering)[0]['id']}"
    who, long = {"person_id": person_id(3)}, f"a pass of {site.seconds} s"
    yield f"Explain {long}", site.repeatable("GET", f"{path}/explanation", params=who)
    yield f"Enroll {long}", site.request("POST", f"{path}/enrollments", json=who)


def _regular(site: Site) -> Costs:
    api = site.server.api
    regular, walks = add_person(api), f"a person with {site.size} walks"
    for seed in range(site.size):
        enroll_walk(api, regular, site.people, heading=45 * seed, seed=seed)
    files = upload(walk_of(site.people, seed=site.size))
    yield f"Enroll again {walks}", site.request("POST", f"/people/{regular}/enrollments", files=files)
    yield f"Export {walks}", site.repeatable("GET", f"/people/{regular}/export")
    kept = add_person(api)
    yield f"Merge {walks}", site.request("POST", f"/people/{kept}/merge", json={"duplicate_id": regular})
    yield f"Erase {walks}", site.request("DELETE", f"/people/{kept}")


def _files(site: Site) -> Costs:
    manifest, people = site.folder / "manifest.csv", max(site.size // 2, 3)
    rows = [(f"{person}-{walk}.csv", person, walk) for person in range(people) for walk in range(4)]
    for name, person, walk in rows:
        save_csv(walk_of(2 * site.people + person, heading=90 * (walk % 2), seed=walk), site.folder / name)
    with manifest.open("w", newline="") as file:
        csv.writer(file).writerows([("file", "person", "walk"), *rows])
    report = ("--report", site.folder / "report.html")
    yield f"`evaluate --report`, {len(rows)} files", site.command("evaluate", manifest, *report)
    service = ("--url", site.server.url, "--lawful-basis", "consent")
    yield f"`enroll` {len(rows)} files", site.command("enroll", manifest, *service)


def _records(site: Site) -> Costs:
    count = 100 * site.size
    lines = "".join(f"Colleague {number},E{number},consent\n" for number in range(count))
    roster = {"file": ("roster.csv", f"name,external_id,lawful_basis\n{lines}")}
    for work in (f"Import a roster of {count:,}", f"Import that roster of {count:,} again"):
        yield work, site.request("POST", "/people/import", files=roster)
    for path in ("/api/v1/model", "/api/v1/retention", "/api/v1/audit/verify", "/metrics"):
        yield f"`GET {path}` after all that", site.repeatable("GET", site.server.url + path)
    yield "`audit verify` after all that", site.command("audit", "verify")
