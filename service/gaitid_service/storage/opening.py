"""Opens a site's storage: checks its version and key, then migrates, all in one transaction."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, exc, inspect, text
from sqlalchemy.orm import Session

from gaitid_core.errors import GaitidError
from gaitid_migrations import HEAD
from gaitid_service.settings import Settings
from gaitid_service.storage.base import all_tables
from gaitid_service.storage.codec import Codec
from gaitid_service.storage.database import Database
from gaitid_service.storage.engines import connect, database_url
from gaitid_service.storage.keys import KEY_CHECK, key_check, load_codec
from gaitid_service.storage.tables import Fact

if TYPE_CHECKING:
    from alembic.config import Config

_VERSION = text("SELECT version_num FROM alembic_version")


class UnusableDatabase(GaitidError):
    pass


def open_storage(settings: Settings, *, create: bool = True) -> tuple[Database, Codec]:
    url = database_url(settings)
    if not create and url.get_backend_name() == "sqlite" and not Path(str(url.database)).exists():
        raise UnusableDatabase(f"there is no database at {url.database}: check --data-dir")
    all_tables()  # foreign keys cross domains, so none can be loaded alone
    if not settings.data_dir.is_dir() or not any(settings.data_dir.iterdir()):
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        if settings.data_dir.stat().st_mode & 0o077:
            with suppress(PermissionError):  # a mounted volume may belong to someone else
                settings.data_dir.chmod(0o700)
    db = Database(connect(url))
    try:
        with db.write() as session:
            return db, _prepare(session, settings)
    except (exc.DBAPIError, GaitidError) as error:
        db.close()
        if isinstance(error, GaitidError):
            raise
        raise UnusableDatabase(f"cannot open the database {url}: {error.orig}") from None


def _prepare(session: Session, settings: Settings) -> Codec:
    connection = session.connection()
    tables = inspect(connection).get_table_names()
    version = connection.scalar(_VERSION) if "alembic_version" in tables else None
    if version and version != HEAD and version not in _known_versions():
        raise UnusableDatabase(
            f"the database (format {version}) was written by a newer version of gaitid: upgrade to open it"
        )
    check = session.get(Fact, KEY_CHECK) if "facts" in tables else None
    codec = load_codec(settings.key_path, check.value if check else None)
    if version != HEAD:
        _migrate(connection)
    if check is None:
        session.add(Fact(name=KEY_CHECK, value=key_check(codec)))
    return codec


def _known_versions() -> set[str]:
    from alembic.script import ScriptDirectory

    return {script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()}


def _migrate(connection: Connection) -> None:
    from alembic import command

    command.upgrade(_config(connection), HEAD)


def _config(connection: Connection | None = None) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "gaitid_migrations:.")
    return config
