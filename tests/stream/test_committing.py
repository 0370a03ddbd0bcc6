"""Frames wait until one is due, and scoring goes on during a commit. Neither may delay news or lose it."""

import threading
import time

import pytest

from gaitid_core.gallery import Gallery
from gaitid_core.model import Model
from gaitid_core.scene import Scene
from gaitid_sensors import wire
from gaitid_sensors.control import Ack
from gaitid_sensors.frames import frames_of
from gaitid_service.ingest import committer, worker
from tests.support.streaming import nobody, sensor_named, stream_without_socket, together, walking


@pytest.fixture
def replies():
    return []


@pytest.fixture
def stream(server, name, replies):
    return stream_without_socket(server, name, replies.append)


@pytest.mark.parametrize("delay", [0, 0.2, 1.1, 3.3, 5])
def test_the_frame_that_brings_news_calls_the_worker_and_most_others_do_not(stream, delay):
    gallery, scene, calls = Gallery(Model.shipped()), Scene(), 0
    frames = list(frames_of(together(walking(1, 0, "a"), walking(2, delay, "b"))))
    frames += [nobody(frames[-1].time + number / 30) for number in range(1, 60)]
    for sequence, frame in enumerate(frames):
        stream.attend_at = float("inf")
        stream.put(wire.encode(sequence, [frame]))
        if not stream.attend_at:
            stream.handle(gallery, 1 << 20)
            calls += 1
        told = [update.track for part in stream.writes().sessions for update in part.updates]
        expected = scene.update(frame.skeletons, gallery, frame.time)
        assert [(each.track_id, each.final) for each in told] == [(e.track_id, e.final) for e in expected]
    assert not len(scene)
    assert calls < len(frames) / 4


def test_frames_are_scored_during_a_commit_and_acknowledged_only_after_theirs(
    server, name, stream, replies, monkeypatch
):
    may_store, store = threading.Semaphore(0), committer.store

    def held_store(site, all_writes):
        assert all_writes[0].owner != stream.owner or may_store.acquire(timeout=30)
        return store(site, all_writes)

    def tick():
        stream.attend_at = stream.acknowledged_at = 0.0
        ingest.tick()
        return replies

    monkeypatch.setattr(committer, "store", held_store)
    monkeypatch.setattr(committer, "_PATIENCE_SECONDS", 0.2)
    ingest = worker.IngestWorker(server.site)
    ingest.add(stream)
    for sequence, frame in enumerate(list(frames_of(walking(1)))[:60]):
        stream.put(wire.encode(sequence, [frame]))
        if sequence in (19, 59):
            assert not tick()
    assert stream.next_sequence == 60
    stream.end()
    may_store.release(2)
    assert tick() == [Ack(next=60, ended=True)]
    assert sensor_named(server, name)["frames"] == 60
    ingest.drain()


def test_an_events_latency_counts_from_its_own_frame_even_if_the_worker_was_already_called(stream):
    gallery = Gallery(Model.shipped())
    for sequence, frame in enumerate(frames_of(walking(1))):
        stream.attend_at, before = 0.0, time.monotonic()
        stream.put(wire.encode(sequence, [frame]))
        stream.handle(gallery, 1 << 20)
        assert stream.writes().arrived_at >= before
