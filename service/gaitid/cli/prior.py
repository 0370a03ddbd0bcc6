"""The command that rebuilds the prior that ships in the wheel."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def prior(
    manifest: Annotated[Path, typer.Argument(help="Labelled recordings.")],
    out: Annotated[Path, typer.Option(help="Where to write: core/gaitid_core in a checkout.")],
    split: Annotated[
        str, typer.Option(help="Which rows to learn from, if the manifest has splits.")
    ] = "train",
) -> None:
    """Fit the population statistics and the calibration with which a new site starts."""
    from threadpoolctl import threadpool_limits

    from gaitid.evaluation.terminal import progress_bar
    from gaitid.training.building import build_prior, write_prior
    from gaitid.training.corpus import read_takes
    from gaitid_sensors.files import read_manifest

    entries = read_manifest(manifest)
    if any(entry.split for entry in entries):
        entries = [entry for entry in entries if entry.split == split.lower()]
    with threadpool_limits(1):  # the matrices are too small to share out
        model = build_prior(read_takes(entries, progress_bar), progress_bar)
    for path in write_prior(model, out):
        print(f"Wrote {path}")
