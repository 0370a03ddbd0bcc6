import re
import subprocess
import sys
from pathlib import Path

import pytest

import gaitid
from gaitid_sensors.simulator import Walker, walk

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_print_what_the_page_says(walks, monkeypatch, capsys):
    monkeypatch.chdir(walks.parent)
    code = "".join(re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# ?> (.*)", code, re.MULTILINE) != []


def test_importing_the_package_and_its_commands_loads_nothing_heavy():
    code = "import sys, gaitid, gaitid.cli.evaluate; print({'numpy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_loads():
    assert all(getattr(gaitid, name) for name in dir(gaitid))
    with pytest.raises(AttributeError, match="np"):
        _ = gaitid.np


def test_several_walkers_need_a_track_id():
    pair = gaitid.Skeletons.concatenate(
        [walk(Walker.from_seed(n), track_id=f"t{n}").skeletons for n in (1, 2)]
    )
    identifier = gaitid.Identifier()
    with pytest.raises(gaitid.SeveralWalkers):
        identifier.enroll("ada", pair)
    with pytest.raises(gaitid.NoWalking, match="'t1', 't2'"):
        identifier.enroll("ada", pair, track_id="t3")
    assert identifier.people == []
    assert identifier.enroll("ada", pair, track_id="t2").cycles > 0


def test_a_repeated_enrollment_changes_nothing_and_a_removed_person_is_gone(walks):
    identifier = gaitid.Identifier()
    identifier.enroll("bo", walks / "bo-1.csv")
    before = identifier.identify(walks / "visitor.csv")
    identifier.enroll("bo", walks / "bo-1.csv")
    assert identifier.identify(walks / "visitor.csv") == before
    identifier.remove("bo")
    assert identifier.identify(walks / "visitor.csv")[0].candidates == ()
