"""Commands that run a site and manage access to it."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gaitid_service.access.principals import COMMAND_LINE, Role

if TYPE_CHECKING:
    from gaitid_service.context import SiteContext

commands = typer.Typer()
token_commands = typer.Typer(help="Manage tokens for programs and sensors.", no_args_is_help=True)
commands.add_typer(token_commands, name="token")

DataDir = Annotated[
    Path | None, typer.Option(help="The site's data folder.", show_default="GAITID_DATA_DIR or ./gaitid-data")
]


def site_at(
    data_dir: Path | None, *, create: bool = False, **given: object
) -> "AbstractContextManager[SiteContext]":
    from gaitid_service.context import open_site
    from gaitid_service.settings import load_settings

    return open_site(load_settings(data_dir=data_dir, **given), create=create)


@commands.command()
def serve(
    data_dir: DataDir = None,
    host: Annotated[
        str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on.", show_default="8000")] = None,
) -> None:
    """Run the service and its dashboard."""
    from gaitid_service.server import Server

    with site_at(data_dir, create=True, host=host, port=port) as site:
        server = Server(site)
        print(f"Serving on {server.url}", file=sys.stderr)
        server.serve_until_stopped()


@token_commands.command("create")
def create_token(name: str, role: Annotated[Role, typer.Option()], data_dir: DataDir = None) -> None:
    """Print a new token. A sensor token's NAME is its sensor's name."""
    from gaitid_service.access import tokens

    with site_at(data_dir, create=True) as site:
        print(tokens.create_token(site, COMMAND_LINE, name, role)[1])
