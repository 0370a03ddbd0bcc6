"""Statements for the hot path, where SQLAlchemy's handling of each value costs more than the database."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import Any

from sqlalchemy import Connection, CursorResult

from gaitid_service.storage.base import in_batches

_ROWS_AT_ONCE = 32  # each smaller number of rows is another statement to keep prepared


def _native(connection: Connection, sql: str) -> str:
    return sql if connection.dialect.paramstyle == "qmark" else sql.replace("?", "%s")


def execute_many(connection: Connection, sql: str, rows: list[tuple[Any, ...]]) -> None:
    """`sql` has a `?` for each value of a row."""
    if rows:
        connection.exec_driver_sql(_native(connection, sql), rows)


def insert_many(connection: Connection, sql: str, rows: Sequence[tuple[Any, ...]]) -> None:
    """`sql` has `VALUES {}`. Rows share a statement, since the driver gives up the GIL around each."""
    if not rows:
        return
    slots, whole = f"({','.join('?' * len(rows[0]))})", len(rows) - len(rows) % _ROWS_AT_ONCE
    for some, size in ((rows[:whole], _ROWS_AT_ONCE), (rows[whole:], len(rows) - whole)):
        if some:
            groups = [tuple(chain(*some[first : first + size])) for first in range(0, len(some), size)]
            execute_many(connection, sql.format(",".join([slots] * size)), groups)


def select_in(connection: Connection, sql: str, ids: Collection[str]) -> list[Any]:
    """The rows of `sql`, whose `IN ({})` is filled with the ids."""
    rows: list[Any] = []
    for result in _for_batches(connection, sql, ids):
        rows += result.all()
    return rows


def delete_in(connection: Connection, sql: str, ids: Collection[str]) -> None:
    for result in _for_batches(connection, sql, ids):
        result.close()


def _for_batches(connection: Connection, sql: str, ids: Collection[str]) -> Iterator[CursorResult[Any]]:
    for batch in in_batches(ids):
        filled = _native(connection, sql.format(",".join("?" * len(batch))))
        yield connection.exec_driver_sql(filled, tuple(batch))
