import ssl
from base64 import b64decode
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    AnyUrl,
    BaseModel,
    BeforeValidator,
    Field,
    FilePath,
    HttpUrl,
    UrlConstraints,
    field_validator,
)
from pydantic_settings import NoDecode, SettingsConfigDict

from gaitid_service.settings import SettingsGroup

MQTT_TARGET = "mqtt"
Subject = Literal["alert", "sighting", "erasure"]
Subjects = Annotated[
    list[Subject],
    NoDecode,
    BeforeValidator(lambda value: value.replace(",", " ").split() if isinstance(value, str) else value),
]
_EVERYTHING: list[Subject] = ["alert", "sighting", "erasure"]
_SHORTEST_SECRET = 24


class Webhook(BaseModel, extra="forbid"):
    url: HttpUrl = Field(repr=False)
    secret: str = Field(repr=False)
    subjects: Subjects = _EVERYTHING

    @field_validator("secret")
    @classmethod
    def _check_secret(cls, secret: str) -> str:
        try:
            key = b64decode(secret.removeprefix("whsec_"), validate=True)
        except ValueError:
            key = b""
        if len(key) < _SHORTEST_SECRET:
            raise ValueError(f"give {_SHORTEST_SECRET} or more bytes in base64: `openssl rand -base64 32`")
        return secret


class OutboxSettings(SettingsGroup):
    model_config = SettingsConfigDict(env_nested_delimiter="__")

    webhooks: dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9_]{1,40}$")], Webhook] = Field(
        {},
        description="Receivers by a name of yours, as `GAITID_WEBHOOKS__<NAME>__URL`, `__SECRET` and "
        "optionally `__SUBJECTS`.",
    )
    mqtt_url: (
        Annotated[AnyUrl, UrlConstraints(allowed_schemes=["mqtt", "mqtts"], host_required=True)] | None
    ) = Field(None, repr=False, description="An MQTT 5 broker, as `mqtts://user:password@host:port`.")
    mqtt_topic: str = Field(
        "gaitid", pattern=r"^[^#+$\x00]+$", description="What every MQTT topic begins with."
    )
    mqtt_subjects: Subjects = Field(_EVERYTHING, description="What goes out by MQTT, comma-separated.")
    outbox_ca_file: FilePath | None = Field(
        None, description="A private CA's PEM certificate, for webhook receivers and the MQTT broker."
    )
    outbox_names: bool = Field(
        False, description="Add a person's name and external id to messages. Erasure cannot recall them."
    )

    @field_validator("outbox_ca_file")
    @classmethod
    def _check_authority(cls, file: Path | None) -> Path | None:
        try:
            if file:
                ssl.create_default_context(cafile=file)
        except ssl.SSLError:
            raise ValueError("the file holds no PEM certificate") from None
        return file

    def targets_for(self, subject: str) -> list[str]:
        hooks = [webhook_target(name) for name, hook in self.webhooks.items() if subject in hook.subjects]
        return [*hooks, MQTT_TARGET] if self.mqtt_url and subject in self.mqtt_subjects else hooks


def webhook_target(name: str) -> str:
    return f"webhook-{name.lower()}"
