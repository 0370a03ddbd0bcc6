"""A real server with many simulated people enrolled."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from gaitid_core.measuring import measure
from gaitid_service.context import SiteContext
from gaitid_service.people.changes import mark_changed
from gaitid_service.people.records import columns_of
from gaitid_service.people.schemas import NewPerson
from gaitid_service.people.tables import EnrolledSkeletons, Enrollment, Person
from gaitid_service.people.templates import store_templates
from gaitid_service.storage.base import in_batches, new_id
from gaitid_service.storage.skeletons import pack_skeletons
from tests.support.enrolling import walk_of
from tests.support.server import ServerProcess, fresh_database, offline_site, server_process


@contextmanager
def populated_server(people: int, headings: tuple[float, ...] = (90, 0)) -> Iterator[ServerProcess]:
    """Each person has a 3 s walk at each heading. The model is fitted, and then refitted only on request."""
    with TemporaryDirectory() as folder, fresh_database() as url:
        with offline_site(Path(folder), database_url=url) as site:
            for walkers in in_batches(range(people), 500):
                _enroll(site, walkers, headings)
        settings = {"database_url": url, "log_level": "warning", "refit_delay_seconds": 3600}
        with server_process(Path(folder), **settings) as server:
            server.api.post("/model/fit").raise_for_status()
            yield server


def person_id(walker: int) -> str:
    return f"{walker:032x}"


def _enroll(site: SiteContext, walkers: list[int], headings: tuple[float, ...]) -> None:
    """Straight into the tables, which takes a fraction of the time of a request for each."""
    with site.db.write() as session:
        for walker in walkers:
            person = NewPerson(name=f"Walker {walker}", lawful_basis="consent")
            session.add(Person(id=person_id(walker), **columns_of(site, person)))
        session.flush()
        for walker in walkers:
            for seed, heading in enumerate(headings):
                skeletons = walk_of(walker, heading=heading, seed=seed)
                packed = pack_skeletons(skeletons)
                enrollment = Enrollment(
                    id=new_id(),
                    person_id=person_id(walker),
                    fingerprint=site.codec.fingerprint(packed),
                    sensor_model=skeletons.sensor_model,
                )
                store_templates(site, session, enrollment, measure(skeletons))
                session.add(EnrolledSkeletons(enrollment_id=enrollment.id, skeletons=site.codec.seal(packed)))
        mark_changed(site, session, *map(person_id, walkers))
