"""Changes that a restore must not undo, noted in a file that no backup holds.

The database notes them too. An entry that is only in the file is one that an older database has missed,
and one that is only in the database was made on another replica.
"""

import codecs
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import structlog
from pydantic import BaseModel, ValidationError
from sqlalchemy import event, insert, select
from sqlalchemy.orm import Session

from gaitid_service.context import SiteContext
from gaitid_service.privacy.tables import LedgerRow
from gaitid_service.storage import counters

LEDGER_NAME = "ledger.jsonl"
Kind = Literal["person", "standing", "enrollment", "hold", "token", "user", "password"]
_LEDGER = "ledger"
log = structlog.get_logger()


class Entry(BaseModel):
    kind: Kind
    id: str
    time: float
    state: dict[str, Any] = {}  # never a name or a secret

    @property
    def line(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


def record(site: SiteContext, session: Session, kind: Kind, subject_id: str, **state: Any) -> None:
    """Call this in the transaction of the change. The entry is on disk just before that commits."""
    if _LEDGER not in session.info:
        entries = session.info[_LEDGER] = []

        @event.listens_for(session, "before_commit")
        def write_down(_: Session) -> None:
            mark_applied(session, entries)
            append(site.settings.data_dir, entries)

    session.info[_LEDGER].append(Entry(kind=kind, id=subject_id, time=time.time(), state=state))


def mark_applied(session: Session, entries: list[Entry]) -> None:
    first = counters.advance(session, _LEDGER, len(entries)) - len(entries) + 1
    rows = [{"number": number, "line": entry.line} for number, entry in enumerate(entries, first)]
    session.execute(insert(LedgerRow), rows)


def missed(session: Session, entries: Iterable[Entry]) -> list[Entry]:
    """The last word on each subject, where this database has not heard it. Oldest first."""
    latest = {(entry.kind, entry.id): entry for entry in sorted(entries, key=lambda entry: entry.time)}
    applied = set(session.scalars(select(LedgerRow.line)))
    return sorted((each for each in latest.values() if each.line not in applied), key=lambda each: each.time)


def append(data_dir: Path, entries: Iterable[Entry]) -> None:
    with open(data_dir / LEDGER_NAME, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        # The leading newline keeps an entry apart from one that a crash cut short.
        file.write("".join(f"\n{entry.line}" for entry in entries).encode())
        file.flush()
        os.fsync(file.fileno())


def append_absent(data_dir: Path, entries: Iterable[Entry]) -> None:
    present = {entry.line for entry in read(data_dir / LEDGER_NAME)}
    append(data_dir, {entry.line: entry for entry in entries if entry.line not in present}.values())


def read(path: Path) -> list[Entry]:
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8) if path.exists() else b""
    entries = []
    for number, line in enumerate(content.splitlines(), start=1):
        try:
            if line.strip():
                entries.append(Entry.model_validate_json(line))
        except ValidationError:
            log.warning("skipped a damaged line of the ledger", line=number)
    return entries


class Copier:
    """Keeps this replica's file whole, so that any one serves a restore."""

    def __init__(self, site: SiteContext) -> None:
        self._site = site
        self._read_to = 0

    def catch_up(self) -> None:
        with self._site.db.read() as session:
            rows = session.scalars(select(LedgerRow).where(LedgerRow.number > self._read_to)).all()
        if rows:
            append_absent(self._site.settings.data_dir, (Entry.model_validate_json(row.line) for row in rows))
            self._read_to = max(row.number for row in rows)
