from zoneinfo import ZoneInfo

from pydantic import Field
from tzlocal import get_localzone_name

from gaitid_service.settings import SettingsGroup


class AlertSettings(SettingsGroup):
    time_zone: ZoneInfo = Field(
        default_factory=lambda: ZoneInfo(get_localzone_name() or "UTC"),
        description="The site's time zone, such as `Europe/Lisbon`, for alert hours. Unset: the server's.",
    )
