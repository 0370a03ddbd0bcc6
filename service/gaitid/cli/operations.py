"""Commands that back up, restore, move and configure a site."""

from pathlib import Path
from typing import Annotated

import typer

from gaitid.cli.admin import DataDir, site_at
from gaitid_service.access.principals import COMMAND_LINE

commands = typer.Typer()
_REAPPLIED = {
    "person": "people erased",
    "standing": "leavers and expiries updated",
    "enrollment": "enrollments removed",
    "hold": "holds placed or lifted",
    "token": "tokens revoked",
    "user": "users changed",
    "password": "passwords void",
}


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new zip file.")],
    data_dir: DataDir = None,
) -> None:
    """Save the whole site to one file, while it runs. The key is not in it."""
    from gaitid_service.backup.archive import back_up
    from gaitid_service.privacy.ledger import LEDGER_NAME

    with site_at(data_dir) as site:
        back_up(site, COMMAND_LINE, file)
    print(
        f"Saved {file} ({file.stat().st_size / 1e6:,.1f} MB). Restoring it also needs:\n"
        f"  {site.settings.key_path}, the key: keep a copy apart from the backups\n"
        f"  {site.settings.data_dir / LEDGER_NAME}, the ledger of erasures and revocations: the newest copy"
    )


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="From `gaitid backup`.")],
    data_dir: DataDir = None,
    key_file: Annotated[
        Path | None,
        typer.Option(help="The site's key, which is copied in.", show_default="the data folder's"),
    ] = None,
    ledger: Annotated[
        list[Path] | None,
        typer.Option(exists=True, dir_okay=False, help="A ledger.jsonl to apply besides the data folder's."),
    ] = None,
    without_ledger: Annotated[
        bool, typer.Option("--without-ledger", help="Go on though the ledger is lost.")
    ] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Discard the site that is there.")] = False,
) -> None:
    """Restore a backup, then repeat the ledger's later erasures and revocations. Stop the service first."""
    from gaitid_service.backup import restoring
    from gaitid_service.settings import load_settings

    reapplied, without_password = restoring.restore(
        load_settings(data_dir=data_dir),
        COMMAND_LINE,
        file,
        key_file=key_file,
        ledgers=ledger or (),
        without_ledger=without_ledger,
        replace=replace,
    )
    counts = ", ".join(f"{_REAPPLIED[kind]} {count}" for kind, count in sorted(reapplied.items()))
    print(f"Restored {file}. From the ledger: {counts or 'nothing newer'}.")
    for name in without_password:
        print(f"The backup's password for {name} is out of date and void: run `gaitid user reset-password`.")
    if without_ledger:
        print("Erasures, revocations, new passwords and holds from after the backup must be made again.")


@commands.command("move-to-postgres")
def move_to_postgres(data_dir: DataDir = None) -> None:
    """Move a stopped site from SQLite to the empty database in GAITID_DATABASE_URL."""
    from gaitid_service.backup.moving import move_to_postgresql
    from gaitid_service.settings import load_settings

    old = move_to_postgresql(load_settings(data_dir=data_dir))
    print(
        "The site is now in PostgreSQL: start it with the same GAITID_DATABASE_URL and data folder.\n"
        f"Once it works, delete {old}, which no erasure or retention reaches."
    )


@commands.command()
def settings() -> None:
    """Print every setting with its default and meaning, as Markdown."""
    from gaitid.settings_page import settings_page

    print(settings_page(), end="")
