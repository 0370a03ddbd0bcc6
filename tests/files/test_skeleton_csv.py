"""A CSV as people save it gives the clean file's result, or a message that names the cause."""

import gzip
import re
from datetime import UTC, datetime

import numpy as np
import pytest

from gaitid_core.joints import OPTIONAL_JOINTS, SensorModel
from gaitid_core.skeletons import Skeletons
from gaitid_sensors.files import UnreadableFile, read_recording
from gaitid_sensors.simulator import Mount, Walker, walk
from tests.support.recordings import csv_bytes


def sample(track_id="72057594037932358", **options):
    skeletons = walk(
        Walker.from_seed(1), 0, 1, fps=25, start=2, track_id=track_id, mount=Mount(tilt=9), **options
    ).skeletons
    skeletons.rows["time"] = skeletons.times.round(3)
    skeletons.rows["joints"][4, 7] = skeletons.rows["states"][4, 7] = 0
    return skeletons


CLEAN = sample()
TEXT = csv_bytes(CLEAN).decode()
HEADER, BODY = TEXT.split("\n", 1)
COORDINATES = r"(?!floor).*_[xyz]"


def read(text):
    return read_recording(text.encode() if isinstance(text, str) else text)


def table(text):
    return [line.split(",") for line in text.splitlines()]


