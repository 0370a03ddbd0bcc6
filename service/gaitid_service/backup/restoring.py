"""Restores a backup. It is checked and brought up to date on the side, before the site is touched."""

import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import delete, func, select

from gaitid_service.access.principals import Actor
from gaitid_service.access.tables import Login
from gaitid_service.access.users import without_password
from gaitid_service.audit.chain import audit
from gaitid_service.audit.tables import AuditEntry
from gaitid_service.backup.archive import BackupProblem, on_sqlite, put_in_place, unpack, workspace
from gaitid_service.backup.idleness import check_sqlite_idle
from gaitid_service.backup.moving import load_into_postgresql
from gaitid_service.context import SiteContext, open_site
from gaitid_service.privacy import ledger
from gaitid_service.privacy.reapplying import reapply
from gaitid_service.settings import Settings
from gaitid_service.storage.engines import DATABASE_NAME, database_url
from gaitid_service.storage.keys import key_check, load_codec


class Restored(NamedTuple):
    reapplied: Counter[ledger.Kind]
    without_password: list[str]


def restore(
    settings: Settings,
    actor: Actor,
    file: Path,
    *,
    key_file: Path | None = None,
    ledgers: Sequence[Path] = (),
    without_ledger: bool = False,
    replace: bool = False,
) -> Restored:
    url = database_url(settings)
    database = Path(str(url.database)) if url.get_backend_name() == "sqlite" else None
    key_file = _choose_key(settings, key_file)
    entries = _read_ledgers(settings, ledgers, without_ledger)
    if database and database.exists():
        if not replace:
            raise BackupProblem(f"there is a site in {database} already: --replace discards it")
        check_sqlite_idle(database)
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with workspace(database.parent if database else settings.data_dir, "the restore") as folder:
        unpack(file, folder)
        with open_site(on_sqlite(folder, key_file)) as staged:
            restored = _bring_up_to_date(staged, actor, entries)
            if not database:
                with_key = settings.model_copy(update={"key_file": key_file})
                load_into_postgresql(staged, with_key, replace=replace)
        _keep_key_and_ledger(settings, key_file, entries)
        if database:
            _swap(folder / DATABASE_NAME, database)
    return restored


def _bring_up_to_date(staged: SiteContext, actor: Actor, entries: list[ledger.Entry]) -> Restored:
    with staged.db.write() as session:
        taken_at = session.scalar(select(func.max(AuditEntry.time))) or 0
        session.execute(delete(Login))  # some have logged out since
        audit(staged, session, actor, "backup.restore", taken_at=taken_at)
    return Restored(reapply(staged, entries), without_password(staged))


def _choose_key(settings: Settings, given: Path | None) -> Path:
    key_file = given or settings.key_path
    if not key_file.is_file():
        raise BackupProblem(
            f"a backup does not hold its key, and there is none at {key_file}: name your copy with --key-file"
        )
    keys = [path for path in (key_file, settings.key_path) if path.exists()]
    if len({key_check(load_codec(path, None)) for path in keys}) > 1:
        raise BackupProblem(f"{settings.key_path} is another site's key: restore into an empty data folder")
    return key_file


def _read_ledgers(settings: Settings, given: Sequence[Path], without_ledger: bool) -> list[ledger.Entry]:
    own = settings.data_dir / ledger.LEDGER_NAME
    if not (given or own.exists() or without_ledger):
        raise BackupProblem(
            f"there is no ledger at {own}, so people erased and tokens revoked since the backup would "
            f"come back: name the site's own with --ledger, or give --without-ledger if it is lost"
        )
    entries = ledger.read(own)
    for path in given:
        if not (found := ledger.read(path)) and path.stat().st_size:
            raise BackupProblem(f"{path} is not a ledger: that file is called {ledger.LEDGER_NAME}")
        entries += found
    return entries


def _keep_key_and_ledger(settings: Settings, key_file: Path, entries: list[ledger.Entry]) -> None:
    if not settings.key_path.exists():
        with workspace(settings.key_path.parent, "copying the key") as folder:
            (folder / "key").touch(mode=0o600)
            put_in_place(Path(shutil.copyfile(key_file, folder / "key")), settings.key_path)
    ledger.append(settings.data_dir, entries)


def _swap(restored: Path, database: Path) -> None:
    if database.exists():
        check_sqlite_idle(database)
    for suffix in ("-wal", "-shm"):  # left by a damaged database, they would damage this one
        Path(f"{database}{suffix}").unlink(missing_ok=True)
    put_in_place(restored, database)
