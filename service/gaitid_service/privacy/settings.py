from pydantic import Field

from gaitid_service.settings import SettingsGroup

_CENTURY = 36_500


class RetentionSettings(SettingsGroup):
    unknown_recording_days: float = Field(
        7,
        ge=0,
        le=_CENTURY,
        description="How long frames of people who were not named, and imports, are kept.",
    )
    recording_days: float = Field(30, ge=0, le=_CENTURY, description="How long other frames are kept.")
    sighting_days: float = Field(
        90,
        ge=0,
        le=_CENTURY,
        description="How long sightings, alerts, reviews and the frames behind an alert or review are kept.",
    )
    event_days: float = Field(
        2, ge=0, le=_CENTURY, description="How far back the event stream can be resumed."
    )
    recording_quota_bytes: int = Field(
        20 * 10**9, gt=0, description="Past this much in recorded frames, the oldest are deleted early."
    )
    retention_interval_seconds: float = Field(600, gt=0, le=86400, description="How often retention runs.")
