"""Conditions that lists share."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement
from sqlalchemy.orm import InstrumentedAttribute

from gaitid_service.problems import Invalid


def equal(*groups: Sequence[tuple[InstrumentedAttribute[Any], str | None]]) -> list[ColumnElement[bool]]:
    """Conditions for the filters that are set, grouped by the index that serves them, narrowest first.

    Only the first group may use its index: SQLite would as soon pick one that holds most of the table.
    """
    given = [[(column, str(value)) for column, value in group if value] for group in groups]
    return [
        (column + "" if place else column) == value
        for place, group in enumerate(filter(None, given))
        for column, value in group
    ]


def during(
    column: InstrumentedAttribute[float], since: float | None, until: float | None
) -> list[ColumnElement[bool]]:
    if since is not None and until is not None and until < since:
        raise Invalid("until: this is earlier than `since`")
    return ([] if since is None else [column >= since]) + ([] if until is None else [column < until])
