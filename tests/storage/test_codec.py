import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaitid_core.joints import SensorModel
from gaitid_core.skeletons import ROW, Skeletons
from gaitid_service.storage.codec import Codec, DamagedBlob
from gaitid_service.storage.skeletons import pack_skeletons, unpack_skeletons

CODEC = Codec(bytes(32))


@given(st.binary(), st.booleans())
def test_what_is_sealed_opens(data, compress):
    assert CODEC.open(CODEC.seal(data, compress=compress)) == data


@given(st.binary(max_size=40), st.data())
def test_any_changed_or_missing_byte_is_noticed(data, draw):
    blob = bytearray(CODEC.seal(data))
    place = draw.draw(st.integers(0, len(blob) - 1))
    with pytest.raises(DamagedBlob):
        CODEC.open(bytes(blob[:place]))
    blob[place] ^= draw.draw(st.integers(1, 255))
    with pytest.raises(DamagedBlob):
        CODEC.open(bytes(blob))


def test_a_blob_shows_nothing_without_its_key():
    blob = CODEC.seal(b"Ada Lovelace", compress=False)
    assert b"Ada" not in blob
    assert blob != CODEC.seal(b"Ada Lovelace", compress=False)
    with pytest.raises(DamagedBlob):
        Codec(b"x" * 32).open(blob)


@given(st.integers(0, 40), st.integers(0, 1000))
def test_packed_skeletons_come_back_exactly(count, seed):
    random = np.random.default_rng(seed)
    rows = np.frombuffer(bytearray(random.bytes(count * ROW.itemsize)), ROW)
    rows["time"], rows["track"] = random.random(count), random.integers(2, size=count)
    skeletons = Skeletons(rows, ("a\nb", "李"), SensorModel.KINECT_V1)
    unpacked = unpack_skeletons(pack_skeletons(skeletons))
    assert unpacked.rows.tobytes() == rows.tobytes()
    assert (unpacked.track_ids, unpacked.sensor_model) == (skeletons.track_ids, skeletons.sensor_model)
