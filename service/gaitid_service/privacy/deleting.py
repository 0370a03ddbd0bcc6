"""Deletions that retention and erasure share."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from sqlalchemy import SQLColumnExpression, delete, select, tuple_, update
from sqlalchemy.orm import Session

from gaitid_service.context import SiteContext
from gaitid_service.events.tables import Event
from gaitid_service.outbox.tables import Delivery
from gaitid_service.sessions.recordings import CHUNKS_OF_SIGHTING
from gaitid_service.sessions.tables import Chunk
from gaitid_service.sightings.tables import Sighting
from gaitid_service.storage.engines import LOCK_SECONDS

BATCH = 200  # sightings in one transaction, so that ingest never waits long
_CHECKPOINT_MILLISECONDS = 100
_PAGES_AT_ONCE = 2000


def delete_where(session: Session, table: type[Any], *conditions: SQLColumnExpression[bool]) -> int:
    return session.connection().execute(delete(table).where(*conditions)).rowcount


def delete_recordings(session: Session, sighting_ids: Sequence[str]) -> int:
    """Returns the bytes freed."""
    connection, chosen = session.connection(), Sighting.id.in_(sighting_ids)
    chunks = select(Chunk.id).join_from(Sighting, Chunk, CHUNKS_OF_SIGHTING).where(chosen).correlate(None)
    freed: int = sum(connection.scalars(delete(Chunk).where(Chunk.id.in_(chunks)).returning(Chunk.size)))
    connection.execute(update(Sighting).where(chosen).values(recorded=False))
    return freed


def delete_messages(session: Session, sighting_ids: Sequence[str]) -> int:
    """Stored events and undelivered messages."""
    return sum(
        delete_where(session, table, table.sighting_id.in_(sighting_ids)) for table in (Event, Delivery)
    )


def work_through(
    site: SiteContext, work: Callable[[Session, list[str]], int], *conditions: SQLColumnExpression[bool]
) -> Iterator[int]:
    """Apply `work` to the sightings that meet the conditions, oldest first, yielding after each commit."""
    query = first = (
        select(Sighting.start, Sighting.id).where(*conditions).order_by(Sighting.start, Sighting.id)
    )
    while True:
        with site.db.read() as session:
            found = session.execute(query.limit(BATCH)).all()
        if not found:
            return
        with site.db.write() as session:
            # A hold, review or alert may have come since. The conditions are a column here, so
            # that the database finds the rows by id and not by some far wider index.
            checked = select(Sighting.id, *conditions).where(Sighting.id.in_([row.id for row in found]))
            result = work(session, [key for key, *met in session.execute(checked) if all(met)])
        yield result
        query = first.where(tuple_(Sighting.start, Sighting.id) > tuple(found[-1]))


def empty_log(site: SiteContext) -> bool:
    """Overwrite deleted rows in SQLite's file and empty its log. False if a reader still needs them."""
    if not site.db.is_sqlite:
        return True
    with site.db.engine.connect() as connection:
        # Writers wait for as long as the checkpoint waits for readers.
        connection.exec_driver_sql(f"PRAGMA busy_timeout = {_CHECKPOINT_MILLISECONDS}")
        try:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {LOCK_SECONDS * 1000}")


def shrink_file(site: SiteContext) -> Iterator[int]:
    """Give SQLite's free pages back to the disk. PostgreSQL reuses its own."""
    while site.db.is_sqlite:
        with site.db.write() as session:
            connection = session.connection()
            before = connection.exec_driver_sql("PRAGMA freelist_count").scalar_one()
            # Python's driver steps this pragma only once, and each step frees one page.
            for _ in range(min(before, _PAGES_AT_ONCE)):
                connection.exec_driver_sql("PRAGMA incremental_vacuum(1)")
            freed = before - connection.exec_driver_sql("PRAGMA freelist_count").scalar_one()
        if not freed:
            return
        yield freed
