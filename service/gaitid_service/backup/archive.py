"""A backup is a zip that holds one SQLite database, whichever kind the site runs on, and never the key."""

import os
import shutil
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from gaitid_core.errors import GaitidError
from gaitid_service.access.principals import Actor
from gaitid_service.audit.chain import audit_read
from gaitid_service.backup.copying import copy_tables
from gaitid_service.context import SiteContext, open_site
from gaitid_service.privacy.ledger import LEDGER_NAME
from gaitid_service.settings import Settings, load_settings
from gaitid_service.storage.engines import DATABASE_NAME

_PIECE_BYTES = 1 << 20


class BackupProblem(GaitidError):
    pass


def back_up(site: SiteContext, actor: Actor, file: Path) -> None:
    """Write the site as it is at one moment, while it goes on running. The file appears only when whole."""
    if file.exists():
        raise BackupProblem(f"{file} exists already: name a new file")
    if not file.parent.is_dir():
        raise BackupProblem(f"there is no folder {file.parent}")
    (site.settings.data_dir / LEDGER_NAME).touch(mode=0o600)  # so that a restore can tell empty from lost
    with workspace(file.parent, "the backup") as folder:
        audit_read(site, actor, "backup.create")
        _snapshot(site, folder)
        draft = folder / "backup.zip"
        draft.touch(mode=0o600)
        # Not compressed, since most of it is sealed. The zip's checksum is what reveals damage.
        with zipfile.ZipFile(draft, "w") as archive:
            archive.write(folder / DATABASE_NAME, DATABASE_NAME)
        put_in_place(draft, file)


def unpack(file: Path, folder: Path) -> None:
    database = folder / DATABASE_NAME
    database.touch(mode=0o600)
    try:
        with (
            zipfile.ZipFile(file) as archive,
            archive.open(DATABASE_NAME) as packed,
            database.open("wb") as copy,
        ):
            shutil.copyfileobj(packed, copy, _PIECE_BYTES)
    except (zipfile.BadZipFile, KeyError, EOFError):
        raise BackupProblem(f"{file} is damaged, or was not written by `gaitid backup`") from None


@contextmanager
def workspace(parent: Path, job: str) -> Iterator[Path]:
    """A private folder on the same disk as the result."""
    try:
        with tempfile.TemporaryDirectory(prefix=".gaitid-unfinished-", dir=parent) as folder:
            yield Path(folder).absolute()
    except DBAPIError as error:
        raise BackupProblem(f"{job} failed: {error.orig}") from None


def on_sqlite(folder: Path, key_file: Path) -> Settings:
    """The settings of the SQLite database in a folder, whichever one the environment names."""
    settings = load_settings(data_dir=folder, key_file=key_file)
    return settings.model_copy(update={"database_url": None, "nats_url": None})


def put_in_place(draft: Path, destination: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(destination)


def _snapshot(site: SiteContext, folder: Path) -> None:
    if site.db.is_sqlite:
        (folder / DATABASE_NAME).touch(mode=0o600)
        with site.db.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(folder / DATABASE_NAME),))
        with closing(sqlite3.connect(folder / DATABASE_NAME)) as copy:
            copy.execute("PRAGMA journal_mode = WAL")  # the one setting that the copy does not inherit
        return
    with (
        open_site(on_sqlite(folder, site.settings.key_path)) as snapshot,
        site.db.read() as source,
        snapshot.db.write() as target,
    ):
        copy_tables(source.connection(), target.connection())
