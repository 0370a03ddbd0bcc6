"""Gap-free counters.

Unlike a sequence, a counter stays locked until its transaction ends, so numbers become visible in
order and a reader that has seen one has seen all before it.
"""

from sqlalchemy import text
from sqlalchemy.orm import Session

_ADVANCE = text(
    "INSERT INTO counters (name, value) VALUES (:name, :step) "
    "ON CONFLICT (name) DO UPDATE SET value = counters.value + :step RETURNING value"
)
_READ = text("SELECT value FROM counters WHERE name = :name")


def advance(session: Session, name: str, step: int = 1) -> int:
    """Take the next `step` numbers and return the last of them."""
    return int(session.connection().execute(_ADVANCE, {"name": name, "step": step}).scalar_one())


def current(session: Session, name: str) -> int:
    return int(session.connection().scalar(_READ, {"name": name}) or 0)
