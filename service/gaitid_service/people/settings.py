from pydantic import Field

from gaitid_service.settings import SettingsGroup


class PeopleSettings(SettingsGroup):
    expiry_warning_days: float = Field(
        30, ge=0, description="How long before their expiry a person is listed as expiring."
    )
