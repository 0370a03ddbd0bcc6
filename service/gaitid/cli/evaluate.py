"""The command that measures accuracy on labelled recordings."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from gaitid.cli.admin import DataDir, site_at
from gaitid_service.access.principals import COMMAND_LINE

commands = typer.Typer()


@commands.command()
def evaluate(
    data: Annotated[Path | None, typer.Argument(help="A manifest, or KGBD's or KS20's folder.")] = None,
    site: Annotated[bool, typer.Option("--site", help="Use a site's own enrollments instead.")] = False,
    data_dir: DataDir = None,
    simulated: Annotated[
        bool, typer.Option("--simulated", help="Use simulated walkers shaped like KS20 instead.")
    ] = False,
    split: Annotated[str | None, typer.Option(help="Use only the manifest's rows with this split.")] = None,
    as_published: Annotated[
        bool,
        typer.Option("--as-published", help="Follow the paper to the letter, which flatters the figures."),
    ] = False,
    report: Annotated[
        Path | None, typer.Option(help="Also write a self-contained report to this .html file.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")] = False,
    seed: Annotated[int, typer.Option(min=0, help="Seeds folds, covers and resampling.")] = 0,
) -> None:
    """Measure how well every method identifies people."""
    if (site or data is not None) == simulated:
        raise typer.BadParameter("give one of DATA, --site and --simulated")
    if site and data and not data.is_dir():
        raise typer.BadParameter(f"with --site, DATA is the site's data folder, and {data} is not a folder")
    if data_dir and not site:
        raise typer.BadParameter("--data-dir goes with --site")
    if split and (site or simulated):
        raise typer.BadParameter("--split goes with a manifest")
    # The suffix also keeps a slip of the hand from overwriting the manifest.
    if report and (report.suffix.lower() not in (".html", ".htm") or not report.parent.is_dir()):
        raise typer.BadParameter(f"--report needs an .html file in a folder that exists, not {report}")

    from gaitid import evaluation
    from gaitid.evaluation.terminal import progress_bar, show
    from gaitid_core.results import DEFAULT_STRANGER_RATE

    stranger_rate = DEFAULT_STRANGER_RATE
    if site:
        from gaitid.evaluation.site import load_site

        with site_at(data_dir or data) as opened:
            recordings, stranger_rate = load_site(opened, COMMAND_LINE), opened.settings.stranger_rate
    elif data:
        recordings = evaluation.load(data, split, progress_bar)
    else:
        recordings = evaluation.simulate(seed=seed, progress=progress_bar)
    measured = evaluation.evaluate(
        recordings, as_published=as_published, seed=seed, stranger_rate=stranger_rate, progress=progress_bar
    )
    if as_json:
        print(json.dumps(measured.to_dict(), allow_nan=False))
    else:
        show(measured)
    if report:
        from gaitid.evaluation.report import to_html

        report.write_text(to_html(measured), encoding="utf-8")
        print(f"Wrote {report}", file=sys.stderr)
