"""Puts a site that is on SQLite into PostgreSQL."""

from pathlib import Path

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError

from gaitid_service.access.tables import Token, User
from gaitid_service.backup.archive import BackupProblem, on_sqlite
from gaitid_service.backup.copying import copy_tables
from gaitid_service.backup.idleness import check_postgresql_idle, check_sqlite_idle
from gaitid_service.context import SiteContext, open_site
from gaitid_service.people.tables import Person
from gaitid_service.settings import Settings
from gaitid_service.storage.engines import DATABASE_NAME, database_url


def move_to_postgresql(settings: Settings) -> Path:
    """Returns the SQLite file's new name, under which no service can start on it by mistake."""
    if database_url(settings).get_backend_name() != "postgresql":
        raise BackupProblem("set GAITID_DATABASE_URL to the PostgreSQL database that the site should move to")
    database = settings.data_dir / DATABASE_NAME
    if database.exists():
        check_sqlite_idle(database)
    with open_site(on_sqlite(settings.data_dir, settings.key_path), create=False) as source:
        try:
            load_into_postgresql(source, settings)
        except DBAPIError as error:
            raise BackupProblem(f"the move failed, and the site is still on SQLite: {error.orig}") from None
    return database.replace(database.with_name(f"{DATABASE_NAME}.moved"))


def load_into_postgresql(source: SiteContext, settings: Settings, *, replace: bool = False) -> None:
    """All of it arrives, or nothing changes."""
    with open_site(settings) as site, source.db.read() as reading, site.db.write() as writing:
        if not replace and any(writing.scalar(select(table.id).limit(1)) for table in (Person, User, Token)):
            raise BackupProblem(
                "the PostgreSQL database holds a site already: name an empty one, or restore with --replace"
            )
        check_postgresql_idle(writing.connection())
        copy_tables(reading.connection(), writing.connection())
