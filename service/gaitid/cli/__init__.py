"""The command line. Command modules import their heavy dependencies only when a command runs."""

import sys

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


def main() -> None:
    try:
        app()
    except (GaitidError, OSError) as error:
        sys.exit(f"Error: {error}")