def joined(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def changed(pattern, change, text=TEXT, separator=","):
    names, *rows = table(text)
    chosen = [bool(re.fullmatch(pattern, name)) for name in names]
    rows = [
        [change(cell) if cell and wanted else cell for cell, wanted in zip(row, chosen, strict=True)]
        for row in rows
    ]
    return joined([names, *rows], separator)


def without(pattern, text=TEXT):
    rows = table(text)
    return joined(
        [cell for cell, name in zip(row, rows[0], strict=True) if not re.fullmatch(pattern, name)]
        for row in rows
    )


def with_cell(line, name, value, separator=","):
    rows = table(TEXT)
    rows[line - 1][rows[0].index(name)] = value
    return joined(rows, separator)


def times(factor, style=str):
    return lambda cell: style(round(float(cell) * factor))


SAME = {
    "semicolons": TEXT.replace(",", ";"),
    "tabs": TEXT.replace(",", "\t"),
    "aligned with spaces": changed(".*", "{:>9}".format, TEXT.replace(",,,", ",nan,nan,nan", 1), " "),
    "decimal commas": TEXT.replace(",", ";").replace(".", ","),
    "quoted decimal commas": changed(".*", lambda cell: f'"{cell.replace(".", ",")}"'),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "gzip": gzip.compress(TEXT.encode()),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "upper case": re.sub(r"(?<=[a-z])(?=[A-Z])", "_", HEADER).upper() + "\n" + BODY,
    "dots in names": HEADER.replace("_x", ".X").replace("_y", ".Y").replace("_z", ".Z") + "\n" + BODY,
    "units in names": HEADER.replace("time", "Time (s)").replace("_x", " x [m]") + "\n" + BODY,
    "other names": TEXT.replace("time,track_id", "Timestamp,TrackingId"),
    "reversed columns": joined(row[::-1] for row in table(TEXT)),
    "unknown columns": joined(["note", "timestamp", *row] for row in table(TEXT)),
    "spaces after commas": TEXT.replace(",", ", "),
    "empty rows": "\n" + TEXT.replace("\n", "\n,,,\n\n"),
    "title": "sep=,\nWalk 3, time of day 9:30; by Zoë\n\n" + TEXT,
    "trailing separator": TEXT.replace("\n", ",\n"),
    "trailing separator below the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "repeated header": joined([*table(TEXT)[:9], HEADER.split(","), *table(TEXT)[9:]]),
    "missing values in words": TEXT.replace(",,,", ",NaN,NA,-Infinity", 1),
    "states in words": changed(".*_state", {"0": "NotTracked", "1": "Inferred", "2": "Tracked"}.get),
    "millimetres": changed(COORDINATES, times(1000)),
    "centimetres": changed(COORDINATES, lambda cell: f"{float(cell) * 100:.1f}"),
    "milliseconds": changed("time", times(1e3)),
    "microseconds": changed("time", times(1e6)),
    "ticks": changed("time", times(1e7)),
    "nanoseconds": changed("time", times(1e9)),
    "dates": changed("time", lambda cell: datetime.fromtimestamp(float(cell), UTC).isoformat()),
    "times of day": changed("time", lambda cell: f"00:00:{float(cell):06.3f}"),
    "empty body slots": TEXT + "3.0,0,kinect-v2" + ",0" * 105 + "\n",
}


@pytest.mark.parametrize("form", SAME)
def test_reads_the_same_as_a_clean_file(form):
    skeletons = read(SAME[form]).skeletons
    np.testing.assert_array_equal(skeletons.rows, CLEAN.rows)
    assert (skeletons.track_ids, skeletons.sensor_model) == (CLEAN.track_ids, CLEAN.sensor_model)


TWO_BODIES = csv_bytes(
    Skeletons.concatenate([CLEAN, sample("2", centre=(1, 4))])[np.arange(50).reshape(2, -1).T.ravel()]
).decode()
REFUSED = {
    "the file is empty": " \n",
    "no rows below the header": HEADER,
    "holds no body": changed(COORDINATES, lambda _: "0"),
    "header row is missing": without("sensor_model").split("\n", 1)[1],
    "wrong format": "name,age\nAda,36\n",
    "workbook": b"PK\x03\x04rest",
    "damaged or cut short": gzip.compress(TEXT.encode())[:-30],
    "line 27 is not UTF-8": (TEXT + "café").encode("cp1252"),
    "lacks the joints KneeLeft": without("KneeLeft_.*"),
    "lacks the columns Head_z": without("Head_z"),
    "both give Head_x": TEXT.replace("Neck_x", "HEAD.X"),
    "both SpineBase and HipCenter|both HipCenter and SpineBase": TEXT.replace("ThumbLeft", "HipCenter"),
    "line 5 has 'oops' for Head_y": with_cell(5, "Head_y", "oops"),
    "line 5 has 'true' for Head_y": with_cell(5, "Head_y", "true"),
    "line 6 has 7 for Head_state": with_cell(6, "Head_state", "7"),
    "line 7 has 109 cells": with_cell(7, "Head_y", "0,5"),
    "line 8 has '1,234' for Head_z: use one decimal mark": with_cell(8, "Head_z", "1,234", ";"),
    "line 2 has only 107 of 108 cells": HEADER + "\n" + BODY.replace("kinect-v2,", "", 1),
    "line 3 has a stray or unclosed quote": with_cell(3, "Head_x", '"0.1'),
    "line 4 has no track_id": with_cell(4, "track_id", ""),
    "line 4 has a time beyond": with_cell(4, "time", "1e300"),
    "line 4: sensor_model is 'azure'": with_cell(4, "sensor_model", "azure"),
    "lines 2 and 9 name different sensor models": with_cell(9, "sensor_model", "Kinect V1"),
    "rounded by a spreadsheet": changed("track_id", lambda _: "7.20576E+16"),
    "lines 2 and 3 show two bodies": without("track_id", TWO_BODIES),
    "advances by 1 from": changed("time", times(25)),
    "never advances": changed("time", lambda _: "1.7E+12"),
    "line 2 has '1/2/24 9:30' for time": changed("time", lambda _: "1/2/24 9:30"),
    "not a person in metres": changed(COORDINATES, lambda cell: f"{float(cell) / 0.0254:.2f}"),
    "no thousands separators": without(
        "time|floor_.",
        changed(COORDINATES, times(1000, "{:,}".format), separator=";").replace(",", ".").replace(";", ","),
    ),
    "stand along z": without(
        "floor_.", HEADER.replace("_y", "_#").replace("_z", "_y").replace("_#", "_z") + "\n" + BODY
    ),
    "stand along -y": without("floor_.", changed(".*_y", lambda cell: str(-float(cell)))),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refuses_with_the_cause(cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize("form", ["millimetres", "milliseconds", "ticks"])
def test_says_which_unit_it_found(form):
    assert read(TEXT).warnings == ()
    assert form in read(SAME[form]).warnings[0]


def test_without_times_each_frame_of_bodies_is_a_thirtieth_of_a_second():
    recording = read(without("time", TWO_BODIES))
    np.testing.assert_allclose(recording.skeletons.times, np.arange(50) // 2 / 30)
    assert "30 frames a second" in recording.warnings[0]


@pytest.mark.parametrize(
    ("text", "kept", "warning"),
    [(TEXT[:-200], slice(-1), "Line 26, the last"), (with_cell(2, "time", ""), slice(1, None), "line 2")],
    ids=["cut short", "no time"],
)
def test_a_row_that_is_left_out_is_reported(text, kept, warning):
    recording = read(text)
    np.testing.assert_array_equal(recording.skeletons.rows, CLEAN.rows[kept])
    assert warning in recording.warnings[0]


def test_repeated_and_disordered_rows_are_kept_as_they_came():
    order = np.repeat(np.arange(24).reshape(-1, 2)[:, ::-1].ravel(), 2)
    text = changed("time", times(1e3), csv_bytes(CLEAN[order]).decode())
    np.testing.assert_array_equal(read(text).skeletons.rows, CLEAN.rows[order])


@pytest.mark.parametrize("order", [np.arange(50)[::-1], np.random.default_rng(0).permutation(50)])
def test_rows_that_are_newest_first_or_in_no_order_are_sorted(order):
    names, *rows = table(TWO_BODIES)
    recording = read(joined([names, *(rows[row] for row in order)]))
    for track_id, body in read(TWO_BODIES).skeletons.by_track().items():
        np.testing.assert_array_equal(recording.skeletons.by_track()[track_id].rows, body.rows)
    assert "order of time" in recording.warnings[0]


def test_joined_files_are_not_sorted_into_each_other():
    np.testing.assert_array_equal(read(TEXT * 3).skeletons.rows, np.tile(CLEAN.rows, 3))


def test_optional_joints_and_columns_may_be_absent():
    optional = "|".join(f"{joint.name}_." for joint in OPTIONAL_JOINTS)
    skeletons = read(without(f"{optional}|.*_state|track_id|sensor_model|floor_.|clipped_edges")).skeletons
    expected = CLEAN.rows["joints"].copy()
    expected[:, list(OPTIONAL_JOINTS)] = 0
    np.testing.assert_array_equal(skeletons.rows["joints"], expected)
    np.testing.assert_array_equal(skeletons.rows["states"], 2 * expected.any(axis=2))
    assert skeletons.sensor_model is SensorModel.KINECT_V2


def test_joint_names_tell_the_model_where_no_column_does():
    text = csv_bytes(sample(sensor_model=SensorModel.KINECT_V1)).decode()
    assert read(without("sensor_model", text)).skeletons.sensor_model is SensorModel.KINECT_V1
    assert read(text.replace("kinect-v1", "V2")).skeletons.sensor_model is SensorModel.KINECT_V2
    with pytest.raises(UnreadableFile, match="Spine is a Kinect v1 joint and SpineBase a v2 one"):
        read(without("sensor_model", text.replace("HipCenter", "SpineBase")))
