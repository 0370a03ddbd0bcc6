"""Measures the figures of docs/paper.md and rewrites them there: python -m benchmarks.paper_tables"""

import sys
from collections.abc import Callable

from benchmarks.evaluation import unseen_people
from benchmarks.pages import DOCS, fill, markdown
from benchmarks.recordings import DATA_VARIABLE, have_recordings
from gaitid.evaluation import Cover, Evaluation, evaluate, simulate
from gaitid.evaluation.turning import CASES
from gaitid_core.results import Method

# Table 1 of the paper, in percent, for full, sparse and single cover.
PUBLISHED = {
    Method.NO_SELECTION: (74.67, 28.00, 8.33),
    Method.GLOBAL_SELECTION: (78.33, 41.67, 12.67),
    Method.ONE_CONTEXT: (88.00,),
    Method.TWO_CONTEXT: (88.67,),
    Method.CROSS_CONTEXT: (82.33, 44.33, 18.33),
}
Rank1 = Callable[[str, str], float]
FINDINGS: dict[str, Callable[[Rank1], float]] = {
    "Global selection beats none, full cover": lambda r: (
        r("global-selection", "full") - r("no-selection", "full")
    ),
    "Global selection beats none, sparse cover": lambda r: (
        r("global-selection", "sparse") - r("no-selection", "sparse")
    ),
    "One context beats global selection": lambda r: r("one-context", "full") - r("global-selection", "full"),
    "Two contexts beat one": lambda r: r("two-context", "full") - r("one-context", "full"),
    "One context beats cross-context, full cover": lambda r: (
        r("one-context", "full") - r("cross-context", "full")
    ),
    **{
        f"Cross-context beats global selection, {cover} cover": lambda r, cover=cover: (
            r("cross-context", cover) - r("global-selection", cover)
        )
        for cover in Cover
    },
    "Cross-context: full cover beats sparse": lambda r: (
        r("cross-context", "full") - r("cross-context", "sparse")
    ),
    "Cross-context: sparse cover beats single": lambda r: (
        r("cross-context", "sparse") - r("cross-context", "single")
    ),
}


def published(method: str, cover: str) -> float | None:
    return dict(zip(Cover, PUBLISHED.get(Method(method), ()), strict=False)).get(Cover(cover))


def table_1(runs: dict[str, Evaluation]) -> str:
    rows = [
        ["", "People", "20", *(str(run.people) for run in runs.values())],
        ["", "Probes", "300", *(f"{run.results[0].probes:,}" for run in runs.values())],
    ]
    for cover in Cover:
        for method in Method:
            results = [run.result(method, cover) for run in runs.values()]
            if all(results):
                cells = [f"{100 * one.rank1:.1f} [{100 * one.shuffled_rank1:.0f}]" for one in results]
                theirs = published(method, cover)
                rows.append([cover, f"`{method}`", f"{theirs:.1f}" if theirs else "-", *cells])
    return markdown(["Cover", "Method", "KS20, the paper's figures", *runs], rows)


def findings(runs: dict[str, Evaluation]) -> str:
    def verdict(run: Evaluation, lead: Callable[[Rank1], float]) -> str:
        points = 100 * lead(lambda method, cover: run.result(method, cover).rank1)
        noise = 100 / run.results[0].probes ** 0.5  # two standard errors of a rate near one half
        return (
            f"{'holds' if points > noise else 'reversed' if points < -noise else 'unclear'} ({points:+.1f})"
        )

    rows = (
        [finding, f"{lead(published):+.1f}", *(verdict(run, lead) for run in runs.values())]
        for finding, lead in FINDINGS.items()
    )
    return markdown(["The paper's finding", "KS20", *runs], rows)


def experiment_2(runs: dict[str, Evaluation]) -> str:
    def cell(run: Evaluation, case: tuple[Method, Cover]) -> str:
        found = (one for one in run.turning if (one.method, one.cover) == case)
        return next((f"{one.mean_rank:.1f} ± {one.rank_deviation:.1f}" for one in found), "-")

    counts = [
        str(sum(map(len, run.turning[0].ranks.values()))) if run.turning else "0" for run in runs.values()
    ]
    rows = ([f"`{case[0]}`", case[1], *(cell(run, case) for run in runs.values())] for case in CASES)
    return markdown(["Method", "Cover", *runs], [["Turning cycles", "", *counts], *rows])


def main() -> None:
    if not have_recordings():
        sys.exit(f"set {DATA_VARIABLE} to the folder of real recordings")
    simulated = simulate()
    runs = {
        "KGBD": evaluate(unseen_people("kgbd")),
        "N-UCLA": evaluate(unseen_people("nucla")),
        "Simulated": evaluate(simulated),
    }
    sections = {
        "Table 1": table_1(runs | {"Simulated, as published": evaluate(simulated, as_published=True)}),
        "Which findings hold": findings(runs),
        "Experiment 2": experiment_2(runs),
    }
    fill(
        DOCS / "paper.md", "tables", "\n\n".join(f"### {title}\n\n{text}" for title, text in sections.items())
    )


if __name__ == "__main__":
    main()
