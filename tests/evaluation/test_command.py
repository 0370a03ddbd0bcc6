import json
import re
from dataclasses import replace
from itertools import product

import pytest
from typer.testing import CliRunner

from gaitid.cli import app
from gaitid.evaluation.closed_set import Confusion
from gaitid.evaluation.report import to_html
from gaitid_core.results import Method
from tests.gait.scenes import one_cycle, simulated
from tests.support.enrolling import add_person, enroll_walk
from tests.support.recordings import ks20_bytes
from tests.support.server import running_server


def evaluate(*arguments, **environment):
    return CliRunner().invoke(
        app, ["evaluate", *map(str, arguments)], env=environment, catch_exceptions=False
    )


def test_json_repeats_and_leaves_out_covers_that_one_view_cannot_give(walks):
    output = evaluate(walks / "manifest.csv", "--json").stdout
    assert evaluate(walks / "manifest.csv", "--json").stdout == output
    results = json.loads(output)["results"]
    assert [(one["method"], one["cover"]) for one in results] == [(method, "full") for method in Method]
    assert all(0.5 < one["rank1"] <= one["cmc"][-1] == 1 for one in results)


@pytest.mark.slow
def test_tables_and_report_say_what_as_published_flatters(walks, tmp_path):
    output = evaluate(walks, "--split", "test", "--as-published", "--report", tmp_path / "report.html").stdout
    assert re.search(r"one-context +\d+\.\d% \[\d+\.\d%\] +not applicable", output)
    assert "flatters" in output
    assert "flatters" in (tmp_path / "report.html").read_text()


@pytest.mark.slow
def test_a_ks20_folder_gives_table_1_in_one_command(tmp_path):
    views = {
        "left_lateral": 0,
        "left_diagonal": 30,
        "frontal": 90,
        "right_diagonal": 130,
        "right_lateral": 180,
    }
    for person, (view, heading), take in product(range(1, 21), views.items(), (1, 2, 3)):
        cycle = one_cycle(simulated(person, heading=heading, seed=heading + take))
        (tmp_path / view).mkdir(exist_ok=True)
        (tmp_path / view / f"gc{take}_body{person}.mat").write_bytes(ks20_bytes(cycle))
    results = json.loads(evaluate(tmp_path, "--as-published", "--json").stdout)["results"]
    assert len(results) == 14
    sizes = {(one["cover"], one["probes"], one["gallery_cycles"]) for one in results}
    assert sizes == {("full", 300, 299), ("sparse", 300, 297), ("single", 300, 288)}


def test_the_report_is_self_contained_and_names_stay_text(evaluation):
    page = to_html(replace(evaluation, confusions=[Confusion("<script>a</script>", "b", 1, 2)]))
    assert "<script" not in page
    assert "&lt;script&gt;a" in page
    assert re.findall(r'(?:src|href)="(.{5})', page) == ["data:"] * 5


def test_a_running_site(tmp_path):
    with running_server(tmp_path) as server:
        for number in range(3):
            person = add_person(server.api, "Namesake")
            for seed in range(2):
                enroll_walk(server.api, person, number, seed=seed)
        url = server.site.settings.database_url
        found = json.loads(
            evaluate("--site", "--data-dir", tmp_path, "--json", GAITID_DATABASE_URL=url).stdout
        )
    assert (found["people"], found["recordings"]) == (3, 6)
    assert found["results"][0]["rank1"] > 0.8


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "give one of"),
        (["a.csv", "--simulated"], "give one of"),
        (["a.csv", "--site"], "not a folder"),
        (["a.csv", "--data-dir", "."], "goes with --site"),
        (["--site", "--split", "test"], "goes with a manifest"),
        (["a.csv", "--report", "a.csv"], "needs an .html file"),
    ],
)
def test_options_that_do_not_go_together(arguments, cause):
    result = evaluate(*arguments)
    assert result.exit_code == 2
    assert cause in result.stderr
