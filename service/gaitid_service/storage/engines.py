"""Connections to SQLite and PostgreSQL, set up for durability."""

import sqlite3
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from gaitid_service.settings import InvalidSettings, Settings

DATABASE_NAME = "gaitid.db"
LOCK_SECONDS = 30
_SQLITE_PRAGMAS = (
    "foreign_keys = ON",
    "synchronous = FULL",  # what was acknowledged survives a power cut
    "secure_delete = ON",
    "temp_store = MEMORY",
    "journal_size_limit = 67108864",
)


def database_url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.data_dir.absolute() / DATABASE_NAME))
    try:
        url = make_url(settings.database_url)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
            return url
    except (ArgumentError, ValueError):
        pass
    raise InvalidSettings(
        "GAITID_DATABASE_URL must be postgresql://user:password@host/name or sqlite:///file"
    )


def connect(url: URL) -> Engine:
    return _sqlite(url) if url.get_backend_name() == "sqlite" else _postgresql(url)


def _postgresql(url: URL) -> Engine:
    try:
        return create_engine(
            url,
            hide_parameters=True,
            pool_size=8,
            max_overflow=16,
            pool_pre_ping=True,
            connect_args={"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 20_000},
        )
    except ModuleNotFoundError:
        raise InvalidSettings("PostgreSQL needs its driver: pip install 'gaitid[postgres]'") from None


def _sqlite(url: URL) -> Engine:
    path = Path(str(url.database))
    with FileLock(f"{path}.lock", mode=0o600):
        if not path.exists() or not path.stat().st_size:
            _create_sqlite_file(path)
    engine = create_engine(
        url,
        hide_parameters=True,
        pool_size=16,
        max_overflow=-1,
        pool_use_lifo=True,  # a connection loses its cached pages whenever another one writes
        connect_args={"timeout": LOCK_SECONDS, "isolation_level": None, "cached_statements": 512},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _create_sqlite_file(path: Path) -> None:
    path.touch(mode=0o600)  # SQLite gives its log the same mode
    connection = sqlite3.connect(path)
    connection.executescript("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")
    connection.close()
