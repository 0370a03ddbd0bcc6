"""Backing up, restoring and moving a site through the commands, at a usual size and ten times that."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pytest
from sqlalchemy import insert, select

from benchmarks.processes import command_cost
from benchmarks.report import Row
from gaitid_service.context import SiteContext
from gaitid_service.sessions.tables import Chunk
from gaitid_service.sightings.tables import Sighting, SightingCandidate, SightingDecision
from tests.support.enrolling import enroll_walker
from tests.support.programs import running_postgres
from tests.support.server import fresh_database, running_server
from tests.support.streaming import stream, walking

USUAL_PASSES = 5000


def run(toy: bool) -> list[Row]:
    rows: list[Row] = []
    for passes in (20,) if toy else (USUAL_PASSES, 10 * USUAL_PASSES):
        with tempfile.TemporaryDirectory() as name:
            rows += _measure(Path(name), passes)
    return rows


def _measure(folder: Path, passes: int) -> Iterator[Row]:
    site, first, second = folder / "site", folder / "first.zip", folder / "second.zip"
    with running_server(site, database_url=None, refit_delay_seconds=3600) as server:
        for walker in range(3):
            enroll_walker(server.api, walker)
        stream(server, "door", walking(1))
        _repeat_the_pass(server.site, passes - 1)
    size = f"{passes:,} passes ({(site / 'gaitid.db').stat().st_size / 1e6:,.0f} MB)"
    yield from _timed(f"Back up {size} from SQLite", site, None, "backup", first)
    yield from _timed(f"Restore {size} to SQLite", site, None, "restore", first, "--replace")
    with suppress(pytest.skip.Exception), running_postgres() as postgres, fresh_database(postgres.url) as url:
        yield from _timed(f"Move {size} to PostgreSQL", site, url, "move-to-postgres")
        yield from _timed(f"Back up {size} from PostgreSQL", site, url, "backup", second)
        yield from _timed(f"Restore {size} to PostgreSQL", site, url, "restore", second, "--replace")


def _repeat_the_pass(site: SiteContext, copies: int) -> None:
    """Each copy has the frames, candidates and decisions of the one that was streamed."""
    for table in (Sighting, SightingCandidate, SightingDecision, Chunk):
        with site.db.write() as session:
            originals = session.execute(select(table.__table__)).mappings().all()
            keys = {"id" if table is Sighting else "sighting_id", "track_id"} & set(originals[0])
            rows = [
                {name: value for name, value in row.items() if name != "id"}
                | dict.fromkeys(keys, f"{number:032}")
                for number in range(copies)
                for row in originals
            ]
            session.connection().execute(insert(table), rows)


def _timed(work: str, site: Path, database_url: str | None, *arguments: str | Path) -> Iterator[Row]:
    cost = command_cost(*arguments, "--data-dir", site, database_url=database_url or "")
    yield Row(work, cost.seconds, "s")
    yield Row(f"{work}: memory", cost.megabytes, "MB")
