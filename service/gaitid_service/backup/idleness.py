"""A database may be replaced or moved only while nothing else has it open."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection

from gaitid_service.backup.archive import BackupProblem

_IN_USE = "the database is in use: stop the service, on every replica, and try again"
_OTHER_CLIENTS = """SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()"""


def check_sqlite_idle(database: Path) -> None:
    try:
        with closing(sqlite3.connect(database, timeout=1)) as connection:
            # In WAL mode, even an idle connection stands in the way of this lock.
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise BackupProblem(_IN_USE) from None
        # Otherwise it is damaged, which is often why it is being replaced.


def check_postgresql_idle(connection: Connection) -> None:
    for _ in range(10):  # the server takes a moment to notice that a client has gone
        connection.exec_driver_sql("SELECT pg_stat_clear_snapshot()")
        if not connection.exec_driver_sql(_OTHER_CLIENTS).scalar():
            return
        time.sleep(0.1)
    raise BackupProblem(_IN_USE)
