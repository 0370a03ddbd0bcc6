"""A gallery of more than a few people is not left to a model that was never fitted to them."""

import pytest
from sqlalchemy import update

from gaitid_core.arrays import pack
from gaitid_service.access.principals import COMMAND_LINE
from gaitid_service.context import open_site
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.gallery.tables import StoredModel
from gaitid_service.people.tables import Enrollment, Template
from gaitid_service.privacy.erasure import erase
from tests.support.enrolling import add_person, enroll_walk, identify_walker
from tests.support.server import fresh_database, running_server, wait_until


@pytest.fixture
def settings():
    with fresh_database() as url:
        yield {"database_url": url, "refit_delay_seconds": 3600}


def enroll_people(server, count):
    people = [add_person(server.api) for _ in range(count)]
    for walker, person_id in enumerate(people):
        enroll_walk(server.api, person_id, walker)
    return people


def model(server):
    return server.api.get("/model").json()


def test_a_growing_site_is_fitted_without_delay_and_again_before_it_is_ready_after_an_upgrade(
    tmp_path, settings
):
    with running_server(tmp_path, **settings) as server:
        people = enroll_people(server, 11)
        wait_until(lambda: model(server)["version"])
        before = identify_walker(server.api, 3)["candidates"]
    with open_site(server.site.settings) as site, site.db.write() as session:
        outdated = site.codec.seal(pack({}, "fitted with another prior"))
        session.execute(update(StoredModel).values(data=outdated))
        session.execute(update(Template).values(walk=outdated))
        session.execute(update(Enrollment).values(feature_version="0"))
    with running_server(tmp_path, **settings) as server:
        assert server.site.part(GalleryHolder).current.model_version == 2
        assert model(server).items() >= {"people": len(people), "up_to_date": True}.items()
        assert identify_walker(server.api, 3)["candidates"] == before


def test_after_an_erasure_elsewhere_the_model_serves_until_its_successor_is_fitted(tmp_path, settings):
    with running_server(tmp_path, **settings) as server, open_site(server.site.settings) as elsewhere:
        first, second = enroll_people(server, 2)
        server.api.post("/model/fit").raise_for_status()
        holder = server.site.part(GalleryHolder)
        with elsewhere.db.sole("refit") as mine:
            assert mine
            erase(elsewhere, COMMAND_LINE, first)
            wait_until(lambda: holder.stored_version == 0 and first not in holder.current)
            assert holder.current.model_version == 1
        wait_until(lambda: holder.current.model_version == 2)
        erase(elsewhere, COMMAND_LINE, second)
        wait_until(lambda: holder.current.model_version == 0)
