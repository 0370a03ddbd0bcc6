"""The command line. Command modules import their heavy dependencies only when a command runs."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from gaitid.cli import admin, demo, evaluate, files, operations, prior, sensor
from gaitid_core.errors import GaitidError

app = typer.Typer(
    help="Identify people by body and gait from Kinect skeletons.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (demo, admin, sensor, files, evaluate, prior, operations):
    app.add_typer(module.commands)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"gaitid {version('gaitid')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    try:
        app()
    except (GaitidError, OSError) as error:
        sys.exit(f"Error: {error}")
