"""Tables on standard output, progress on standard error."""

from collections.abc import Iterable, Sequence

from rich import box, progress
from rich.console import Console
from rich.table import Table

from gaitid.evaluation import tables
from gaitid.evaluation.data import Item
from gaitid.evaluation.running import Evaluation

_UNUSABLE_LISTED = 3


def progress_bar(items: Sequence[Item], description: str) -> Iterable[Item]:
    console = Console(stderr=True)
    return progress.track(
        items, description, console=console, transient=True, disable=not console.is_terminal
    )


def show(evaluation: Evaluation) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(tables.headline(evaluation), style="bold")
    for make in (tables.rank1_table, tables.decisions_table, tables.open_set_table, tables.turning_table):
        if (table := make(evaluation)).rows:
            drawn = Table(*table.header, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
            for row in table.rows:
                drawn.add_row(*row)
            console.print(f"\n{table.title}", style="bold")
            console.print(drawn, table.caption)
    console.print()
    for note in evaluation.notes:
        console.print(f"- {note}")
    for file in evaluation.unusable[:_UNUSABLE_LISTED]:
        console.print(f"- Unusable: {file.file}: {file.cause}")
