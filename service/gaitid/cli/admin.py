"""Commands that run a site and manage access to it."""

import gc
import shlex
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gaitid_service.access.principals import COMMAND_LINE, Role

if TYPE_CHECKING:
    from gaitid_service.context import SiteContext

commands = typer.Typer()
token_commands = typer.Typer(help="Manage tokens for programs and sensors.", no_args_is_help=True)
user_commands = typer.Typer(help="Manage dashboard logins.", no_args_is_help=True)
audit_commands = typer.Typer(help="Check the audit log.", no_args_is_help=True)
commands.add_typer(user_commands, name="user")
commands.add_typer(token_commands, name="token")
commands.add_typer(audit_commands, name="audit")

DataDir = Annotated[
    Path | None, typer.Option(help="The site's data folder.", show_default="GAITID_DATA_DIR or ./gaitid-data")
]


def site_at(
    data_dir: Path | None, *, create: bool = False, **given: object
) -> "AbstractContextManager[SiteContext]":
    from gaitid_service.context import open_site
    from gaitid_service.settings import load_settings

    return open_site(load_settings(data_dir=data_dir, **given), create=create)


@contextmanager
def _site_or_new_one(data_dir: Path | None) -> Iterator["SiteContext"]:
    """A login or token made in a mistyped folder would otherwise just be refused by the real site."""
    from gaitid_service.settings import load_settings

    settings = load_settings(data_dir=data_dir)
    is_new = not settings.key_path.exists()
    with site_at(data_dir, create=True) as site:
        if is_new:
            print(f"Started a new site in {settings.data_dir.resolve()}.", file=sys.stderr)
        yield site


@commands.command()
def serve(
    data_dir: DataDir = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on.", show_default="8000")] = None,
) -> None:
    """Run the service and its dashboard."""
    # What start-up makes lives for ever. Searching it for garbage slows the start, and later stalls frames.
    gc.disable()
    import structlog

    from gaitid_core.measuring import warm_up
    from gaitid_service.access.users import has_users
    from gaitid_service.logs import configure_logs
    from gaitid_service.server import Server
    from gaitid_service.settings import misspelt_variables

    with site_at(data_dir, create=True, host=host, port=port) as site:
        configure_logs(site.settings)
        server = Server(site)
        log = structlog.get_logger("gaitid_service")
        log.info("starting; the first time, kernels are compiled", url=server.url)
        for variable, meant in misspelt_variables(site.settings):
            log.warning("there is no such setting, so it is ignored", variable=variable, nearest=meant)
        if not has_users(site):
            folder = shlex.quote(str(site.settings.data_dir))
            print(
                "Nobody can log in yet. Create the first user with:\n"
                f"  gaitid user create NAME --role admin --data-dir {folder}",
                flush=True,
            )
        gc.freeze()
        gc.enable()
        warm_up()  # here, where Ctrl-C can interrupt a compilation
        _favour_live_frames()
        server.serve_until_stopped()


def _favour_live_frames() -> None:
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)  # or a refit would take every core
    sys.setswitchinterval(0.0005)  # ingest gives up the GIL hundreds of times a tick, and may wait this long
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000)  # at the default, full collections stall every frame each few seconds under load


@user_commands.command("create")
def create_user(name: str, role: Annotated[Role, typer.Option()], data_dir: DataDir = None) -> None:
    """Add a dashboard login. The password is asked for, or read from standard input."""
    from gaitid_service.access import users

    with _site_or_new_one(data_dir) as site:
        user = users.create_user(site, COMMAND_LINE, name, role, _new_password())
    print(f"Created the {user.role} {user.name}.")


@user_commands.command("reset-password")
def reset_password(name: str, data_dir: DataDir = None) -> None:
    """Set a new password, and end the user's logins."""
    from gaitid_service.access import users

    with site_at(data_dir) as site:
        user = users.change_user(site, COMMAND_LINE, users.id_of(site, name), password=_new_password())
    print(f"Changed the password of {user.name}{', who is still disabled' if user.disabled else ''}.")


@user_commands.command("disable")
def disable_user(name: str, data_dir: DataDir = None) -> None:
    """Refuse a user's logins, and close their websockets."""
    from gaitid_service.access import users

    with site_at(data_dir) as site:
        users.change_user(site, COMMAND_LINE, users.id_of(site, name), disabled=True)


@user_commands.command("enable")
def enable_user(name: str, data_dir: DataDir = None) -> None:
    """Let a disabled user log in again."""
    from gaitid_service.access import users

    with site_at(data_dir) as site:
        users.change_user(site, COMMAND_LINE, users.id_of(site, name), disabled=False)


@user_commands.command("list")
def list_users(data_dir: DataDir = None) -> None:
    """Print each user's role, state and name."""
    from gaitid_service.access.tables import User

    with site_at(data_dir) as site, site.db.read() as session:
        for user in session.query(User).order_by(User.folded_name):
            print(f"{user.role:8}  {'disabled' if user.disabled else 'enabled':8}  {user.name}")


@token_commands.command("create")
def create_token(name: str, role: Annotated[Role, typer.Option()], data_dir: DataDir = None) -> None:
    """Print a new token. A sensor token's NAME is its sensor's name."""
    from gaitid_service.access import tokens

    with _site_or_new_one(data_dir) as site:
        print(tokens.create_token(site, COMMAND_LINE, name, role)[1])


@token_commands.command("list")
def list_tokens(data_dir: DataDir = None) -> None:
    """Print each token's id, role, state and name."""
    from gaitid_service.access.tables import Token

    with site_at(data_dir) as site, site.db.read() as session:
        for token in session.query(Token).order_by(Token.created_at):
            print(f"{token.id}  {token.role:8}  {'revoked' if token.revoked_at else 'valid':7}  {token.name}")


@token_commands.command("revoke")
def revoke_token(
    token_id: Annotated[str, typer.Argument(help="From `gaitid token list`.")], data_dir: DataDir = None
) -> None:
    """Refuse a token from now on, and close its websockets."""
    from gaitid_service.access import tokens

    with site_at(data_dir) as site:
        tokens.revoke_token(site, COMMAND_LINE, token_id)


@audit_commands.command("verify")
def verify_audit_log(
    head: Annotated[
        str | None, typer.Option(help="A head printed earlier, which must still be there.")
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Look for edited, removed or cut-off entries, and print the newest as a head to keep elsewhere."""
    from gaitid_service.audit.chain import verify

    with site_at(data_dir) as site:
        newest = verify(site, head)
    print(f"The audit log is intact. Entries: {newest.number}\nHead: {newest}")


def _new_password() -> str:
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")
