"""Statements for the hot path, where SQLAlchemy's handling of each value costs more than the database."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection

from gaitid_service.storage.base import in_batches


def _native(connection: Connection, sql: str) -> str:
    return sql if connection.dialect.paramstyle == "qmark" else sql.replace("?", "%s")


def execute_many(connection: Connection, sql: str, rows: list[tuple[Any, ...]]) -> None:
    """`sql` has a `?` for each value of a row."""
    if rows:
        connection.exec_driver_sql(_native(connection, sql), rows)


def select_in(connection: Connection, sql: str, ids: Collection[str]) -> list[Any]:
    """The rows of `sql`, whose `IN ({})` is filled with the ids."""
    rows: list[Any] = []
    for batch in in_batches(ids):
        filled = _native(connection, sql.format(",".join("?" * len(batch))))
        rows += connection.exec_driver_sql(filled, tuple(batch)).all()
    return rows
