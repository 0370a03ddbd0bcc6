import subprocess
import sys

import numpy as np

from gaitid_core.joints import SensorModel
from gaitid_sensors.files import Format, read_recording
from gaitid_sensors.simulator import Walker, walk
from tests.support.recordings import kgbd_bytes

WALK = walk(Walker.from_seed(4), sensor_model=SensorModel.KINECT_V1).skeletons


def convert(*arguments):
    return subprocess.run([sys.executable, "-m", "gaitid", "convert", *arguments], capture_output=True)


def test_converts_to_a_file_or_to_standard_output(tmp_path):
    source, target = tmp_path / "1.txt", tmp_path / "1.csv.gz"
    source.write_bytes(kgbd_bytes(WALK))
    assert b"30 frames a second" in convert(source, target).stderr
    assert target.read_bytes().startswith(b"\x1f\x8b")
    for converted in (read_recording(target), read_recording(convert(source).stdout)):
        assert (converted.format, converted.warnings) == (Format.CSV, ())
        np.testing.assert_array_equal(converted.skeletons.rows["joints"], WALK.rows["joints"])
    assert sorted(tmp_path.iterdir()) == [target, source]


def test_never_harms_an_existing_file(tmp_path):
    good, bad, target = tmp_path / "good.txt", tmp_path / "bad.txt", tmp_path / "kept.csv"
    good.write_bytes(kgbd_bytes(WALK))
    bad.write_text("no skeletons here")
    target.write_text("kept")
    for result, cause in (
        (convert(good, target), b"--overwrite"),
        (convert(bad, target, "--overwrite"), b"wrong format"),
    ):
        assert result.returncode != 0
        assert cause in result.stderr
        assert b"Traceback" not in result.stderr
    assert target.read_text() == "kept"
