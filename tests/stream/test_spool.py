from types import SimpleNamespace

import pytest

from gaitid_core.joints import SensorModel
from gaitid_sensors import spool as spool_module
from gaitid_sensors.spool import Spool, SpoolUnusable

V2 = SensorModel.KINECT_V2
YEARS = 20 * 365 * 86400


def fill(spool, epoch, count):
    for sequence in range(count):
        spool.append(epoch, sequence + 1, 1, bytes([sequence]) * 100)


def test_what_is_not_acknowledged_survives_a_restart(tmp_path):
    spool = Spool(tmp_path)
    epoch = spool.begin(V2, clock=500)
    fill(spool, epoch, 5)
    spool.acknowledge(epoch, 3)
    spool.close()

    spool = Spool(tmp_path)
    found = spool.oldest()
    assert (found.id, found.next, found.ended, spool.frames) == (epoch.id, 5, True, 2)
    assert spool.messages(found, 0) == [(4, b"\3" * 100), (5, b"\4" * 100)]
    assert 500 <= spool.clock(found) < 600
    spool.close()


@pytest.mark.parametrize(
    ("jump_while_running", "date_passed_while_stopped", "age"),
    [(0, 300, 360), (YEARS, 300, 360), (-3600, 300, 360), (0, -YEARS, 60), (0, YEARS, 60)],
)
def test_frames_keep_their_age_when_the_date_jumps(
    tmp_path, monkeypatch, jump_while_running, date_passed_while_stopped, age
):
    def set_clocks(date, uptime):
        monkeypatch.setattr(
            spool_module, "time", SimpleNamespace(time=lambda: date, monotonic=lambda: uptime)
        )

    set_clocks(1e9, uptime=5000)
    spool = Spool(tmp_path)
    fill(spool, spool.begin(V2, clock=0), 1)
    set_clocks(date := 1e9 + 60 + jump_while_running, uptime=5060)
    fill(spool, spool.begin(V2, clock=0), 1)
    spool.close()
    set_clocks(date + date_passed_while_stopped, uptime=20)
    spool = Spool(tmp_path)
    assert spool.clock(spool.oldest()) == age
    spool.close()


def test_a_full_spool_drops_and_counts_its_oldest_frames():
    spool = Spool(None, max_bytes=450)
    first, second = spool.begin(V2, 0), spool.begin(V2, 0)
    fill(spool, first, 4)
    fill(spool, second, 3)
    assert (spool.dropped, spool.frames, spool.bytes) == (3, 4, 400)
    assert [sequence for sequence, _ in spool.messages(first, 0)] == [4]


def test_a_spool_has_one_user(tmp_path):
    spool = Spool(tmp_path)
    with pytest.raises(SpoolUnusable, match="another sensor process"):
        Spool(tmp_path)
    spool.close()


def test_a_damaged_spool_is_named_and_left_as_it_is(tmp_path):
    (tmp_path / "spool.db").write_bytes(b"not a database" * 100)
    with pytest.raises(SpoolUnusable, match="cannot be opened"):
        Spool(tmp_path)
    assert (tmp_path / "spool.db").read_bytes() == b"not a database" * 100
