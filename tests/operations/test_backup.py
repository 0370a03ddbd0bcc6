import shutil
import sqlite3
import stat
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from gaitid.cli import app
from gaitid_core.errors import GaitidError
from gaitid_service.access import users
from gaitid_service.access.principals import COMMAND_LINE, Role
from gaitid_service.access.tables import Login
from gaitid_service.audit.chain import verify
from gaitid_service.people.tables import Person
from tests.operations.helpers import rows_by_table
from tests.support.enrolling import add_person, enroll_walker, identify_walker
from tests.support.server import fresh_database, offline_site, running_server
from tests.support.streaming import rows_of, sightings, stored_rows, stream, walking

PASSWORD = "a long enough password"
# What backing up and restoring themselves write to.
BOOKKEEPING = ("audit_entries", "counters")


def gaitid(*arguments, database_url=None):
    env = {"GAITID_DATABASE_URL": database_url}
    return CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False).output


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


def content_of(folder, database_url=None):
    with offline_site(folder, database_url=database_url) as site:
        verify(site)
        return {name: rows for name, rows in rows_by_table(site).items() if name not in BOOKKEEPING}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A stopped site on SQLite, and a backup of it."""
    folder = tmp_path_factory.mktemp("original")
    with running_server(folder / "site", database_url=None, refit_delay_seconds=3600) as server:
        person_id = enroll_walker(server.api, 1, "Zoë O'Neill\\\"", tags=["staff"])
        server.api.post("/model/fit").raise_for_status()
        server.api.post("/alert-rules", json={"name": "Anyone", "kind": "presence"}).raise_for_status()
        stream(server, 'door "1"\\N', walking(1))
    gaitid("backup", folder / "backup.zip", "--data-dir", folder / "site")
    return SimpleNamespace(folder=folder / "site", backup=folder / "backup.zip", person_id=person_id)


@pytest.fixture
def site(original, tmp_path):
    return shutil.copytree(original.folder, tmp_path / "site")


def restore_elsewhere(backup, source, target, *more, database_url=None):
    arguments = [
        "--data-dir",
        target,
        "--key-file",
        source / "gaitid.key",
        "--ledger",
        source / "ledger.jsonl",
    ]
    return gaitid("restore", backup, *arguments, *more, database_url=database_url)


def test_every_row_survives_a_round_trip_through_either_database(original, tmp_path, database_url):
    restore_elsewhere(original.backup, original.folder, tmp_path / "a", database_url=database_url)
    gaitid("backup", tmp_path / "again.zip", "--data-dir", tmp_path / "a", database_url=database_url)
    restore_elsewhere(tmp_path / "again.zip", tmp_path / "a", tmp_path / "b")

    expected = content_of(original.folder)
    assert all(expected[table] for table in ("people", "templates", "models", "chunks", "alerts", "events"))
    assert content_of(tmp_path / "a", database_url) == content_of(tmp_path / "b") == expected
    with closing(sqlite3.connect(tmp_path / "b/gaitid.db")) as restored:
        modes = [restored.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "auto_vacuum")]
    assert modes == ["wal", 2]
    for path in (tmp_path / "again.zip", tmp_path / "b", *(tmp_path / "b").iterdir()):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path


def test_a_backup_holds_neither_the_key_nor_a_name(original):
    key, backup = (original.folder / "gaitid.key").read_text().strip(), original.backup.read_bytes()
    assert key.encode() not in backup and bytes.fromhex(key) not in backup and b"Neill" not in backup


def test_a_running_site_is_backed_up_whole_and_later_erasures_and_revocations_hold(tmp_path, database_url):
    folder, stop, added = tmp_path / "site", threading.Event(), []
    with running_server(folder, database_url=database_url, refit_delay_seconds=3600) as server:
        api = server.api
        stays, leaves, duplicate = enroll_walker(api, 1), enroll_walker(api, 2), add_person(api)
        stream(server, "door", walking(2))
        token = api.post("/tokens", json={"name": "kiosk", "role": "operator"}).json()
        back, gone = (users.create_user(server.site, COMMAND_LINE, n, Role.OPERATOR, PASSWORD) for n in "ab")
        for disabled in (True, False):
            users.change_user(server.site, COMMAND_LINE, back.id, disabled=disabled)
        server.client(None).post("/auth/login", json={"name": "a", "password": PASSWORD}).raise_for_status()

        def keep_adding():
            while not stop.wait(0.01):
                added.append(add_person(api))

        with ThreadPoolExecutor() as pool:
            adding = pool.submit(keep_adding)
            try:
                before = list(added)
                gaitid("backup", tmp_path / "backup.zip", "--data-dir", folder, database_url=database_url)
            finally:
                stop.set()
            adding.result()
        api.post(f"/people/{leaves}/merge", json={"duplicate_id": duplicate}).raise_for_status()
        api.delete(f"/people/{leaves}").raise_for_status()
        api.delete(f"/tokens/{token['id']}").raise_for_status()
        api.delete(f"/users/{gone.id}").raise_for_status()
        too_late = add_person(api)
        restore = ["restore", tmp_path / "backup.zip", "--data-dir", folder]
        with pytest.raises(GaitidError, match="stop the service"):
            gaitid(*restore, "--replace", database_url=database_url)
        assert api.get(f"/people/{too_late}").is_success

    with pytest.raises(GaitidError, match="--replace"):
        gaitid(*restore, database_url=database_url)
    said = gaitid(*restore, "--replace", database_url=database_url)
    assert "people erased 2, tokens revoked 1, users changed 1" in said
    with offline_site(folder, database_url=database_url) as site, site.db.read() as session:
        people = set(session.scalars(select(Person.id)))
        assert {stays, *before} <= people and not people & {leaves, duplicate, too_late}
        assert not session.scalars(select(Login)).all()
    with running_server(folder, database_url=database_url, refit_delay_seconds=3600) as server:
        assert [each["person_id"] for each in identify_walker(server.api, 2)["candidates"]] == [stays]
        assert leaves not in server.api.get("/sightings").text
        assert (
            server.api.get("/people", headers={"Authorization": f"Bearer {token['token']}"}).status_code
            == 401
        )
        assert {u["name"]: u["disabled"] for u in server.api.get("/users").json()["items"]} == {
            "a": False,
            "b": True,
        }
        assert server.api.get("/audit/verify").json()["intact"]


def newer_backup(original, folder):
    with zipfile.ZipFile(original.backup) as archive:
        database = archive.extract("gaitid.db", folder)
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with zipfile.ZipFile(folder / "bad.zip", "w") as archive:
        archive.write(database, "gaitid.db")
    return (folder / "bad.zip").read_bytes()


def one_bit_wrong(original, _):
    data = bytearray(original.backup.read_bytes())
    data[len(data) // 2] ^= 1
    return data


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (newer_backup, "newer version"),
        (one_bit_wrong, "damaged"),
        (lambda original, _: original.backup.read_bytes()[:-5000], "damaged"),
        (lambda original, _: b"", "not written by"),
    ],
)
def test_an_unusable_backup_is_refused_and_the_site_is_untouched(original, site, tmp_path, spoil, cause):
    (tmp_path / "bad.zip").write_bytes(spoil(original, tmp_path))
    before = files_in(site)
    with pytest.raises(GaitidError, match=cause):
        gaitid("restore", tmp_path / "bad.zip", "--data-dir", site, "--replace")
    assert files_in(site) == before


def test_a_restore_names_the_key_or_ledger_that_it_lacks(original, site, tmp_path):
    new, key, wrong_key = tmp_path / "new", site / "gaitid.key", tmp_path / "wrong.key"
    wrong_key.write_text("ab" * 32)
    for arguments, cause in [
        ([new], "--key-file"),
        ([new, "--key-file", key], "--ledger"),
        ([new, "--key-file", key, "--ledger", key], "not a ledger"),
        ([new, "--key-file", wrong_key, "--without-ledger"], "wrong.key is not the key"),
        ([site, "--key-file", wrong_key, "--replace"], "another site's key"),
    ]:
        with pytest.raises(GaitidError, match=cause):
            gaitid("restore", original.backup, "--data-dir", *arguments)
        assert not list(new.glob("*"))
    assert "again" in gaitid(
        "restore", original.backup, "--data-dir", new, "--key-file", key, "--without-ledger"
    )


def test_a_damaged_database_can_be_replaced(original, site):
    for name in ("gaitid.db", "gaitid.db-wal"):
        (site / name).write_bytes(b"noise" * 5000)
    gaitid("restore", original.backup, "--data-dir", site, "--replace")
    assert content_of(site) == content_of(original.folder)


def test_a_backup_replaces_no_file_and_makes_no_site(original, site, tmp_path):
    for arguments, cause in [
        ([site / "gaitid.key", "--data-dir", site], "exists already"),
        ([tmp_path / "nowhere/backup.zip", "--data-dir", site], "no folder"),
        ([tmp_path / "backup.zip", "--data-dir", tmp_path / "mistyped"], "no database"),
    ]:
        with pytest.raises(GaitidError, match=cause):
            gaitid("backup", *arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["site"]


def test_a_site_moves_to_postgresql_and_carries_on(original, site, postgres_url):
    with pytest.raises(GaitidError, match="GAITID_DATABASE_URL"):
        gaitid("move-to-postgres", "--data-dir", site)
    with offline_site(site, database_url=None), pytest.raises(GaitidError, match="stop the service"):
        gaitid("move-to-postgres", "--data-dir", site, database_url=postgres_url)

    assert "gaitid.db.moved" in gaitid("move-to-postgres", "--data-dir", site, database_url=postgres_url)
    assert not (site / "gaitid.db").exists()
    assert content_of(site, postgres_url) == content_of(original.folder)
    with running_server(site, database_url=postgres_url) as server:
        stream(server, "yard", later := walking(1, seed=60))
        assert stored_rows(server, "yard") == rows_of(later)
        (sighting,) = sightings(server, "yard")
        assert [each["person_id"] for each in sighting["candidates"]] == [original.person_id]


def test_a_move_never_overwrites_a_site(site, postgres):
    with fresh_database(postgres.url) as url:
        gaitid("token", "create", "door", "--role", "sensor", "--data-dir", site, database_url=url)
        with pytest.raises(GaitidError, match="holds a site already"):
            gaitid("move-to-postgres", "--data-dir", site, database_url=url)
    assert (site / "gaitid.db").exists()
