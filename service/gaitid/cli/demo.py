"""The command that shows the whole product with simulated people."""

import os
import signal
from contextlib import suppress
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def demo(port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000) -> None:
    """Run a throwaway site with simulated people and sensors, until Ctrl+C."""
    # A real site's settings would send simulated people into its database, broker and webhooks.
    for name in [name for name in os.environ if name.upper().startswith("GAITID_")]:
        del os.environ[name]
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        from gaitid.demo.running import run_demo

        run_demo(port)
    typer.echo("\nThe demo has stopped, and its data is deleted.")
