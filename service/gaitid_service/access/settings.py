from pydantic import Field

from gaitid_service.settings import SettingsGroup


class AccessSettings(SettingsGroup):
    login_hours: float = Field(14, gt=0, le=24 * 366, description="How long a dashboard login lasts.")
    login_attempts: int = Field(
        5, gt=0, description="Failed logins in five minutes for one name from one address, before a pause."
    )
    allowed_origins: list[str] = Field(
        [],
        description="The dashboard's public origins, as a JSON list, if a proxy rewrites the `Host` header.",
    )
