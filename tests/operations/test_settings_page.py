from pathlib import Path

from gaitid.settings_page import settings_page
from gaitid_service.settings import Settings, settings_groups


def test_the_page_of_settings_is_current():
    written = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    assert written == settings_page(), "run: gaitid settings > docs/settings.md"


def test_every_setting_is_described():
    groups = [Settings, *settings_groups()]
    assert [
        name for group in groups for name, field in group.model_fields.items() if not field.description
    ] == []
