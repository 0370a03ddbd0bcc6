"""Commands that work on recordings."""

import sys
from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def convert(
    source: Annotated[Path, typer.Argument(help="Skeleton CSV, KGBD text, NTU .skeleton or KS20 .mat.")],
    target: Annotated[
        Path | None, typer.Argument(help="The .csv or .csv.gz to write.  [default: standard output]")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace TARGET if it exists.")] = False,
) -> None:
    """Convert a recording to a clean skeleton CSV, in metres and seconds."""
    from gaitid_sensors.files import read_recording, save_csv, write_csv

    if target and target.exists() and not overwrite:
        raise typer.BadParameter(f"{target} exists: choose another name, or give --overwrite")
    recording = read_recording(source)
    for warning in recording.warnings:
        typer.echo(f"Warning: {warning}", err=True)
    skeletons = recording.skeletons
    if target is None:
        write_csv(skeletons, sys.stdout)
        return
    save_csv(skeletons, target)
    counts = f"{len(skeletons):,} rows, {len(skeletons.track_ids):,} track(s)"
    typer.echo(f"Wrote {target} from {recording.format}: {skeletons.sensor_model}, {counts}", err=True)
