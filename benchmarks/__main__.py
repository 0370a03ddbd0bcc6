"""Runs the benchmarks in turn, each in a process of its own: python -m benchmarks --help"""

import ast
import json
import os
import platform
import subprocess
import sys
import time
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import psutil
import typer
from llvmlite.binding import get_host_cpu_name
from rich.console import Console
from rich.markdown import Markdown

from benchmarks.pages import DOCS, fill, markdown
from benchmarks.report import Row
from benchmarks.sizing import sizing_table

PAGE = DOCS / "performance.md"
_WORKER = (
    "import sys, benchmarks.{0} as it, benchmarks.report as report; report.save(it.run({1}), sys.argv[1])"
)


def available() -> list[str]:
    """The modules that define `run`. They are not imported, since one's libraries could slow another."""
    return [
        file.stem
        for file in sorted(Path(__file__).parent.glob("*.py"))
        if any(getattr(node, "name", "") == "run" for node in ast.parse(file.read_bytes()).body)
    ]


def hardware() -> str:
    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "numba", "faiss-cpu", "scikit-learn")
    )
    return (
        f"{os.cpu_count()} cores of {platform.machine()} ({get_host_cpu_name()}), "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB of memory, {platform.system()}, "
        f"Python {platform.python_version()}, {libraries}"
    )


def measure(name: str, toy: bool) -> list[Row] | None:
    """None if the benchmark failed, which it has then explained on standard error."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "rows.json")
        command = [sys.executable, "-c", _WORKER.format(name, toy), file]
        if subprocess.run(command, cwd=DOCS.parent, stdout=sys.stderr, check=False).returncode:
            return None
        return [Row(**row) for row in json.loads(file.read_bytes())]


def table(rows: list[Row]) -> str:
    def figure(value: float) -> str:
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"

    def cells(row: Row) -> list[str]:
        beside = ratio = ""
        if row.peer_value is not None and row.ratio:
            beside = f"{figure(row.peer_value)} {row.unit}: {row.peer}"
            ratio = f"{figure(row.ratio)}x less" if row.ratio >= 1 else f"{figure(1 / row.ratio)}x more"
        met = "" if row.met is None else "yes" if row.met else "**no**"
        return [row.work, f"{figure(row.value)} {row.unit}", beside, ratio, row.target, met]

    lines = [["Work", "gaitid", "Beside", "Ratio", "Target", "Met"], *map(cells, rows)]
    header, *body = zip(*(column for column in zip(*lines, strict=True) if any(column[1:])), strict=True)
    return markdown(header, body)


def main(
    names: Annotated[list[str] | None, typer.Argument(help="Unset: all of them.")] = None,
    toy: Annotated[bool, typer.Option("--toy", help="Tiny sizes, only to see that they work.")] = False,
    json_file: Annotated[Path | None, typer.Option("--json", help="Also write the figures here.")] = None,
    docs: Annotated[bool, typer.Option("--docs", help="Also write them into docs/performance.md.")] = False,
) -> None:
    """Measure speed beside the alternatives. Exits 1 if a benchmark fails, but not for a missed target."""
    if unknown := set(names or ()) - set(available()):
        raise typer.BadParameter(f"no benchmark is called {min(unknown)}; there are {', '.join(available())}")
    if toy and docs:
        raise typer.BadParameter("toy figures mean nothing, so they do not go into the docs")
    if json_file and not json_file.parent.is_dir():
        raise typer.BadParameter(f"--json needs a folder that exists, not {json_file.parent}")
    console, machine, failed, results = Console(), hardware(), [], []
    console.print(machine, highlight=False)
    for name in names or available():
        start = time.monotonic()
        rows = measure(name, toy)
        console.rule(f"{name} ({time.monotonic() - start:.0f} s)")
        if not rows:
            failed += [name] if rows is None else []
            continue
        console.print(Markdown(table(rows)))
        results += [{"benchmark": name, **asdict(row), "ratio": row.ratio} for row in rows]
        if docs:
            fill(PAGE, "hardware", f"{machine}.")
            fill(PAGE, name, table(rows))
        if docs and name == "live":
            fill(PAGE, "sizing", sizing_table(rows))
    if json_file:
        report = {"hardware": machine, "toy": toy, "results": results, "failed": failed}
        json_file.write_text(json.dumps(report, indent=1), encoding="utf-8")
    verdicts = [result["met"] for result in results if result["met"] is not None]
    console.print(
        "At toy size, targets mean nothing." if toy else f"Met {sum(verdicts)} of {len(verdicts)} targets."
    )
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    typer.run(main)
