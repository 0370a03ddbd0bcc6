"""Every later version must open what each released version stored."""

import json
import zipfile

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import LargeBinary, select, update

from gaitid_core.arrays import pack
from gaitid_sensors.agent import Agent
from gaitid_service.access.principals import COMMAND_LINE
from gaitid_service.backup.restoring import restore
from gaitid_service.gallery.tables import StoredModel
from gaitid_service.people.tables import Enrollment, Template
from gaitid_service.settings import load_settings
from gaitid_service.storage.base import all_tables
from tests.operations.make_stored_format import FOLDER, LOGIN, answers
from tests.support.enrolling import identify_walker
from tests.support.server import offline_site, running_server, wait_until
from tests.support.streaming import stored_rows

KEEP_ALL = dict.fromkeys(("unknown_recording_days", "recording_days", "sighting_days", "event_days"), 36_500)
SAVED = sorted(FOLDER.glob("*.zip"))


def check_tables_and_blobs(site):
    with site.db.read() as session:
        differences = compare_metadata(MigrationContext.configure(session.connection()), all_tables())
        assert not differences, "add a migration, or run make_stored_format if this version is unreleased"
        for table in all_tables().sorted_tables:
            for column in (column for column in table.columns if isinstance(column.type, LargeBinary)):
                for blob in session.scalars(select(column).where(column.is_not(None))):
                    site.codec.open(blob)


def outdate_model_and_templates(site):
    outdated = site.codec.seal(pack({}, "an earlier version"))
    with site.db.write() as session:
        session.execute(update(StoredModel).values(data=outdated))
        session.execute(update(Template).values(walk=outdated))
        session.execute(update(Enrollment).values(feature_version="an earlier version"))


def test_there_is_a_stored_format():
    assert SAVED


@pytest.mark.parametrize("outdated", [False, True], ids=["as saved", "outdated model"])
@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.stem)
def test_a_stored_site_opens_whole(saved, outdated, tmp_path):
    with zipfile.ZipFile(saved) as archive:
        archive.extractall(tmp_path)
    facts = json.loads((tmp_path / "facts.json").read_text())
    restore(load_settings(data_dir=tmp_path), COMMAND_LINE, tmp_path / "backup.zip")
    with offline_site(tmp_path, database_url=None) as site:
        check_tables_and_blobs(site)
        if outdated:
            outdate_model_and_templates(site)

    with running_server(tmp_path, database_url=None, refit_delay_seconds=0.1, **KEEP_ALL) as server:
        assert answers(server, facts["person_id"]) == facts["answers"]
        assert server.api.get("/audit/verify").json()["intact"]
        assert server.client(None).post("/auth/login", json=LOGIN).is_success
        imported = {"import_id": facts["answers"]["imports"][0]["id"]}
        assert server.api.get("/replay/timeline", params=imported).json()["passes"]

        wait_until(lambda: server.api.get("/model").json()["up_to_date"], timeout=120)
        assert identify_walker(server.api, 1)["candidates"][0]["person_id"] == facts["person_id"]

        with Agent([server.url], facts["sensor_token"], spool_dir=tmp_path / "spool", patience=30) as agent:
            agent.drain()
        assert len(stored_rows(server, "yard")) == facts["spooled_rows"]
