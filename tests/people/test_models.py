import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from gaitid_service.gallery import refitting
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.gallery.models import forget_models
from gaitid_service.gallery.tables import StoredModel
from gaitid_service.people.tables import Enrollment, Template
from tests.support.enrolling import enroll_walker, identify_walker
from tests.support.server import fresh_database, running_server, wait_until


def test_fitting_makes_a_version_only_when_the_gallery_changed(api):
    assert api.post("/model/fit").json()["version"] == 0
    person_id = enroll_walker(api, 1)
    enroll_walker(api, 2)
    assert not api.get("/model").json()["up_to_date"]
    fitted = api.post("/model/fit").json()
    assert [fitted[field] for field in ("version", "people", "enrollments", "up_to_date")] == [1, 2, 6, True]
    api.patch(f"/people/{person_id}", json={"name": "Renamed"})
    assert api.post("/model/fit").json() == fitted
    track = identify_walker(api, 1)
    assert (track["person_id"], track["model_version"]) == (person_id, 1)


def test_work_goes_on_during_a_fit_and_an_erasure_voids_it(server, api, monkeypatch):
    fitting, proceed, sizes = threading.Event(), threading.Event(), []

    def held_fit(walks, fit=refitting.fit_model):
        sizes.append(len(walks))
        fitting.set()
        proceed.wait(60)
        return fit(walks)

    monkeypatch.setattr(refitting, "fit_model", held_fit)
    enroll_walker(api, 3)
    with ThreadPoolExecutor(1) as pool:
        fit = pool.submit(server.api.post, "/model/fit")
        assert fitting.wait(60)
        late = enroll_walker(api, 4)
        assert identify_walker(api, 4)["person_id"] == late
        with server.site.db.write() as session:
            forget_models(server.site, session)
        proceed.set()
    assert fit.result().json()["up_to_date"]
    with server.site.db.read() as session:
        assert session.scalars(select(StoredModel.enrollments)).all() == [sizes[0] + 3]


@pytest.mark.slow
def test_another_replica_catches_up_and_a_refit_follows_by_itself(server, api):
    shared = {"database_url": server.site.settings.database_url, "refit_delay_seconds": 0.2}
    with running_server(server.data_dir, **shared) as other:
        person_id = enroll_walker(api, 5)
        wait_until(lambda: person_id in other.site.part(GalleryHolder).current)
        wait_until(
            lambda: api.get("/model").json()["up_to_date"] and other.api.get("/model").json()["up_to_date"]
        )
        assert identify_walker(other.api, 5)["candidates"] == identify_walker(api, 5)["candidates"]
        assert other.api.get(f"/people/{person_id}").json()["enrollments"] == 3


@pytest.mark.slow
def test_after_an_upgrade_nobody_has_to_walk_again(tmp_path):
    with fresh_database() as url:
        with running_server(tmp_path, database_url=url) as old:
            person_id = enroll_walker(old.api, 1)
            old.api.post("/model/fit")
            before = identify_walker(old.api, 1)
            with old.site.db.write() as session:
                outdated = old.site.codec.seal(b"of an earlier release")
                session.execute(update(Enrollment).values(feature_version="earlier"))
                session.execute(update(Template).values(walk=outdated))
                session.execute(update(StoredModel).values(data=outdated))
        with running_server(tmp_path, database_url=url) as new:
            assert identify_walker(new.api, 1)["person_id"] == person_id
            assert new.api.post("/model/fit").json()["version"] == 2
            assert identify_walker(new.api, 1)["candidates"] == before["candidates"]


@pytest.mark.slow
def test_the_settings_govern_decisions_and_their_changes_are_audited(server, api):
    enroll_walker(api, 6)
    usual = identify_walker(api, 6)
    shared = {"database_url": server.site.settings.database_url, "refit_delay_seconds": 3600}
    with running_server(server.data_dir, stranger_rate=0.0001, method="no-selection", **shared) as strict:
        assert identify_walker(strict.api, 6)["confidence"] is None
        assert identify_walker(strict.api, 6, method="bayesian")["threshold"] > usual["threshold"]
    change = server.api.get("/audit", params={"action": "settings"}).json()["items"][0]
    assert change["details"]["changed"]["stranger_rate"] == 0.0001


def test_one_damaged_template_does_not_stop_the_gallery(server, api):
    damaged, sound = enroll_walker(api, 7), enroll_walker(api, 8)
    with server.site.db.write() as session:
        theirs = select(Enrollment.id).where(Enrollment.person_id == damaged)
        session.execute(update(Template).where(Template.enrollment_id.in_(theirs)).values(walk=b"rot"))
    gallery = GalleryHolder(server.site).load()
    assert (damaged in gallery, sound in gallery) == (False, True)
