"""Conditions that lists share."""

from typing import Any

from sqlalchemy import ColumnElement
from sqlalchemy.orm import InstrumentedAttribute

from gaitid_service.problems import Invalid


def equal(*filters: tuple[InstrumentedAttribute[Any], str | None]) -> list[ColumnElement[bool]]:
    """Conditions for the filters that are set, given narrowest first.

    Only the first may use its index: SQLite would as soon pick one that holds most of the table.
    """
    given = [(column, str(value)) for column, value in filters if value]
    return [(column + "" if place else column) == value for place, (column, value) in enumerate(given)]


def during(
    column: InstrumentedAttribute[float], since: float | None, until: float | None
) -> list[ColumnElement[bool]]:
    if since is not None and until is not None and until < since:
        raise Invalid("until: this is earlier than `since`")
    return ([] if since is None else [column >= since]) + ([] if until is None else [column < until])
