"""Measures the figures of docs/accuracy.md and rewrites them there: python -m benchmarks.accuracy"""

import os
import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.accuracy import reliability
from benchmarks.accuracy.outcomes import FIGURES, Outcome, cells, rates
from benchmarks.accuracy.protocols import Protocol
from benchmarks.accuracy.unseen_sites import Meeting, meetings
from benchmarks.pages import DOCS, fill, markdown
from benchmarks.recordings import DATA_VARIABLE, have_recordings
from gaitid.evaluation.terminal import progress_bar
from gaitid.training.building import build_prior
from gaitid.training.corpus import read_takes
from gaitid.training.staging import Cover
from gaitid_core.results import Method
from gaitid_sensors.files import read_manifest

PAGE = DOCS / "accuracy.md"
SITES = {"kgbd": "KGBD, v1", "gist": "GIST, v2", "dutra": "Dutra, v1 and v2", "nucla": "N-UCLA, v1"}
KINDS = {"pass": "one pass", "long": "a long walk", "changed": "a limp"}


def run_protocols(data: Path) -> list[Outcome]:
    """Returns the outcomes of the protocols that have strangers."""
    rows, with_strangers = [], []
    for file in progress_bar(sorted((data / "protocols").glob("*.csv")), "Running protocols"):
        protocol = Protocol(data, file.stem)
        outcomes, paper = protocol.run(), rates(protocol.run(Method.CROSS_CONTEXT))[FIGURES[0]]
        sizes = f"{len(protocol.gallery)} / {len({one.person for one in outcomes if one.stranger})}"
        rows.append([f"`{file.stem}`", sizes, f"{100 * paper.value:.1f}", *cells(outcomes)])
        with_strangers += outcomes if any(one.stranger for one in outcomes) else []
    fill(PAGE, "protocols", markdown(["Protocol", "Enrolled / strangers", "Paper's rank-1", *FIGURES], rows))
    return with_strangers


def visit_unseen_sites(data: Path) -> dict[str, list[Meeting]]:
    entries = read_manifest(data / "manifest.csv")
    takes, learners = read_takes(entries, progress_bar), {e.person for e in entries if e.split == "train"}
    found = {}
    for site, label in SITES.items():
        prior = build_prior(
            [one for one in takes if one.site != site and one.person in learners], progress_bar
        )
        found[label] = list(meetings([one for one in takes if one.site == site], prior))
    return found


def tabulate_sites(sites: dict[str, list[Meeting]]) -> None:
    by_setting, by_size = [], []
    for label, met in sites.items():
        for cover in Cover:
            for kind, walk in KINDS.items():
                outcomes = [one.outcome for one in met if (one.cover, one.kind) == (cover, kind)]
                if outcomes and (cover == Cover.ALL or kind == "pass"):
                    by_setting.append([label, cover, walk, *cells(outcomes)])
        passes = [one for one in met if (one.cover, one.kind) == (Cover.ALL, "pass")]
        for size in sorted({one.enrolled for one in passes}):
            by_size.append(
                [label, str(size), *cells([one.outcome for one in passes if one.enrolled == size])]
            )
    fill(PAGE, "unseen sites", markdown(["Data set", "Enrolled from", "Seen for", *FIGURES], by_setting))
    fill(PAGE, "gallery sizes", markdown(["Data set", "Enrolled", *FIGURES], by_size))


def main() -> None:
    if not have_recordings():
        sys.exit(f"set {DATA_VARIABLE} to the folder of real recordings")
    data = Path(os.environ[DATA_VARIABLE])
    with threadpool_limits(1):
        shipped, sites = run_protocols(data), visit_unseen_sites(data)
    tabulate_sites(sites)
    unseen = {f"Unseen: {label}": [one.outcome for one in met] for label, met in sites.items()}
    reliability.plot({"The shipped prior": shipped} | unseen, DOCS / "reliability.png")


if __name__ == "__main__":
    main()
