"""Settings, from arguments and `GAITID_*` variables. A domain adds its own as a `SettingsGroup`."""

import os
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, TypeVar, cast
from zoneinfo import ZoneInfo

from pydantic import Field, FilePath, PrivateAttr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict
from pydantic_settings import SettingsError as UnparsableSetting
from tzlocal import get_localzone_name

from gaitid_core.errors import GaitidError
from gaitid_core.results import DEFAULT_STRANGER_RATE, Method
from gaitid_service.domains import modules_named

MEBIBYTE = 1 << 20


class InvalidSettings(GaitidError):
    pass


class SettingsGroup(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="GAITID_", env_ignore_empty=True, extra="ignore")


Group = TypeVar("Group", bound=SettingsGroup)


class Settings(SettingsGroup):
    data_dir: Path = Field(Path("gaitid-data"), description="Holds the SQLite database, key and ledger.")
    database_url: str | None = Field(
        None,
        repr=False,
        description="`postgresql://user:password@host/name`. Unset: SQLite in the data folder.",
    )
    key_file: Path | None = Field(
        None,
        description="The encryption key, the same on all replicas. Unset: `gaitid.key` in the data folder.",
    )
    nats_url: str | None = Field(None, repr=False, description="The NATS servers that link replicas.")
    host: str = Field("127.0.0.1", description="The address to listen on.")
    port: int = Field(8000, ge=0, le=65535, description="The port to listen on.")
    tls_certificate: FilePath | None = Field(None, description="A PEM certificate chain, to serve HTTPS.")
    tls_key: FilePath | None = Field(
        None, description="The certificate's private key, if in a separate file."
    )
    trusted_proxies: str = Field(
        "127.0.0.1",
        description="Addresses or networks, comma-separated, whose `X-Forwarded-*` headers count.",
    )
    time_zone: ZoneInfo = Field(
        default_factory=lambda: ZoneInfo(get_localzone_name() or "UTC"),
        description="The site's time zone, such as `Europe/Lisbon`, for the dashboard, alert hours, rosters "
        "and exports. Unset: the server's.",
    )

    method: Method = Field(
        Method.BAYESIAN, description="The method for live passes and the default for uploads."
    )
    stranger_rate: float = Field(
        DEFAULT_STRANGER_RATE,
        gt=0,
        le=0.5,
        description="The largest share of strangers' passes that may be named.",
    )
    max_upload_bytes: int = Field(128 * MEBIBYTE, gt=0, description="The largest uploaded file.")
    max_recording_bytes: int = Field(
        256 * MEBIBYTE, gt=0, description="The largest upload once decompressed."
    )
    max_body_bytes: int = Field(MEBIBYTE, gt=0, description="The largest request body that is not an upload.")
    max_message_bytes: int = Field(4 * MEBIBYTE, gt=0, description="The largest websocket message.")
    max_websockets: int = Field(2000, gt=0, description="Open websockets per replica.")
    max_websockets_per_caller: int = Field(
        100, gt=0, description="Open websockets per user or token, per replica."
    )
    max_requests: int = Field(500, gt=0, description="HTTP requests in progress per replica.")
    min_free_bytes: int = Field(
        64 * MEBIBYTE, ge=0, description="With less free space in the data folder the service is not ready."
    )
    log_format: Literal["text", "json"] = Field(
        "text", description="`text`, or `json` for one object a line."
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        "info", description="The least that is logged."
    )
    demo: bool = Field(False, description="Marks the site as a demonstration with simulated people.")

    _groups: dict[type[SettingsGroup], SettingsGroup] = PrivateAttr(default_factory=dict)

    @property
    def key_path(self) -> Path:
        return self.key_file or self.data_dir / "gaitid.key"

    def group(self, kind: type[Group]) -> Group:
        return cast(Group, self._groups[kind])

    def all_values(self) -> dict[str, Any]:
        return {name: value for group in (self, *self._groups.values()) for name, value in group}


def settings_groups() -> list[type[SettingsGroup]]:
    """Every group that a domain defines."""
    return [
        value
        for module in modules_named("settings").values()
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, SettingsGroup)
        and value.__module__ == module.__name__
    ]


def misspelt_variables(settings: Settings) -> Iterator[tuple[str, str]]:
    """Variables that nearly name a setting and so are ignored, each with the one that it resembles."""
    known = [name.upper() for name in settings.all_values()]
    for variable in os.environ:
        name = variable.upper().removeprefix("GAITID_").partition("__")[0]
        if variable.upper().startswith("GAITID_") and name not in known:
            for meant in get_close_matches(name, known, n=1, cutoff=0.8):
                yield variable, f"GAITID_{meant}"


def load_settings(**given: Any) -> Settings:
    """Read all groups. A value that is given, and not None, wins over its variable."""
    groups = settings_groups()
    known = {*Settings.model_fields, *(name for group in groups for name in group.model_fields)}
    if unknown := given.keys() - known:
        raise InvalidSettings(f"there is no setting called {', '.join(sorted(unknown))}")
    given = {name: value for name, value in given.items() if value is not None}
    try:
        settings = Settings(**given)
        settings._groups.update({group: group(**given) for group in groups})
    except ValidationError as error:
        faults = (f"GAITID_{'.'.join(map(str, e['loc'])).upper()}: {e['msg']}" for e in error.errors())
        raise InvalidSettings("; ".join(faults)) from None
    except UnparsableSetting as error:
        raise InvalidSettings(f'{error}: it must be JSON, such as ["one", "two"]') from None
    return settings
