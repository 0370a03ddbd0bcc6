"""`gaitid enroll` against a real server."""

import pytest
from typer.testing import CliRunner

from gaitid.cli import app
from gaitid.client import ServiceUnusable
from gaitid_sensors.files import save_csv
from gaitid_sensors.simulator import Walker, walk
from tests.support.server import running_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("site")) as server:
        yield server


@pytest.fixture
def enroll(server, tmp_path):
    for number in range(3):
        save_csv(walk(Walker.from_seed(number), seconds=4).skeletons, tmp_path / f"{number}.csv.gz")

    def run(rows, *options, token=None):
        (tmp_path / "manifest.csv").write_text(f"file,person,split\n{rows}", encoding="utf-8")
        environment = {"GAITID_TOKEN": server.token("operator") if token is None else token}
        arguments = ["enroll", str(tmp_path / "manifest.csv"), "--url", server.url, *options]
        return CliRunner().invoke(app, arguments, env=environment, catch_exceptions=False)

    return run


def add(server, name, **details):
    return server.api.post("/people", json={"name": name, "lawful_basis": "consent", **details}).json()["id"]


def enrollments(server, words):
    people = server.api.get("/people", params={"q": words}).json()["items"]
    return sorted((person["name"], person["enrollments"]) for person in people)


def test_a_rerun_adds_only_what_is_new_even_after_a_change_of_name(server, enroll):
    rows = "0.csv.gz,Rerun Zoë\n1.csv.gz,Rerun 李\n"
    first = enroll(rows, "--lawful-basis", "contract")
    assert (first.exit_code, first.stdout.splitlines()[-1]) == (0, "2 enrolled, 0 unchanged, 0 failed")
    (zoe,) = server.api.get("/people", params={"external_id": "Rerun Zoë"}).json()["items"]
    assert zoe["lawful_basis"] == "contract"
    server.api.patch(f"/people/{zoe['id']}", json={"name": "Rerun Z"})

    second = enroll(rows + "2.csv.gz,RERUN 李\n", "--lawful-basis", "contract")
    assert (second.exit_code, second.stdout.splitlines()[-1]) == (0, "1 enrolled, 2 unchanged, 0 failed")
    assert enrollments(server, "Rerun") == [("Rerun Z", 1), ("Rerun 李", 2)]


def test_a_name_is_found_however_its_accent_was_spelt(server, enroll):
    add(server, "Accent Zoe\N{COMBINING DIAERESIS}")
    assert enroll("0.csv.gz,Accent Zoë\n", "--lawful-basis", "consent").exit_code == 0
    assert enrollments(server, "Accent") == [("Accent Zoë", 1)]


def test_people_on_the_roster_are_found_and_never_guessed(server, enroll):
    add(server, "Roster Ann", external_id="B-17")
    add(server, "Roster Bo")
    add(server, "Roster Twin")
    add(server, "Roster Twin")
    result = enroll("0.csv.gz,b-17\n1.csv.gz,roster bo\n2.csv.gz,Roster Twin\n")
    assert result.exit_code == 1
    assert "2 people have this name" in result.stdout
    assert enrollments(server, "Roster") == [("Roster Ann", 1), ("Roster Bo", 1), *[("Roster Twin", 0)] * 2]


def test_nobody_is_added_without_a_lawful_basis(server, enroll):
    result = enroll("0.csv.gz,Baseless\n")
    assert result.exit_code == 1
    assert "--lawful-basis" in result.stdout
    assert enrollments(server, "Baseless") == []


def test_a_bad_file_is_named_and_the_rest_go_on(server, enroll, tmp_path):
    (tmp_path / "notes.txt").write_text("not a walk")
    rows = "gone.csv,Mixed A,in\nnotes.txt,Mixed B,in\n0.csv.gz,Mixed B,IN\n1.csv.gz,Mixed C,out\n"
    result = enroll(rows, "--lawful-basis", "consent", "--split", "in")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (1, "1 enrolled, 0 unchanged, 2 failed")
    assert "cannot be opened" in result.stdout
    assert "wrong format" in result.stdout
    assert enrollments(server, "Mixed") == [("Mixed B", 1)]


@pytest.mark.parametrize(("token", "cause"), [("", "set GAITID_TOKEN"), ("mistyped", "HTTP 401")])
def test_a_bad_token_stops_the_run(enroll, token, cause):
    with pytest.raises(ServiceUnusable, match=cause):
        enroll("0.csv.gz,Nobody\n", token=token)
