import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from gaitid_service.context import open_site
from gaitid_service.settings import InvalidSettings, load_settings
from gaitid_service.storage.base import all_tables
from gaitid_service.storage.keys import KeyProblem
from gaitid_service.storage.opening import UnusableDatabase
from tests.support.server import fresh_database, offline_site


@pytest.fixture
def settings(tmp_path):
    with fresh_database() as url:
        yield load_settings(data_dir=tmp_path / "site", database_url=url)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


def refusal(settings, kind):
    """The message with which opening fails, having changed no file."""
    before = contents(settings.data_dir)
    with pytest.raises(kind) as raised, open_site(settings):
        pass
    assert contents(settings.data_dir) == before
    return str(raised.value)


def test_the_migration_builds_the_tables_that_the_code_declares(settings):
    with open_site(settings) as site, site.db.read() as session:
        assert compare_metadata(MigrationContext.configure(session.connection()), all_tables()) == []


def test_a_missing_or_wrong_key_stops_start_up_and_harms_nothing(settings):
    with open_site(settings) as site:
        blob = site.codec.seal(b"kept")
    key = settings.key_path.read_text()
    settings.key_path.unlink()
    assert "is missing" in refusal(settings, KeyProblem)
    settings.key_path.write_text("ab" * 32)
    assert "not the key" in refusal(settings, KeyProblem)
    settings.key_path.write_bytes(b"\xff nonsense")
    assert "not a key" in refusal(settings, KeyProblem)
    settings.key_path.write_text(key)
    with open_site(settings) as site:
        assert site.codec.open(blob) == b"kept"


@pytest.mark.parametrize("version", ["9999", "0001a"])
def test_a_database_from_a_newer_version_is_refused_untouched(settings, version):
    with open_site(settings) as site, site.db.write() as session:
        session.execute(text(f"UPDATE alembic_version SET version_num = '{version}'"))
    assert "newer version" in refusal(settings, UnusableDatabase)


def test_a_file_that_is_no_database_is_refused_untouched(tmp_path):
    (tmp_path / "gaitid.db").write_text("minutes of the meeting\n" * 100)
    assert "not a database" in refusal(load_settings(data_dir=tmp_path), UnusableDatabase)


def test_sites_that_start_together_agree_on_one_schema_and_key(settings):
    def start(_):
        with open_site(settings) as site:
            return site.codec.fingerprint(b"")

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(start, range(4)))) == 1


@pytest.mark.skipif(os.name != "posix", reason="file modes are POSIX")
def test_files_are_private_to_their_owner(tmp_path):
    (folder := tmp_path / "site").mkdir(mode=0o755)
    with offline_site(folder) as site, site.db.sole("job"):
        assert [path.name for path in (folder, *folder.iterdir()) if path.stat().st_mode & 0o077] == []


def test_a_bad_setting_is_named(monkeypatch):
    with pytest.raises(InvalidSettings, match="no setting called colour"):
        load_settings(colour="red")
    monkeypatch.setenv("GAITID_STRANGER_RATE", "5")
    with pytest.raises(InvalidSettings, match="GAITID_STRANGER_RATE"):
        load_settings()


def test_a_bad_database_url_is_refused_without_showing_its_password(tmp_path):
    message = refusal(
        load_settings(data_dir=tmp_path, database_url="mysql://me:hunter2@db/x"), InvalidSettings
    )
    assert "GAITID_DATABASE_URL" in message
    assert "hunter2" not in message
