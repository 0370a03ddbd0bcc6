"""Fits the model to the site's own people, on one replica at a time."""

import hashlib
import time
from functools import partial
from importlib.metadata import version as installed_version

from sqlalchemy import delete

from gaitid_core.model import fit_model, fitting_sample
from gaitid_core.walks import FEATURE_VERSION
from gaitid_service.access.principals import SYSTEM, Actor
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.events.publishing import emit
from gaitid_service.gallery.background import Background
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.gallery.loading import Enrolled, all_walks
from gaitid_service.gallery.models import MODEL_CHANGED, PURGES, VERSIONS, newest_model
from gaitid_service.gallery.schemas import ModelState
from gaitid_service.gallery.settings import GallerySettings
from gaitid_service.gallery.tables import StoredModel
from gaitid_service.jobs import Job
from gaitid_service.storage import counters
from gaitid_service.storage.database import DATABASE_OUTAGES, after_commit

_KEPT_VERSIONS = 20
_MOST_DELAYS = 40  # a steady trickle of enrollments must not put the refit off for ever
_FEW_PEOPLE = 10
_RELEASE = f"{installed_version('gaitid')} {FEATURE_VERSION}"


def refit(site: SiteContext, actor: Actor) -> None:
    """Return once this replica's model fits the gallery as it was at the call, or later."""
    while not _try_to_fit(site, actor):
        time.sleep(0.1)
    site.part(GalleryHolder).adopt_newest_model()


def model_state(site: SiteContext) -> ModelState:
    holder = site.part(GalleryHolder)
    holder.catch_up()
    with site.db.read() as session:
        stored = newest_model(session)
    return ModelState(
        version=holder.current.model_version,
        fitted_at=stored.fitted_at if stored else None,
        people=stored.people if stored else 0,
        enrollments=stored.enrollments if stored else 0,
        up_to_date=_fits(holder, stored, holder.snapshot()),
        method=site.settings.method,
        stranger_rate=site.settings.stranger_rate,
    )


def is_urgent(holder: GalleryHolder) -> bool:
    """Whether the model knows too few of the people to wait for enrollments to settle, or was withdrawn."""
    withdrawn = holder.current.model_version and not holder.stored_version
    return bool(withdrawn) or len(holder.current) > max(_FEW_PEOPLE, 2 * holder.fitted_people)


class Refitter:
    """Adopts models that other replicas store, and refits when enrollments have settled."""

    def __init__(self, site: SiteContext) -> None:
        self._site = site
        self._holder = site.part(GalleryHolder)
        self._delay = site.settings.group(GallerySettings).refit_delay_seconds
        self._settled: tuple[float, int | None] | None = None
        self._waiting_since: float | None = None
        self.job = Job("refit", self._refit_if_due, interval=1)

    def _refit_if_due(self) -> None:
        self._holder.adopt_newest_model()
        state, now = (self._holder.changed_at, self._holder.stored_version), time.monotonic()
        if state == self._settled:
            return
        self._waiting_since = self._waiting_since or now
        quiet = now - self._holder.changed_at >= self._delay
        if quiet or is_urgent(self._holder) or now - self._waiting_since >= self._delay * _MOST_DELAYS:
            # Settled first, so that a fit which raises is not tried again until something changes.
            self._settled, self._waiting_since = state, None
            try:
                done = _try_to_fit(self._site, SYSTEM)
            except DATABASE_OUTAGES:
                done = False
            if not done:
                self._settled = None


def _try_to_fit(site: SiteContext, actor: Actor) -> bool:
    """False if another fit is running, or someone was erased during this one."""
    holder = site.part(GalleryHolder)
    with site.db.sole("refit") as mine:
        if not mine:
            return False
        holder.adopt_newest_model()
        with site.db.read() as session:
            purges, stored = counters.current(session, PURGES), newest_model(session)
        holder.catch_up()
        enrolled = holder.snapshot()
        if _fits(holder, stored, enrolled):
            return True
        walks = all_walks(enrolled)
        # The fit would take the same sample, and a child process need not be sent the rest.
        model = site.part(Background).call(fit_model, all_walks(fitting_sample(walks)))
        fitted = StoredModel(
            fitted_to=_digest(enrolled),
            people=len(enrolled),
            enrollments=len(walks),
            outliers=list(model.outliers),
            data=site.codec.seal(model.to_bytes()),
        )
        with site.db.write() as session:
            if counters.current(session, PURGES) != purges:
                return False
            fitted.version = counters.advance(session, VERSIONS)
            session.add(fitted)
            session.execute(delete(StoredModel).where(StoredModel.version <= fitted.version - _KEPT_VERSIONS))
            audit(site, session, actor, "model.fit", str(fitted.version), people=fitted.people)
            emit(site, session, {"type": "model", "version": fitted.version})
            after_commit(session, partial(site.bus.publish, MODEL_CHANGED))
        return True


def _fits(holder: GalleryHolder, stored: StoredModel | None, enrolled: Enrolled) -> bool:
    if stored is None:
        return not enrolled
    return stored.version == holder.current.model_version and stored.fitted_to == _digest(enrolled)


def _digest(enrolled: Enrolled) -> str:
    listing = " ".join(f"{walk.person_id}/{walk.id}" for walk in all_walks(enrolled))
    return hashlib.sha256(f"{_RELEASE} {listing}".encode()).hexdigest()
