"""Adds other replicas' erasures and revocations to this one's ledger, so that any one serves a restore."""

from collections.abc import Iterator

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from gaitid_service.audit.tables import AuditEntry
from gaitid_service.context import SiteContext
from gaitid_service.privacy import ledger
from gaitid_service.privacy.erasure import ids_of

_KINDS: dict[str, ledger.Kind] = {
    "person.erase": "person",
    "token.revoke": "token",
    "user.delete": "user",
    "user.change": "user",
}


class LedgerCopy:
    def __init__(self, site: SiteContext) -> None:
        self._site = site
        self._read_to = 0

    def catch_up(self) -> None:
        with self._site.db.read() as session:
            newest = session.scalar(select(func.max(AuditEntry.number))) or 0
            entries = list(_audited_after(session, self._read_to))
        if entries:
            folder = self._site.settings.data_dir
            known = set(map(_identity, ledger.read(folder / ledger.LEDGER_NAME)))
            for entry in entries:
                if _identity(entry) not in known:
                    ledger.record(folder, entry.kind, entry.id, at=entry.time)
        self._read_to = newest


def _audited_after(session: Session, number: int) -> Iterator[ledger.Entry]:
    query = select(AuditEntry).where(AuditEntry.number > number, AuditEntry.action.in_(_KINDS))
    for audited in session.scalars(query).all():
        kind, subject_id = _KINDS[audited.action], str(audited.subject_id)
        if audited.action != "user.change" or audited.details.get("disabled"):
            for each in ids_of(session, subject_id) if kind == "person" else [subject_id]:
                yield ledger.Entry(kind=kind, id=each, time=audited.time)


def _identity(entry: ledger.Entry) -> object:
    """Only a user can come back, and so be listed again."""
    return entry if entry.kind == "user" else entry.id
