"""Copies every table between SQLite and PostgreSQL, a few rows at a time. Blobs stay sealed."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from sqlalchemy import JSON, Connection, Row, Table, Text, func, select
from sqlalchemy.exc import DBAPIError

from gaitid_service.storage.base import all_tables

_BATCH_ROWS = 200  # a row may hold a photo or a model


def copy_tables(source: Connection, target: Connection) -> None:
    """Replace the target's rows. Both have today's schema, and the caller holds their transactions."""
    tables = all_tables().sorted_tables
    quote = target.dialect.identifier_preparer.quote
    if target.dialect.name == "sqlite":
        for table in reversed(tables):
            target.execute(table.delete())
    else:
        target.exec_driver_sql(f"TRUNCATE {', '.join(quote(table.name) for table in tables)}")
    for table in tables:
        into = f"{quote(table.name)} ({', '.join(quote(column.name) for column in table.columns)})"
        if target.dialect.name == "sqlite":
            insert = f"INSERT INTO {into} VALUES ({', '.join('?' * len(table.columns))})"
            for batch in _batches(source, table):
                target.exec_driver_sql(insert, list(map(tuple, batch)))
        else:
            _fill_postgresql(target, table, into, _batches(source, table))


def _batches(source: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    columns = [column.cast(Text) if isinstance(column.type, JSON) else column for column in table.columns]
    yield from source.execute(select(*columns).execution_options(yield_per=_BATCH_ROWS)).partitions()


def _fill_postgresql(
    target: Connection, table: Table, into: str, batches: Iterator[Sequence[Row[Any]]]
) -> None:
    import psycopg

    driver = cast(psycopg.Connection, target.connection.driver_connection)
    try:
        with driver.cursor() as cursor, cursor.copy(f"COPY {into} FROM STDIN") as copy:
            for batch in batches:
                for row in batch:
                    copy.write_row(row)
    except psycopg.Error as error:
        raise DBAPIError(None, None, error) from None
    if (serial := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, serial.name)
        target.execute(select(func.setval(sequence, func.max(serial))))
    target.exec_driver_sql(f'ANALYZE "{table.name}"')
