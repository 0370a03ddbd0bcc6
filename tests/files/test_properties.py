"""Whatever the bytes, a reader succeeds or raises our own error; whatever is written is read back."""

import csv
import gzip
import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaitid_core.joints import SensorModel
from gaitid_sensors.files import UnreadableFile, read_recording
from gaitid_sensors.files.tables import read_table
from gaitid_sensors.simulator import Mount, Walker, walk
from tests.support.recordings import csv_bytes, kgbd_bytes, ks20_bytes, ntu_bytes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

WALK = walk(Walker.from_seed(3), seconds=0.25).skeletons
SAMPLES = {
    "CSV": csv_bytes(WALK),
    "gzip": gzip.compress(csv_bytes(WALK), mtime=0),
    "KGBD": kgbd_bytes(walk(Walker.from_seed(3), seconds=0.1, sensor_model=SensorModel.KINECT_V1).skeletons),
    "NTU": ntu_bytes(WALK[:2]),
    "KS20": ks20_bytes(WALK[:1], compress=False),
    "KS20 compressed": ks20_bytes(WALK[:1]),
}
PIECES = st.binary(max_size=4) | st.sampled_from(
    [
        b",",
        b";",
        b"\n",
        b"\r",
        b'"',
        b" ",
        b"\0",
        b"-",
        b":",
        b"e308",
        b"nan",
        b"inf",
        b"9" * 30,
        "²".encode(),
    ]
)


@st.composite
def damaged(draw, data):
    for _ in range(draw(st.integers(1, 3))):
        start, piece = draw(st.integers(0, len(data))), draw(PIECES)
        data = (
            data[:start]
            + piece
            + data[start + draw(st.sampled_from([0, len(piece), len(piece), 40, len(data)])) :]
        )
    return data


@pytest.mark.parametrize("kind", SAMPLES)
@settings(max_examples=120)
@given(st.data())
def test_a_damaged_recording_is_read_or_refused(kind, choices):
    with suppress(UnreadableFile):
        skeletons = read_recording(choices.draw(damaged(SAMPLES[kind]))).skeletons
        assert skeletons.rows["joints"].any()
        assert np.isfinite(skeletons.times).all()


@settings(max_examples=200)
@given(damaged(b'Staff\nName;Tags\nAda;"a;b"\nBo;\n') | st.binary())
def test_a_damaged_table_is_read_or_refused(data):
    with suppress(UnreadableFile):
        assert all(row.cells["name"] for row in read_table(data, ["name"], ["tags"]))


TRACK_IDS = st.text("=+-@|%'\",;nan 1é李", min_size=1, max_size=8).filter(lambda text: text == text.strip())


@given(TRACK_IDS, st.sampled_from(SensorModel), st.floats(-1e3, 2e9), st.floats(-30, 30), st.booleans())
def test_what_is_written_is_read_back_and_is_no_formula(track_id, model, start, tilt, floor):
    mount = Mount(tilt=tilt, reports_floor=floor)
    original = walk(
        Walker.from_seed(3), 0, 0.3, start=start, track_id=track_id, sensor_model=model, mount=mount
    ).skeletons
    data = csv_bytes(original)
    copy = read_recording(data).skeletons
    np.testing.assert_array_equal(copy.rows, original.rows)
    assert (copy.track_ids, copy.sensor_model) == ((track_id,), model)
    assert next(csv.DictReader(io.StringIO(data.decode())))["track_id"][0] not in "=+-@|%"
