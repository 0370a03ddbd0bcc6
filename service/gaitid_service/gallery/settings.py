from pydantic import Field

from gaitid_service.settings import SettingsGroup


class GallerySettings(SettingsGroup):
    refit_delay_seconds: float = Field(
        15, ge=0, description="How long enrollments must stay unchanged before the model is refitted."
    )
