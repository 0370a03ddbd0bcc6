import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
import trustme

from gaitid_core.errors import NoWalking
from gaitid_sensors import agent as agent_module
from gaitid_sensors import spool as spool_module
from gaitid_sensors.agent import Agent
from gaitid_sensors.connecting import Refused, Unreachable, fault_of
from gaitid_sensors.files import UnreadableFile, read_recording
from gaitid_sensors.frames import frames_of
from gaitid_sensors.playback import replay
from gaitid_sensors.taping import record_frames
from tests.support.recordings import csv_bytes
from tests.support.server import free_port, running_server
from tests.support.streaming import (
    nobody,
    rows_of,
    sensor_named,
    sightings,
    stored_rows,
    together,
    walking,
)


def nowhere():
    return f"http://127.0.0.1:{free_port()}"


def test_the_agent_loads_none_of_the_servers_libraries():
    check = (
        "import sys, gaitid.cli, gaitid_sensors.playback, gaitid_sensors.kinect, gaitid_sensors.taping;"
        "print(sorted({'numba', 'fastapi', 'sqlalchemy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "[]"


def test_files_never_run_together_and_are_final_on_return(server, name, tmp_path):
    files = [tmp_path / f"{walker}.csv" for walker in (1, 2, 3)]
    for walker, file in enumerate(files, 1):
        file.write_bytes(csv_bytes(walking(walker, start=3 * walker)))  # one track id, and one running clock
    with Agent([nowhere(), server.url], server.token("sensor", name)) as agent:
        replay(agent, files, speed=0)
    assert [(each["person_id"], each["final"]) for each in sightings(server, name)] == [
        (server.people[walker], True) for walker in (1, 2, 3)
    ]


def test_a_file_that_spans_days_is_not_filed_in_the_future(server, name, tmp_path):
    (tmp_path / "week.csv").write_bytes(csv_bytes(together(walking(1, 0), walking(2, 7 * 86400))))
    with Agent([server.url], server.token("sensor", name)) as agent:
        replay(agent, [tmp_path / "week.csv"], speed=0)
    first, second = sightings(server, name)
    assert first["start"] < second["start"] < time.time()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"a,b\n1,2\n", "wrong format"),
        (csv_bytes(together(*(walking(1, 9, str(n), seconds=0.3) for n in range(17)))), "9 s.* 16 bodies"),
        (csv_bytes(walking(1, track_id="é" * 40, seconds=0.3)), "64 bytes"),
    ],
    ids=["empty", "no skeletons", "a crowd", "a long id"],
)
def test_a_bad_file_stops_a_replay_before_anything_is_sent(server, name, tmp_path, content, cause):
    (tmp_path / "good.csv").write_bytes(csv_bytes(walking(1)))
    (tmp_path / "bad.csv").write_bytes(content)
    with Agent([server.url], server.token("sensor", name)) as agent:
        with pytest.raises(UnreadableFile, match=rf"bad\.csv.*{cause}"):
            replay(agent, [tmp_path / "good.csv", tmp_path / "bad.csv"], speed=0)
        assert agent.spool.oldest() is None
    assert stored_rows(server, name) == []


def test_a_spool_is_delivered_after_a_restart_whatever_the_computers_date(
    server, name, tmp_path, monkeypatch
):
    wrong = SimpleNamespace(time=lambda: time.time() - 3e8, monotonic=time.monotonic)
    monkeypatch.setattr(spool_module, "time", wrong)
    monkeypatch.setattr(agent_module, "time", wrong)
    token, before = server.token("sensor", name), time.time()
    with Agent([nowhere()], token, spool_dir=tmp_path) as agent:
        agent.stream_live(frames_of(walking(1)))
    after = time.time()
    with Agent([server.url], token, spool_dir=tmp_path) as agent:
        assert agent.drain()
    (sighting,) = sightings(server, name)
    assert before - 1 < sighting["start"] < after + 5
    assert stored_rows(server, name) == rows_of(walking(1))


def test_frames_that_a_full_spool_dropped_are_counted_by_the_service(server, name, tmp_path):
    token, frames = server.token("sensor", name), list(frames_of(walking(1, seconds=20, radius=1.5)))
    with Agent([nowhere()], token, spool_dir=tmp_path, spool_bytes=60_000) as agent:
        agent.stream_live(frames)
        dropped = agent.spool.dropped
    with Agent([server.url], token, spool_dir=tmp_path) as agent:
        agent.drain()
    sensor = sensor_named(server, name)
    assert 0 < dropped == sensor["lost"] == len(frames) - sensor["frames"]
    assert stored_rows(server, name)[0][0] == frames[dropped].time


def test_a_devices_clock_may_reset_or_jump(server, name):
    walks = [walking(1, start=5000), walking(2, start=0), walking(3, start=90_000)]
    before = time.time()
    with Agent([server.url], server.token("sensor", name), simulated=True) as agent:
        agent.stream_live(frame for each in walks for frame in frames_of(each))
        agent.drain()
    seen = sightings(server, name)
    assert {each["person_id"] for each in seen} == set(server.people.values())
    assert all(before - 1 < each["start"] < time.time() + 1 for each in seen)
    assert sensor_named(server, name)["simulated"]


@pytest.mark.parametrize("role", ["admin", None])
def test_a_token_that_is_not_a_sensors_is_refused_at_once(server, role):
    token = server.token(role) if role else "wrong"
    with Agent([server.url], token) as agent, pytest.raises(Refused, match="GAITID_TOKEN"):
        agent.stream(frames_of(walking(1)))
        agent.drain()


@pytest.mark.parametrize(
    ("url", "token", "cause"),
    [
        ("localhost:8000", "t", "not an address"),
        ("http://", "t", "not an address"),
        ("http://a", "", "GAITID_TOKEN"),
    ],
)
def test_bad_arguments_are_named(url, token, cause):
    with pytest.raises(Refused, match=cause):
        Agent([url], token)


def test_patience_runs_out():
    with (
        Agent([nowhere()], "token", patience=0.2) as agent,
        pytest.raises(Unreachable, match="cannot connect"),
    ):
        agent.stream([nobody(0)])
        agent.drain()


def test_tls_needs_the_private_authority(tmp_path):
    authority, ca_file, chain = trustme.CA(), tmp_path / "ca.pem", tmp_path / "server.pem"
    authority.cert_pem.write_to_path(ca_file)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(chain)
    with running_server(tmp_path / "site", tls_certificate=chain) as server:
        token = server.token("sensor", "door")
        assert "--ca-file" in fault_of(server.url, token, None)
        with Agent([server.url], token, ca_file=ca_file, patience=5) as agent:
            agent.stream(frames_of(walking(1)))
            agent.drain()
        assert len(sightings(server, "door")) == 1


@pytest.mark.parametrize("file_name", ["hall.csv", "hall.csv.gz"])
def test_a_recording_reads_back_and_is_never_overwritten(tmp_path, file_name):
    scene, path = (
        together(walking(1, 1, "a", seconds=1), walking(2, 1.5, "b", seconds=1)),
        tmp_path / file_name,
    )
    assert record_frames([nobody(0), *frames_of(scene)], path)[1] == len(scene)
    with pytest.raises(FileExistsError):
        record_frames([], path)
    assert rows_of(read_recording(path).skeletons) == rows_of(scene)


def test_recording_nobody_leaves_no_file(tmp_path):
    with pytest.raises(NoWalking, match="nobody was seen"):
        record_frames([nobody(0)], tmp_path / "hall.csv")
    assert not list(tmp_path.iterdir())
