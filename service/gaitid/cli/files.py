"""Commands that work on recordings."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from gaitid.cli.sensor import CaFile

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
        with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="", closefd=False) as output:
            write_csv(skeletons, output)  # whatever the console's code page, as our reader needs
        return
    save_csv(skeletons, target)
    counts = f"{len(skeletons):,} rows, {len(skeletons.track_ids):,} track(s)"
    typer.echo(f"Wrote {target} from {recording.format}: {skeletons.sensor_model}, {counts}", err=True)


@commands.command()
def enroll(
    manifest: Annotated[Path, typer.Argument(help="A CSV with the columns file and person.")],
    url: Annotated[str, typer.Option(envvar="GAITID_URL", help="The service.")] = "http://127.0.0.1:8000",
    lawful_basis: Annotated[
        str | None, typer.Option(help="Add people who are not there yet, on this basis, such as consent.")
    ] = None,
    split: Annotated[str | None, typer.Option(help="Take only the rows with this split.")] = None,
    ca_file: CaFile = None,
) -> None:
    """Enroll a manifest's recordings, with the operator's token in GAITID_TOKEN.

    A person is found by external id, or else by name. It is safe to run again, and exits 1 if a file failed.
    """
    from gaitid.bulk_enrollment import Result, enroll_entries
    from gaitid.client import connect
    from gaitid_sensors.files import read_manifest
    from gaitid_service.people.schemas import LawfulBasis

    if lawful_basis not in (None, *LawfulBasis):
        raise typer.BadParameter(f"--lawful-basis must be one of {', '.join(LawfulBasis)}")
    entries = [entry for entry in read_manifest(manifest) if split is None or entry.split == split.lower()]
    if not entries:
        raise typer.BadParameter(f"no row of {manifest} has the split {split}")
    counts = dict.fromkeys(Result, 0)
    with connect(url, os.environ.get("GAITID_TOKEN", ""), ca_file) as client:
        for outcome in enroll_entries(client, entries, lawful_basis):
            counts[outcome.result] += 1
            typer.echo(f"{outcome.result:9}  {outcome.entry.person!r}  {outcome.entry.file}")
            for note in outcome.notes:
                typer.echo(f"{'':11}{note}")
        if counts[Result.ENROLLED]:
            client.post("/model/fit")
    typer.echo(", ".join(f"{count} {result}" for result, count in counts.items()))
    raise typer.Exit(1 if counts[Result.FAILED] else 0)
