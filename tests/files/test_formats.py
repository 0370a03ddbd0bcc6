"""The data sets' own formats, the limits, and files that other people saved."""

import gzip
import io
import struct

import numpy as np
import pytest
from scipy.io import savemat

from gaitid_core.joints import Joint, SensorModel
from gaitid_core.skeletons import Skeletons
from gaitid_sensors.files import FileTooLarge, Format, UnreadableFile, read_recording
from gaitid_sensors.simulator import Mount, Walker, walk
from tests.support.recordings import csv_bytes, kgbd_bytes, ks20_bytes, ntu_bytes


def sample(seconds=0.3, **options):
    return walk(Walker.from_seed(2), 0, seconds, mount=Mount(reports_floor=False), **options).skeletons


V1, V2 = sample(sensor_model=SensorModel.KINECT_V1), sample()
V2.rows["joints"][1, Joint.HandLeft] = V2.rows["states"][1, Joint.HandLeft] = 0
KGBD, NTU = kgbd_bytes(V1), ntu_bytes(V2)


@pytest.mark.parametrize(
    ("data", "original", "kind"),
    [
        (KGBD, V1, Format.KGBD),
        (b"Person 3\n\n" + KGBD.replace(b".", b",").upper(), V1, Format.KGBD),
        (gzip.compress(NTU), V2, Format.NTU),
        (ks20_bytes(V2), V2, Format.KS20),
        (ks20_bytes(V2, value=str, compress=False), V2, Format.KS20),
    ],
    ids=["KGBD", "KGBD retyped", "NTU", "KS20", "KS20 as strings"],
)
def test_the_content_tells_the_format(data, original, kind):
    recording = read_recording(data, "misleading.csv")
    assert (recording.format, recording.skeletons.sensor_model) == (kind, original.sensor_model)
    np.testing.assert_array_equal(recording.skeletons.rows["joints"], original.rows["joints"])
    np.testing.assert_allclose(recording.skeletons.times, original.times)


def test_ntu_bodies_come_and_go():
    first, second = (
        sample(start=0.1, track_id="72057594037931101"),
        sample(start=0.2, track_id="72057594037931102"),
    )
    ghost = sample(start=0.2, track_id="3")
    ghost.rows["joints"] = 0
    second.rows["clipped_edges"] = 8
    data = ntu_bytes(Skeletons.concatenate([first, second, ghost])).replace(
        b"\n0.0 0.0 0.0", b"\nNaN NaN NaN", 30
    )
    tracks = read_recording(data).skeletons.by_track()
    assert list(tracks) == ["72057594037931101", "72057594037931102"]
    for track, original in zip(tracks.values(), (first, second), strict=True):
        np.testing.assert_allclose(track.times, original.times)
        for field in ("joints", "states", "clipped_edges"):
            np.testing.assert_array_equal(track.rows[field], original.rows[field])


def mat(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return file.getvalue()


def lines_without(data, number):
    lines = data.splitlines(keepends=True)
    return b"".join(lines[: number - 1] + lines[number:])


ONE_CELL = mat(gc=np.array([[1.0]], object))
REFUSED = {
    "line 21 repeats ShoulderCenter": lines_without(KGBD, 21),
    "line 1 is the first joint": lines_without(KGBD, 1),
    "line 3: 'Tail' is not a Kinect joint": KGBD.replace(b"Spine", b"Tail"),
    "NTU skeleton file is cut short": NTU[: NTU.rindex(b"\r\n25")],
    "line 29 should be a joint's 12 values": lines_without(NTU, 9),
    "line 4 gives 20 joints": NTU.replace(b"\n25\r", b"\n20\r"),
    "after the last of the file's 9 frames": NTU + NTU,
    "every frame is empty": b"2\n0\n0\n",
    "no variable `gc`": mat(other=1),
    "frame 1 of `gc`": ONE_CELL,
    "damaged": ks20_bytes(V2)[:-50],
    "size does not fit": ONE_CELL.replace(
        struct.pack("<4i", 5, 8, 1, 1), struct.pack("<4i", 5, 8, 2**30, 9), 1
    ),
    "type or size": ONE_CELL.replace(struct.pack("<2id", 9, 8, 1), struct.pack("<2id", 9999, 8, 1)),
    "option -v7": b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refuses_with_the_cause(cause):
    with pytest.raises(UnreadableFile, match=f"^walk: .*{cause}"):
        read_recording(REFUSED[cause], "walk")


def test_names_a_missing_file_and_kinect_studio(tmp_path):
    with pytest.raises(UnreadableFile, match=r"gone\.csv: the file cannot be opened"):
        read_recording(tmp_path / "gone.csv")
    with pytest.raises(UnreadableFile, match="Kinect Studio"):
        read_recording(b"\x00", "walk.XEF")


@pytest.mark.parametrize(
    "data",
    [b"1" * 20_001, gzip.compress(b"1" * 10**7), gzip.compress(b"1\n" * 9000), ks20_bytes(V2)],
    ids=["plain", "gzip", "lines", "MATLAB"],
)
def test_size_is_limited_after_unpacking_too(data):
    with pytest.raises(FileTooLarge, match="limit of"):
        read_recording(data, max_bytes=20_000)


def test_rows_are_limited(monkeypatch):
    monkeypatch.setattr("gaitid_sensors.files.recording.MAX_ROWS", 8)
    for data in (csv_bytes(V2), KGBD, NTU):
        with pytest.raises(FileTooLarge, match="limit of 8 skeletons"):
            read_recording(data)


def test_a_long_recording_survives_being_read_in_blocks():
    long = Skeletons.concatenate([sample(150, radius=1.5, track_id=track_id) for track_id in "ab"])
    np.testing.assert_array_equal(read_recording(csv_bytes(long)).skeletons.rows, long.rows)


def test_real_kgbd_text_equals_its_csv(real_formats, real_data):
    text = read_recording(real_formats / "kgbd-walk.txt").skeletons
    table = read_recording(real_data / "kgbd/p002-w01-s1.csv.gz").skeletons
    assert text.sensor_model is table.sensor_model is SensorModel.KINECT_V1
    np.testing.assert_allclose(text.rows["joints"], table.rows["joints"], atol=1)
    np.testing.assert_allclose(text.times, table.times, atol=0.001)


@pytest.mark.parametrize(
    ("name", "model", "first_head"),
    [
        ("v2-named-columns.csv", SensorModel.KINECT_V2, (325, 398, 2695)),
        ("v1-upper-case-columns.csv", SensorModel.KINECT_V1, (272, 578, 2656)),
    ],
)
def test_real_columns_are_read_by_name(real_formats, name, model, first_head):
    skeletons = read_recording(real_formats / name).skeletons
    metres = skeletons.metres()
    assert (len(skeletons), skeletons.sensor_model) == (200, model)
    assert tuple(skeletons.rows["joints"][0, Joint.Head]) == first_head
    top_down = [Joint.Head, Joint.Neck, Joint.SpineMid, Joint.HipLeft, Joint.KneeLeft, Joint.AnkleLeft]
    assert (np.diff(np.median(metres[:, top_down, 1], axis=0)) < 0).all()


def test_a_real_file_without_a_header_is_refused(real_formats):
    with pytest.raises(UnreadableFile, match="header row is missing"):
        read_recording(real_formats / "headerless-z-up.tsv")
