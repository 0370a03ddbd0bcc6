"""Brings an older database in line with the ledger."""

import time
from collections import Counter
from collections.abc import Iterable

from sqlalchemy import delete, select

from gaitid_service.access.principals import SYSTEM
from gaitid_service.access.tables import Login, Token, User
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.people.tables import Person
from gaitid_service.privacy.erasure import erase
from gaitid_service.privacy.ledger import Entry
from gaitid_service.problems import NotFound


def reapply(site: SiteContext, entries: Iterable[Entry]) -> Counter[str]:
    """Erase, revoke and disable whoever is listed and still in force. Returns how many of each kind.

    A user can be enabled again, so pass only those of their entries that are newer than the database.
    """
    listed = {(entry.kind, entry.id) for entry in entries}
    done: Counter[str] = Counter()
    if not listed:
        return done
    with site.db.write() as session:
        people = [each for each in session.scalars(select(Person.id)) if ("person", each) in listed]
        for token in session.scalars(select(Token).where(Token.revoked_at.is_(None))).all():
            if ("token", token.id) in listed:
                token.revoked_at = time.time()
                audit(site, session, SYSTEM, "token.revoke", token.id)
                done["token"] += 1
        for user in session.scalars(select(User).where(~User.disabled)).all():
            if ("user", user.id) in listed:
                user.disabled = True
                session.execute(delete(Login).where(Login.user_id == user.id))
                audit(site, session, SYSTEM, "user.change", user.id, disabled=True)
                done["user"] += 1
    for person_id in people:
        try:
            erase(site, SYSTEM, person_id)
        except NotFound:  # another replica was quicker
            continue
        done["person"] += 1
    return done
