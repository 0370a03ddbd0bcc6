import struct
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaitid_core.joints import SensorModel
from gaitid_sensors import wire
from gaitid_sensors.control import parse_request
from gaitid_sensors.frames import Frame, frames_of, split_at_clock_resets
from tests.support.streaming import rows_of, together, walking

SCENE = together(walking(1, 0, "72057594037932358", seconds=1), walking(2, 0.5, "Zoë", seconds=1))
FRAMES = list(frames_of(SCENE))
MESSAGE = wire.encode(7, FRAMES[14:17])
ROWS_AT = 40


def patched(at, data):
    return MESSAGE[:at] + data + MESSAGE[at + len(data) :]


@given(st.sets(st.integers(1, len(FRAMES) - 1)))
def test_frames_survive_any_batching(cuts):
    edges = [0, *sorted(cuts), len(FRAMES)]
    batches = [wire.decode(wire.encode(a, FRAMES[a:b])) for a, b in pairwise(edges)]
    assert [batch.sequence for batch in batches] == edges[:-1]
    assert rows_of(wire.skeletons_of(batches, SensorModel.KINECT_V2)) == rows_of(SCENE)


damaged = st.one_of(
    st.binary(max_size=600),
    st.integers(0, len(MESSAGE)).map(lambda size: MESSAGE[:size]),
    st.builds(patched, st.integers(0, 80) | st.integers(0, len(MESSAGE)), st.binary(min_size=1, max_size=8)),
    st.builds(patched, st.sampled_from([24, 32, ROWS_AT]), st.floats().map(struct.Struct("<d").pack)),
)


@settings(max_examples=400)
@given(damaged)
def test_a_message_is_sound_or_raises_our_error(message):
    try:
        batch = wire.decode(message)
    except wire.MalformedMessage:
        return
    skeletons = wire.skeletons_of([batch], SensorModel.KINECT_V2)
    assert (np.diff([batch.start, *skeletons.times, batch.end]) >= 0).all()
    assert (skeletons.rows["states"] <= 2).all()
    assert np.isfinite(skeletons.rows["floor"]).all()


@given(st.text() | st.sampled_from(['{"type": "begin"}', '{"type": "heartbeat", "spooled": -1}', "[" * 5000]))
def test_other_text_raises_our_error(text):
    with pytest.raises(wire.MalformedMessage):
        parse_request(text)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (b"", "bytes, not 0"),
        (MESSAGE + bytes(wire.MAX_MESSAGE_BYTES), "bytes, not"),
        (patched(0, b"\x09"), "wire format 9"),
        (patched(2, b"\0\0"), "frames, not 0"),
        (patched(24, struct.pack("<d", np.nan)), "run forward"),
        (MESSAGE[:300], "too short"),
        (MESSAGE + b"\nmore", "lines of track ids"),
        (MESSAGE + b"\xff", "UTF-8"),
        (MESSAGE + b"\0", "printable"),
        (patched(ROWS_AT, struct.pack("<d", 99)), "in order of time"),
        (patched(ROWS_AT + 16, struct.pack("<f", np.inf)), "floor"),
        (patched(ROWS_AT + 190, b"\x03"), "joint states"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_error_names_the_cause(message, cause):
    with pytest.raises(wire.MalformedMessage, match=cause):
        wire.decode(message)


def test_a_crowd_is_refused_before_it_is_sent():
    crowd = together(*(walking(1, 0, str(number), seconds=0.2)[:1] for number in range(17)))
    with pytest.raises(wire.MalformedMessage, match="at most 16 bodies"):
        wire.encode(0, [Frame(0.0, crowd)])


def test_repeated_and_disordered_rows_make_the_same_frames():
    clean = walking(1)
    dirty = clean[np.array([0, 2, 1, 2, *range(3, len(clean))])]
    (stretch,) = split_at_clock_resets(dirty)
    assert wire.encode(0, list(frames_of(stretch))) == wire.encode(0, list(frames_of(clean)))


def test_a_recording_is_split_where_its_clock_resets_but_not_between_tracks():
    first, second, third = walking(1, 100, "a"), walking(2, 100, "b"), walking(3, 0, "a")
    stretches = split_at_clock_resets(together(first, second, third))
    assert [rows_of(each) for each in stretches] == [rows_of(together(first, second)), rows_of(third)]


def test_a_gap_is_played_as_frames_with_nobody_in_them():
    frames = list(frames_of(together(walking(1, 0), walking(1, 8))))
    assert np.diff([frame.time for frame in frames]).max() <= 1
    assert sum(len(frame.skeletons) for frame in frames) == 2 * len(walking(1))
