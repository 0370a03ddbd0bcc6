from pathlib import Path

import pytest

from gaitid.settings_page import settings_page
from gaitid_core.errors import GaitidError
from gaitid_service.settings import Settings, load_settings, misspelt_variables, settings_groups
from tests.support.passes import items
from tests.support.server import running_server


def test_the_page_of_settings_is_current():
    written = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    assert written == settings_page(), "run: gaitid settings > docs/settings.md"


def test_every_setting_is_described():
    groups = [Settings, *settings_groups()]
    assert [
        name for group in groups for name, field in group.model_fields.items() if not field.description
    ] == []


def test_a_misspelt_variable_is_noticed_and_other_programs_variables_are_not(monkeypatch):
    for name in ("SIGHTINGS_DAYS", "WEBHOOK__DESK__URL", "URL", "TOKEN", "CA_FILE", "SPOOL_DIR", "PORT"):
        monkeypatch.setenv(f"GAITID_{name}", "1")
    assert dict(misspelt_variables(load_settings())) == {
        "GAITID_SIGHTINGS_DAYS": "GAITID_SIGHTING_DAYS",
        "GAITID_WEBHOOK__DESK__URL": "GAITID_WEBHOOKS",
    }


@pytest.mark.parametrize("name", ["tls_certificate", "tls_key", "outbox_ca_file"])
def test_a_file_that_is_no_certificate_stops_start_up_and_its_setting_is_named(tmp_path, name):
    (file := tmp_path / "wrong.pem").write_text("not PEM")
    with pytest.raises(GaitidError, match=name.upper()), running_server(tmp_path / "site", **{name: file}):
        pass


def test_sending_messages_elsewhere_is_audited_without_the_address(tmp_path):
    for path in ("first", "first", "second"):
        webhooks = {"desk": {"url": f"http://127.0.0.1:9/{path}", "secret": "A" * 32}}
        with running_server(tmp_path, database_url=None, webhooks=webhooks) as server:
            changes = items(server.api, "/audit", action="settings.change")
    assert len(changes) == 2
    assert changes[0]["details"] == {"changed": {"webhooks": None}}
