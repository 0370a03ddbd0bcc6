"""`gaitid prior`, which rebuilds the prior that ships."""

import subprocess
import sys

import numpy as np
import pytest

from gaitid.training.building import MIN_PEOPLE
from gaitid_core.gallery import Gallery
from gaitid_core.model import Model
from gaitid_sensors.files import save_csv
from tests.bayes.cast import STRANGERS, enrollments, recorded, walked

pytestmark = pytest.mark.slow
TAUGHT = range(200, 204 + MIN_PEOPLE)


def build(folder, splits, walks):
    lines = ["file,person,walk,split"]
    for person, split in zip(TAUGHT, splits, strict=False):
        for seed in range(walks):
            save_csv(recorded(person, seed), folder / f"{person}-{seed}.csv")
            lines.append(f"{person}-{seed}.csv,{person},{seed},{split}")
    (folder / "manifest.csv").write_text("\n".join(lines))
    command = [sys.executable, "-m", "gaitid", "prior", folder / "manifest.csv", "--out", folder / "out"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_a_rebuilt_prior_loads_and_names_people_whom_it_never_saw(tmp_path, monkeypatch):
    result = build(tmp_path, ["train"] * len(TAUGHT), walks=4)
    assert (result.returncode, result.stderr) == (0, "")
    shipped = Model.shipped()
    monkeypatch.setattr("gaitid_core.model.PRIOR_PATH", tmp_path / "out" / "prior.npz")
    rebuilt = Model.shipped.__wrapped__()
    assert not np.array_equal(rebuilt.calibration, shipped.calibration)
    assert (tmp_path / "out" / "paper" / "shipped.npz").is_file()
    gallery = Gallery(rebuilt, enrollments(range(10)))
    assert sum(gallery.judge(walked(person)).person_id == str(person) for person in range(10)) >= 8
    assert sum(gallery.judge(walked(person)).person_id is not None for person in STRANGERS) <= 1


def test_too_few_training_people_are_counted_and_nothing_is_written(tmp_path):
    result = build(tmp_path, ["train"] * 3 + ["test"] * MIN_PEOPLE, walks=1)
    assert result.returncode == 1
    assert result.stderr == f"Error: a prior needs usable walks of {MIN_PEOPLE} people, and there are 3\n"
    assert not (tmp_path / "out").exists()
