"""Writes measured tables into the docs, so that no figure is copied by hand."""

from collections.abc import Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def fill(page: Path, name: str, text: str) -> None:
    """Replace what stands between the page's two markers for `name`."""
    start, end = f"<!-- measured: {name} -->", "<!-- end -->"
    before, found, rest = page.read_text(encoding="utf-8").partition(start)
    if not found:
        raise ValueError(f"{page} has no {start}")
    page.write_text(f"{before}{start}\n\n{text}\n\n{end}{rest.partition(end)[2]}", encoding="utf-8")
