"""An older database, however it is put back, learns from the ledger what has changed since."""

import shutil
import time
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from gaitid.cli import app
from gaitid_service.access import users
from gaitid_service.access.principals import COMMAND_LINE
from gaitid_service.backup.archive import back_up
from gaitid_service.privacy import ledger
from gaitid_service.privacy.reapplying import reapply
from gaitid_service.privacy.retention import sweep
from tests.support.enrolling import add_person, enroll_walk
from tests.support.passes import DAY, Door, items, review, sighting
from tests.support.server import offline_site, running_server, wait_until

OLD, NEW = "the leaked phrase", "a better long phrase"


def add_user(api, name, role="operator"):
    return api.post("/users", json={"name": name, "role": role, "password": OLD}).json()["id"]


def can_log_in(server, name, password):
    return server.new_client().post("/auth/login", json={"name": name, "password": password}).is_success


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A site with a backup, and one change of each kind after it."""
    folder = tmp_path_factory.mktemp("history")
    with running_server(folder / "site", database_url=None, refit_delay_seconds=3600) as server:
        api, door, start = server.api, Door(server), time.time() - 500
        erased, left, listed, stays = (add_person(api, external_id=f"E{number}") for number in range(4))
        duplicate = add_person(api)
        kept, wrong = (enroll_walk(api, stays, walker)["id"] for walker in (1, 2))
        held, freed = door.sees(erased, at=start), door.sees(at=start + 200)
        review(server, untaught := door.sees(), "reassigned", person_id=stays, teach=True)
        assert len(items(api, f"/people/{stays}/enrollments")) == 3
        lifted = door.hold(start + 190, start + 210)
        token = api.post("/tokens", json={"name": "old", "role": "admin"}).json()
        user = {name: add_user(api, name, "admin") for name in ("same", "reset", "demoted", "disabled")}
        users.change_user(server.site, COMMAND_LINE, user["same"], password=NEW)
        back_up(server.site, COMMAND_LINE, folder / "backup.zip")

        door.hold(start - 5, start + 5, "A claim by Quillfeather")
        review(server, untaught, "rejected")
        for reply in (
            api.delete(f"/holds/{lifted}"),
            api.delete(f"/people/{erased}"),
            api.post(f"/people/{left}/merge", json={"duplicate_id": duplicate}),
            api.patch(f"/people/{left}", json={"left": True}),
            api.post("/people/import", files={"file": b"external_id,expires_at\nE2,2020-01-31\n"}),
            api.delete(f"/people/{stays}/enrollments/{wrong}"),
            api.delete(f"/tokens/{token['id']}"),
            api.patch(f"/users/{user['reset']}", json={"password": NEW}),
            api.patch(f"/users/{user['demoted']}", json={"role": "auditor"}),
            api.patch(f"/users/{user['disabled']}", json={"disabled": True}),
        ):
            reply.raise_for_status()
    return SimpleNamespace(**locals())


@pytest.mark.parametrize("by_hand", [False, True], ids=["gaitid restore", "by hand"])
def test_an_older_database_undoes_none_of_the_later_changes(history, tmp_path, by_hand):
    folder = shutil.copytree(history.folder / "site", tmp_path / "site")
    if by_hand:
        shutil.unpack_archive(history.folder / "backup.zip", folder)
    else:
        arguments = ["restore", str(history.folder / "backup.zip"), "--data-dir", str(folder), "--replace"]
        assert "password for reset is out of date" in CliRunner().invoke(app, arguments).output
    with running_server(folder, database_url=None, refit_delay_seconds=3600) as server:
        api = server.api
        statuses = {person["id"]: person["status"] for person in items(api, "/people")}
        assert statuses == {
            history.left: "left",
            history.listed: "expired",
            history.stays: "active",
            history.duplicate: "left",
        }
        assert [each["id"] for each in items(api, f"/people/{history.stays}/enrollments")] == [history.kept]
        list(sweep(server.site, time.time() + 8 * DAY))
        assert [sighting(server, key)["recorded"] for key in (history.held, history.freed)] == [True, False]
        revoked = {"Authorization": f"Bearer {history.token['token']}"}
        assert api.get("/people", headers=revoked).status_code == 401
        assert {user["name"]: (user["role"], user["disabled"]) for user in items(api, "/users")} == {
            "same": ("admin", False),
            "reset": ("admin", False),
            "demoted": ("auditor", False),
            "disabled": ("admin", True),
        }
        assert can_log_in(server, "same", NEW)
        assert not any(can_log_in(server, "reset", password) for password in (OLD, ""))

        users.change_user(server.site, COMMAND_LINE, history.user["reset"], password=NEW)
        assert reapply(server.site, ledger.read(folder / ledger.LEDGER_NAME)) == {}
        assert can_log_in(server, "reset", NEW)
        assert api.get("/audit/verify").json()["intact"]


def test_the_ledger_holds_no_name_or_secret(history):
    text = (history.folder / "site" / ledger.LEDGER_NAME).read_text()
    assert not any(word in text for word in ("Quillfeather", "Someone", "demoted", NEW, "argon2", "gaitid_"))


def test_a_lost_ledger_is_written_again_from_the_database(history, tmp_path):
    path = shutil.copytree(history.folder / "site", tmp_path / "site") / ledger.LEDGER_NAME
    entries = ledger.read(path)
    path.unlink()
    with running_server(path.parent, database_url=None, refit_delay_seconds=3600):
        wait_until(lambda: ledger.read(path) == entries)


def test_a_ledger_that_cannot_be_written_shows_in_readiness_and_catches_up(server, tmp_path):
    (path := tmp_path / ledger.LEDGER_NAME).mkdir()
    server.api.delete(f"/people/{(person_id := add_person(server.api))}").raise_for_status()
    assert "ledger" in server.api.get(f"{server.url}/readyz").json()["detail"]
    path.rmdir()
    wait_until(server.is_ready)
    assert [entry.id for entry in ledger.read(path)] == [person_id]


def test_a_change_that_was_rolled_back_is_not_noted(tmp_path):
    with offline_site(tmp_path) as site, pytest.raises(ZeroDivisionError), site.db.write() as session:
        ledger.record(site, session, "person", "1")
        raise ZeroDivisionError
    assert ledger.read(tmp_path / ledger.LEDGER_NAME) == []


def test_a_torn_line_or_an_editor_loses_no_entry(tmp_path):
    path, entries = tmp_path / ledger.LEDGER_NAME, [ledger.Entry(kind="token", id=n, time=1) for n in "ab"]
    path.write_text(f'{entries[0].line}\n{{"kind":"per', encoding="utf-8-sig", newline="\r\n")
    ledger.append(tmp_path, entries[1:])
    assert ledger.read(path) == entries
