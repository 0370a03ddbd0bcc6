import shutil

import pytest

from gaitid.evaluation import CannotEvaluate, load
from gaitid_core.joints import SensorModel
from gaitid_sensors.simulator import Walker, walk
from tests.support.recordings import kgbd_bytes, ks20_bytes


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def test_a_split_chooses_people(walks):
    assert load(walks, split="Test").people == ["ada", "bo"]
    assert "Every split" in load(walks).notes[0]
    with pytest.raises(CannotEvaluate, match="splits are: test, train"):
        load(walks, split="dev")


def test_bad_files_are_failures_to_acquire_and_copies_are_left_out(walks, tmp_path):
    for name in ("first.csv", "copy.csv"):
        shutil.copy(walks / "ada-1.csv", tmp_path / name)
    write(tmp_path / "empty.csv", b"")
    write(tmp_path / "manifest.csv", b"file,person\nfirst.csv,ada\ncopy.csv,ada\nempty.csv,bo")
    data = load(tmp_path)
    assert len(data.recordings) == 1
    assert [(file.person, "empty" in file.cause) for file in data.unusable] == [("bo", True)]


def test_a_missing_file_and_an_unknown_folder_are_named(tmp_path):
    with pytest.raises(CannotEvaluate, match="no KGBD files"):
        load(tmp_path)
    write(tmp_path / "manifest.csv", b"file,person\ngone.csv,ada")
    with pytest.raises(CannotEvaluate, match=r"gone\.csv"):
        load(tmp_path)


def test_kgbd_layout(tmp_path):
    for person, take in [(1, 1), (1, 2), (2, 1)]:
        walked = walk(Walker.from_seed(person), 0, seed=take, sensor_model=SensorModel.KINECT_V1)
        write(tmp_path / f"Data/Person{person:03}/{take}.txt", kgbd_bytes(walked.skeletons))
    data = load(tmp_path)
    assert [clip.person for clip in data.recordings] == ["person001", "person001", "person002"]
    assert len({clip.key for clip in data.recordings}) == 3


def test_ks20_files_are_one_cycle_each(tmp_path):
    for folder, heading, person in [("frontal", 90, 1), ("right_lateral", 180, 12)]:
        walked = walk(Walker.from_seed(person), heading)
        times, steps = walked.skeletons.times, walked.step_times
        cycle = walked.skeletons[(times >= steps[0]) & (times <= steps[2])]
        write(tmp_path / folder / f"gc1_body{person}.mat", ks20_bytes(cycle))
    found = [(clip.person, clip.walk.cycles.contexts.tolist()) for clip in load(tmp_path).recordings]
    assert found == [("body1", [2]), ("body12", [4])]
