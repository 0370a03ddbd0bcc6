"""Changes that a restore must not undo, noted in a file that no backup holds.

The database notes them too. An entry that is only in the file is one that an older database has missed,
and one that is only in the database has yet to be copied.
"""

import codecs
import os
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import structlog
from pydantic import BaseModel, ValidationError
from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.context import SiteContext
from gaitid_service.privacy.tables import LedgerRow
from gaitid_service.storage import counters
from gaitid_service.storage.database import after_commit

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
    """Call this in the transaction of the change. The entry is in the file when that returns."""
    mark_applied(session, Entry(kind=kind, id=subject_id, time=time.time(), state=state))
    if not session.info.get(_LEDGER):  # once, however many leavers a roster has
        session.info[_LEDGER] = True
        after_commit(session, site.part(Copier).catch_up)


def mark_applied(session: Session, entry: Entry) -> None:
    session.add(LedgerRow(number=counters.advance(session, _LEDGER), line=entry.line))


def missed(session: Session, entries: Iterable[Entry]) -> list[Entry]:
    """The last word on each subject, where this database has not heard it. Oldest first."""
    latest = {(entry.kind, entry.id): entry for entry in sorted(entries, key=lambda entry: entry.time)}
    applied = set(session.scalars(select(LedgerRow.line)))
    return sorted((each for each in latest.values() if each.line not in applied), key=lambda each: each.time)


def append(data_dir: Path, entries: Iterable[Entry]) -> None:
    """Durably, and only those that the file lacks."""
    path = data_dir / LEDGER_NAME
    present = {entry.line for entry in read(path)}
    absent = dict.fromkeys(entry.line for entry in entries if entry.line not in present)
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        # The leading newline keeps an entry apart from one that a crash cut short.
        file.write("".join(f"\n{line}" for line in absent).encode())
        file.flush()
        os.fsync(file.fileno())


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
    """Copies the database's entries to this replica's file, so that any one serves a restore."""

    def __init__(self, site: SiteContext) -> None:
        self._site = site
        self._lock = threading.Lock()
        self._read_to = 0
        self.fault: str | None = None

    def catch_up(self) -> None:
        with self._lock:
            unread = select(LedgerRow).where(LedgerRow.number > self._read_to).order_by(LedgerRow.number)
            with self._site.db.read() as session:
                rows = session.scalars(unread).all()
            if not rows:
                return
            try:
                append(self._site.settings.data_dir, (Entry.model_validate_json(row.line) for row in rows))
                self._read_to, self.fault = rows[-1].number, None
            except OSError as error:  # the change itself stands, and the next call tries again
                if not self.fault:
                    log.error("the ledger cannot be written", cause=str(error))
                self.fault = "the ledger cannot be written"
