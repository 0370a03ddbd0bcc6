"""Brings an older database in line with the ledger."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress

from sqlalchemy import delete
from sqlalchemy.orm import Session

from gaitid_service.access.principals import SYSTEM
from gaitid_service.access.tables import Login, Token, User
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.people.changes import mark_changed
from gaitid_service.people.tables import Enrollment, Person
from gaitid_service.privacy import ledger
from gaitid_service.privacy.erasure import erase
from gaitid_service.privacy.holds import release
from gaitid_service.privacy.ledger import Entry, Kind
from gaitid_service.privacy.notes import seal_text
from gaitid_service.privacy.tables import Hold
from gaitid_service.problems import NotFound
from gaitid_service.sensors.tables import Sensor

_HOLD_REASON = "Placed again from the ledger, which keeps no reasons"


def reapply(site: SiteContext, entries: Iterable[Entry]) -> Counter[Kind]:
    """Make the changes that this database has missed. Returns how many of each kind found their subject."""
    with site.db.read() as session:
        missed = ledger.missed(session, entries)
    done: Counter[Kind] = Counter()
    for entry in missed:
        if entry.kind == "person":
            with suppress(NotFound):
                erase(site, SYSTEM, entry.id)
                done[entry.kind] += 1
        with site.db.write() as session:
            if entry.kind != "person" and _CHANGES[entry.kind](site, session, entry):
                audit(site, session, SYSTEM, f"ledger.{entry.kind}", entry.id, **entry.state)
                done[entry.kind] += 1
            ledger.mark_applied(session, entry)
    return done


def _set_standing(site: SiteContext, session: Session, entry: Entry) -> Person | None:
    if person := session.get(Person, entry.id):
        person.left, person.expires_at = entry.state["left"], entry.state["expires_at"]
        mark_changed(site, session, person.id)
    return person


def _remove_enrollment(site: SiteContext, session: Session, entry: Entry) -> Enrollment | None:
    if enrollment := session.get(Enrollment, entry.id):
        session.delete(enrollment)
        mark_changed(site, session, enrollment.person_id)
    return enrollment


def _set_hold(site: SiteContext, session: Session, entry: Entry) -> Hold | None:
    hold = session.get(Hold, entry.id)
    if entry.state.get("lifted"):
        if hold:
            release(session, hold, SYSTEM.kind)
    elif hold is None and session.get(Sensor, entry.state["sensor_id"]) is not None:
        reason = seal_text(site, _HOLD_REASON)
        hold = Hold(id=entry.id, reason=reason, placed_by=SYSTEM.kind, placed_at=entry.time, **entry.state)
        session.add(hold)
    return hold


def _revoke_token(_: SiteContext, session: Session, entry: Entry) -> Token | None:
    if token := session.get(Token, entry.id):
        token.revoked_at = entry.time
    return token


def _set_user(_: SiteContext, session: Session, entry: Entry) -> User | None:
    if user := session.get(User, entry.id):
        user.role, user.disabled = entry.state["role"], entry.state["disabled"]
        session.execute(delete(Login).where(Login.user_id == user.id))
    return user


def _void_password(_: SiteContext, session: Session, entry: Entry) -> User | None:
    """The new one is not in the ledger, and the old one may have been changed because it leaked."""
    if user := session.get(User, entry.id):
        user.password_hash = ""
        session.execute(delete(Login).where(Login.user_id == user.id))
    return user


_CHANGES: dict[Kind, Callable[[SiteContext, Session, Entry], object]] = {
    "standing": _set_standing,
    "enrollment": _remove_enrollment,
    "hold": _set_hold,
    "token": _revoke_token,
    "user": _set_user,
    "password": _void_password,
}
