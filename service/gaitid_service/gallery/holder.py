"""Keeps this replica's snapshot of the gallery in step with the database."""

import threading
import time

from sqlalchemy import select

from gaitid_core.errors import InvalidFormat
from gaitid_core.gallery import Gallery, families_in_use, prepared
from gaitid_core.model import Model
from gaitid_service.context import SiteContext
from gaitid_service.gallery.background import Background
from gaitid_service.gallery.loading import Enrolled, all_walks, is_active, load_enrolled
from gaitid_service.gallery.models import newest_model
from gaitid_service.people.changes import changed_since, followers, latest_revision
from gaitid_service.people.tables import Person
from gaitid_service.storage.codec import DamagedBlob


class GalleryHolder:
    """`current` is an immutable snapshot that any thread may read. The methods block."""

    def __init__(self, site: SiteContext) -> None:
        self._site = site
        self._updating = threading.Lock()
        self._rebuilding = threading.Lock()
        self._enrolled: Enrolled = {}
        self._revision = 0
        self._checked_at = 0.0
        self.stored_version: int | None = None  # the newest seen in the database; 0 for none
        self.fitted_people = 0  # how many the model in use was fitted to; 0 once it has been withdrawn
        self.changed_at = time.monotonic()
        self.current = Gallery(Model.shipped())

    def load(self) -> Gallery:
        """Read everything, and from then on follow this replica's own changes as they commit."""
        with self._updating, self._site.db.read() as session:
            self._revision, self._checked_at = latest_revision(session), time.time()
            self._enrolled = load_enrolled(self._site, session, is_active(self._checked_at))
        self.adopt_newest_model()
        self._site.part(followers).append(self.catch_up)
        return self.catch_up()

    def snapshot(self) -> Enrolled:
        """The walks of everyone who can be named."""
        with self._updating:
            return dict(self._enrolled)

    def catch_up(self) -> Gallery:
        """Apply what has changed or expired. The cost depends on that, and not on the gallery's size."""
        with self._updating, self._site.db.read() as session:
            revision, now = latest_revision(session), time.time()
            expired = select(Person.id).where(Person.expires_at.between(self._checked_at, now))
            affected = changed_since(self._revision).union_all(expired)
            if person_ids := session.scalars(affected).all():
                loaded = load_enrolled(self._site, session, Person.id.in_(affected), is_active(now))
                self._apply({person_id: loaded.get(person_id, []) for person_id in person_ids}, revision)
            self._revision, self._checked_at = revision, now
            return self.current

    def adopt_newest_model(self) -> None:
        """Rebuild the gallery if another model is stored. Meanwhile the old one serves, and still changes."""
        with self._rebuilding:
            with self._site.db.read() as session:
                stored = newest_model(session)
                stored_version = stored.version if stored else 0
                withdrawn = stored is None and self.current.model_version > 0
                if stored_version == self.stored_version and not withdrawn:
                    return
                sealed = stored.data if stored else None
            if withdrawn and self._enrolled:
                # After an erasure it serves until the refit, since the bare prior may name the wrong people.
                self.stored_version, self.fitted_people = 0, 0
                return
            try:
                model = Model.from_bytes(self._site.codec.open(sealed)) if sealed else Model.shipped()
                version = stored_version
            except (InvalidFormat, DamagedBlob):  # such as one from an earlier release; a refit follows
                model, version = Model.shipped(), 0
            background = self._site.part(Background)
            if background.streams:  # or else nobody would be held up by what is built on first use
                model = background.call(prepared, model, families_in_use(self.current.model))
            with self._updating:
                built_from, revision = dict(self._enrolled), self._revision
            walks = all_walks(built_from)
            gallery = Gallery(model, walks, revision=revision, model_version=version, pace=background.paced)
            if background.streams:
                gallery.warm_like(self.current)
            with self._updating:
                for person_id in built_from.keys() | self._enrolled.keys():
                    if (own := self._enrolled.get(person_id)) is not built_from.get(person_id):
                        gallery = gallery.with_person(person_id, own or [], revision=self._revision)
                self.current, self.stored_version = gallery, stored_version
                self.fitted_people = stored.people if stored and version else 0

    def _apply(self, changes: Enrolled, revision: int) -> None:
        for person_id, walks in changes.items():
            if [walk.id for walk in walks] == [walk.id for walk in self._enrolled.get(person_id, [])]:
                continue
            self.current = self.current.with_person(person_id, walks, revision=revision)
            self.changed_at = time.monotonic()
            if walks:
                self._enrolled[person_id] = walks
            else:
                del self._enrolled[person_id]
