"""The benchmarks keep working. No test here asserts a time."""

import json
import subprocess
import sys

import pytest

from benchmarks.__main__ import PAGE, available, table
from benchmarks.pages import DOCS, fill
from benchmarks.report import Row
from benchmarks.sizing import sizing_table


def benchmarks(*arguments):
    command = [sys.executable, "-m", "benchmarks", *arguments]
    return subprocess.run(command, cwd=DOCS.parent, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=() if name == "segmenter" else pytest.mark.slow) for name in available()],
)
def test_each_runs_at_toy_size(name, tmp_path):
    finished = benchmarks(name, "--toy", "--json", tmp_path / "out.json")
    assert finished.returncode == 0, finished.stderr
    report = json.loads((tmp_path / "out.json").read_text())
    rows = [Row(**{key: row[key] for key in Row.__annotations__}) for row in report["results"]]
    if not rows:
        pytest.skip(f"{name} needs a program that is not installed")
    assert report["toy"] and report["hardware"].split()[0] in finished.stdout
    assert all(row.value >= 0 and (row.met is None) == (not row.target) for row in rows)
    if name == "live":
        assert "Disk per day" in sizing_table(rows)


@pytest.mark.parametrize(("arguments", "cause"), [(["nonsense"], "segmenter"), (["--toy", "--docs"], "toy")])
def test_a_mistaken_command_runs_nothing(arguments, cause):
    finished = benchmarks(*arguments)
    assert finished.returncode == 2 and cause in finished.stderr and not finished.stdout


def test_the_table_gives_ratios_and_verdicts():
    rows = [Row("a", 2, "s", "peer", 50, "20x", True), Row("b", 1234.5, "ms", "peer", 100, "2x", False)]
    assert table(rows).splitlines()[2:] == [
        "| a | 2 s | 50 s: peer | 25x less | 20x | yes |",
        "| b | 1,234 ms | 100 ms: peer | 12.3x more | 2x | **no** |",
    ]
    assert table([Row("c", 0, "frames")]).splitlines()[::2] == ["| Work | gaitid |", "| c | 0 frames |"]


def test_sizing_multiplies_out():
    live = [Row("Server CPU per live frame", 100, "µs"), Row("Disk for 3 s of one walker", 10, "kB")]
    assert "| A campus | 200 | 1,000 | 3.5% | 0.600 | 2,000 MB |" in sizing_table(live)


@pytest.mark.parametrize("name", [*available(), "hardware", "sizing"])
def test_the_page_has_a_place_for_each_and_keeps_the_rest(name, tmp_path):
    page = tmp_path / "page.md"
    page.write_bytes(PAGE.read_bytes())
    fill(page, name, "FIRST")
    once = page.read_text(encoding="utf-8")
    fill(page, name, "SECOND")
    assert page.read_text(encoding="utf-8") == once.replace("FIRST", "SECOND")
    assert once.count("<!--") == PAGE.read_text(encoding="utf-8").count("<!--")
