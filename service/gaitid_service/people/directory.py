"""Everyone's record, decrypted and in memory: the database cannot search or sort what it cannot read."""

import threading
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from operator import attrgetter

from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_core.advice import next_context
from gaitid_core.contexts import Context
from gaitid_service.context import SiteContext
from gaitid_service.people.changes import changed_since, latest_revision
from gaitid_service.people.details import Details
from gaitid_service.people.tables import Enrollment, Person, Photo


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    details: Details
    lawful_basis: str
    expires_at: float | None
    left: bool
    simulated: bool
    created_at: float
    has_photo: bool
    enrollments: int
    enrolled_at: float  # most recently
    cycles: int
    contexts: dict[Context, float]
    next_context: Context | None
    order: tuple[str, str]
    text: str  # what a search looks in


def folded(text: str) -> str:
    """Without letter case or accents, so that `zoe` finds `Zoë`, and with one kind of apostrophe."""
    decomposed = unicodedata.normalize(
        "NFKD", text.casefold().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    )
    return decomposed if text.isascii() else "".join(c for c in decomposed if not unicodedata.combining(c))


class Directory:
    """Each call first catches up with the database, so it is right on every replica."""

    def __init__(self, site: SiteContext) -> None:
        self._site = site
        self._lock = threading.Lock()
        self._revision = 0
        self._entries: dict[str, Entry] = {}
        self._by_name: list[Entry] | None = None

    def get(self, person_id: str) -> Entry | None:
        self.catch_up()
        return self._entries.get(person_id)

    def by_name(self) -> list[Entry]:
        self.catch_up()
        with self._lock:
            if self._by_name is None:
                self._by_name = sorted(self._entries.values(), key=attrgetter("order"))
            return self._by_name

    def catch_up(self) -> None:
        with self._lock, self._site.db.read() as session:
            revision = latest_revision(session)
            if revision != self._revision:
                loaded = self._load_changed(session)
                for removed in set(session.scalars(changed_since(self._revision))) - loaded.keys():
                    self._entries.pop(removed, None)
                self._entries.update(loaded)
                self._revision, self._by_name = revision, None

    def _load_changed(self, session: Session) -> dict[str, Entry]:
        changed = changed_since(self._revision)
        with_photo = set(session.scalars(select(Photo.person_id).where(Photo.person_id.in_(changed))))
        enrolled_at: dict[str, list[float]] = defaultdict(list)
        cycles: Counter[str] = Counter()
        seconds: dict[str, dict[Context, float]] = defaultdict(lambda: defaultdict(float))
        enrollments = select(
            Enrollment.person_id, Enrollment.created_at, Enrollment.cycles, Enrollment.contexts
        )
        for person_id, when, count, contexts in session.execute(
            enrollments.where(Enrollment.person_id.in_(changed))
        ):
            enrolled_at[person_id].append(when)
            cycles[person_id] += count
            for label, walked in contexts.items():
                seconds[person_id][Context.from_label(label)] += walked
        entries = {}
        for person in session.execute(select(Person.__table__).where(Person.id.in_(changed))):
            details, covered = Details.open(self._site.codec, person.details), dict(seconds[person.id])
            entries[person.id] = Entry(
                id=person.id,
                details=details,
                lawful_basis=person.lawful_basis,
                expires_at=person.expires_at,
                left=person.left,
                simulated=person.simulated,
                created_at=person.created_at,
                has_photo=person.id in with_photo,
                enrollments=len(enrolled_at[person.id]),
                enrolled_at=max(enrolled_at[person.id], default=0.0),
                cycles=cycles[person.id],
                contexts=covered,
                next_context=next_context(covered),
                order=(folded(details.name)[:200], person.id),
                text=folded("\n".join([details.name, details.external_id or "", *details.tags])),
            )
        return entries
