"""Imports a roster: all of it or none, and importing it again changes nothing."""

from typing import Any

from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

from gaitid_service.access.principals import Actor
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.events.publishing import emit
from gaitid_service.people.changes import latest_revision, mark_changed
from gaitid_service.people.records import changes_to, columns_of, note_standing, record_of
from gaitid_service.people.roster_file import read_roster, unread_columns
from gaitid_service.people.schemas import LawfulBasis, NewPerson, PersonUpdate, RosterResult
from gaitid_service.people.tables import Person
from gaitid_service.problems import Invalid
from gaitid_service.storage.base import new_id

_MOST_WARNINGS = 100


def import_roster(site: SiteContext, actor: Actor, data: bytes, basis: LawfulBasis | None) -> RosterResult:
    roster = read_roster(data, site.settings.time_zone)
    with site.db.read() as session:  # the slow part, for which sensors' writes need not wait
        plan = _Plan(site, session, roster, basis)
    with site.db.write() as session:
        if plan.revision != latest_revision(session):
            plan = _Plan(site, session, roster, basis)
        for statement, people in ((insert(Person), plan.created), (update(Person), plan.updated)):
            if people:
                session.execute(statement, [{"id": key, **columns} for key, columns in people.items()])
        for person_id, (before, after) in plan.versions.items():
            note_standing(site, session, person_id, before, after)
        if plan.created or plan.updated:
            mark_changed(site, session, *plan.created, *plan.updated)
            emit(site, session, {"type": "roster"})
        audit(site, session, actor, "roster.import", created=list(plan.created), updated=list(plan.updated))
    if unread := unread_columns(data):
        plan.warnings.insert(0, f"These columns were not read: {', '.join(unread)}.")
    return RosterResult(
        created=len(plan.created),
        updated=len(plan.updated),
        unchanged=len(roster) - len(plan.created) - len(plan.updated),
        warnings=plan.warnings[:_MOST_WARNINGS],
    )


class _Plan:
    """Only an external id ties a row to a record: two people can share a name."""

    def __init__(
        self, site: SiteContext, session: Session, roster: dict[int, PersonUpdate], basis: LawfulBasis | None
    ) -> None:
        self.revision = latest_revision(session)
        self.created: dict[str, dict[str, Any]] = {}  # columns by person id
        self.updated: dict[str, dict[str, Any]] = {}
        self.versions: dict[str, tuple[NewPerson, NewPerson]] = {}  # of the updated, before and after
        self.warnings: list[str] = []
        self._site = site
        self._known = known = {
            person.id: record_of(site, person) for person in session.scalars(select(Person))
        }
        self._basis = basis
        self._names = {record.name.casefold() for record in known.values()}
        self._ids = {
            record.external_id.casefold(): key for key, record in known.items() if record.external_id
        }
        self._first_rows: dict[str, tuple[int, PersonUpdate]] = {}
        for line, row in roster.items():
            self._add(line, row)

    def _add(self, line: int, row: PersonUpdate) -> None:
        external_id = (row.external_id or "").casefold()
        if external_id:
            first_line, first_row = self._first_rows.setdefault(external_id, (line, row))
            if first_row != row:
                raise Invalid(f"lines {first_line} and {line} differ but have the same external id")
            if first_line != line:
                return
        if person_id := self._ids.get(external_id):
            if changes := changes_to(self._known[person_id], row):
                changed = self._known[person_id].model_copy(update=changes)
                self.updated[person_id] = columns_of(self._site, changed)
                self.versions[person_id] = self._known[person_id], changed
        else:
            self._create(line, row)

    def _create(self, line: int, row: PersonUpdate) -> None:
        if row.name is None:
            raise Invalid(f"line {line} has no name, and no external id of someone already known")
        if row.name.casefold() in self._names:
            if row.external_id is None:
                self.warnings.append(f"Line {line} was skipped: its name is known and it has no external id.")
                return
            self.warnings.append(
                f"Line {line} adds a second person of that name: merge them if they are one."
            )
        if not (row.lawful_basis or self._basis):
            raise Invalid(f"line {line} has no lawful basis: add that column, or choose one for the import")
        if row.external_id is None and self._first_rows:
            self.warnings.append(
                f"Line {line} has no external id, unlike lines above: check that it is a person."
            )
        new = NewPerson(**{"lawful_basis": self._basis, **row.model_dump(exclude_unset=True)})
        self.created[new_id()] = columns_of(self._site, new)
        self._names.add(row.name.casefold())
