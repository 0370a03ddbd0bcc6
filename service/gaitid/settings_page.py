"""The reference page of settings, written from their definitions."""

from collections.abc import Iterator
from enum import Enum
from typing import Any, cast

from pydantic.fields import FieldInfo
from typer.main import get_command

from gaitid.cli.sensor import sensor
from gaitid_service.settings import Settings, SettingsGroup, settings_groups

_INTRODUCTION = """# Settings

Settings are environment variables, read at start-up. An option on the command line wins over its variable,
and an empty variable counts as unset. A list is written as JSON unless its row says otherwise.
Replicas should differ only in address, port and data folder.

This page is the output of `gaitid settings`.
"""
_BOUNDS = {"gt": "over", "ge": "at least", "lt": "under", "le": "at most"}
Row = tuple[str, str, str]


def settings_page() -> str:
    groups: list[type[SettingsGroup]] = [Settings, *settings_groups()]
    sections = {_title(group): _rows(group) for group in groups}
    sections["Sensor agent"] = _agent_rows()
    lines = [_INTRODUCTION]
    for title, rows in sections.items():
        lines += [f"## {title}\n", "| Variable | Default | Meaning |", "|---|---|---|"]
        lines += [*(f"| `{variable}` | {default} | {meaning} |" for variable, default, meaning in rows), ""]
    return "\n".join(lines)


def _title(group: type[SettingsGroup]) -> str:
    return "Service" if group is Settings else group.__module__.split(".")[1].capitalize()


def _rows(group: type[SettingsGroup]) -> Iterator[Row]:
    for name, field in group.model_fields.items():
        default = "" if field.default_factory else _shown(field.default)
        yield f"GAITID_{name.upper()}", default, f"{field.description}{_allowed(field)}"


def _agent_rows() -> Iterator[Row]:
    yield "GAITID_TOKEN", "", "The sensor's token."
    for option in cast(Any, get_command(sensor)).commands["kinect"].params:
        if option.envvar:
            described = isinstance(option.show_default, str)
            yield option.envvar, option.show_default if described else _shown(option.default), option.help


def _shown(value: Any) -> str:
    if value in (None, [], {}, ()):
        return ""
    if isinstance(value, bool):
        return f"`{str(value).lower()}`"
    return f"`{','.join(value) if isinstance(value, list) else value}`"


def _allowed(field: FieldInfo) -> str:
    if isinstance(field.default, Enum):
        return f" One of {', '.join(_shown(each.value) for each in type(field.default))}."
    bounds = [
        f"{words} {getattr(limit, name):,}"
        for limit in field.metadata
        for name, words in _BOUNDS.items()
        if getattr(limit, name, None) is not None
    ]
    obvious = bounds in ([], ["over 0"], ["at least 0"])
    return "" if obvious else f" {' and '.join(bounds).capitalize()}."
