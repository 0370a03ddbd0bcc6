"""The part of a person's record that identifies them, which is stored encrypted."""

from collections.abc import Iterable
from dataclasses import dataclass

import orjson
from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.context import SiteContext
from gaitid_service.people.tables import Person
from gaitid_service.storage.base import in_batches
from gaitid_service.storage.codec import Codec


@dataclass(frozen=True, slots=True)
class Details:
    name: str
    external_id: str | None
    tags: list[str]

    def seal(self, codec: Codec) -> bytes:
        return codec.seal(orjson.dumps(self), compress=False)

    @classmethod
    def open(cls, codec: Codec, blob: bytes) -> "Details":
        return cls(**orjson.loads(codec.open(blob)))


def details_of(site: SiteContext, session: Session, person_ids: Iterable[str | None]) -> dict[str, Details]:
    """The details of those among these ids who exist."""
    return {
        person_id: Details.open(site.codec, blob)
        for batch in in_batches({person_id for person_id in person_ids if person_id})
        for person_id, blob in session.execute(select(Person.id, Person.details).where(Person.id.in_(batch)))
    }


def names_of(site: SiteContext, session: Session, person_ids: Iterable[str | None]) -> dict[str, str]:
    return {person_id: details.name for person_id, details in details_of(site, session, person_ids).items()}
