"""What this replica has done and holds. Sum these over replicas."""

import shutil
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from gaitid_core.results import Decision
from gaitid_service.access.sockets import OpenSockets
from gaitid_service.context import SiteContext
from gaitid_service.gallery.holder import GalleryHolder
from gaitid_service.ingest.counters import LATENCY_BOUNDS, Counters
from gaitid_service.ingest.worker import IngestWorker


class ReplicaCollector(Collector):
    def __init__(self, site: SiteContext) -> None:
        self._site = site

    def collect(self) -> Iterator[Metric]:
        worker, gallery = self._site.part(IngestWorker), self._site.part(GalleryHolder).current
        free = shutil.disk_usage(self._site.settings.data_dir).free
        yield from _ingest_totals(worker.counters)
        for name, value, meaning in (
            ("ingest_queue_bytes", worker.queued_bytes, "Frames received and not yet handled."),
            ("streams", worker.streams, "Sensors that are sending to this replica."),
            ("open_passes", worker.open_passes, "Passes being followed."),
            ("websockets", len(self._site.part(OpenSockets)), "Open websockets of sensors and viewers."),
            ("gallery_people", len(gallery), "People whom this replica can name."),
            ("model_version", gallery.model_version, "The model in use; 0 is the shipped one."),
            ("disk_free_bytes", free, "Free space on the data folder's disk."),
        ):
            yield GaugeMetricFamily(f"gaitid_{name}", meaning, value)
        if self._site.settings.nats_url:
            yield from self._link()

    def _link(self) -> Iterator[Metric]:
        from gaitid_service.cluster.bus import NatsBus  # its client is an extra

        if isinstance(bus := self._site.bus, NatsBus):
            yield GaugeMetricFamily("gaitid_nats_connected", "1 while linked to NATS.", bus.connected)
            yield CounterMetricFamily(
                "gaitid_nats_dropped", "Messages that NATS could not take.", bus.dropped
            )


def _ingest_totals(counters: Counters) -> Iterator[Metric]:
    for name, value, meaning in (
        ("frames", counters.frames, "Frames stored."),
        ("lost_frames", counters.lost_frames, "Frames that an agent missed, or dropped from a full spool."),
        ("repeated_frames", counters.repeated_frames, "Frames that were sent again and ignored."),
        ("refused_streams", counters.refused_streams, "Streams that were closed with an error."),
        ("failed_commits", counters.failed_commits, "Failed attempts to store frames."),
        ("cycles", counters.cycles, "Gait cycles in finished passes."),
    ):
        yield CounterMetricFamily(f"gaitid_{name}", meaning, value)
    decisions = CounterMetricFamily("gaitid_decisions", "Finished passes.", labels=["decision"])
    for decision in Decision:
        decisions.add_metric([decision.value], counters.decisions[decision.value])
    yield decisions
    yield HistogramMetricFamily(
        "gaitid_event_latency_seconds",
        "From a frame's arrival to the commit of the event that it caused.",
        buckets=list(
            zip([*map(str, LATENCY_BOUNDS), "+Inf"], accumulate(counters.latency_buckets), strict=True)
        ),
        sum_value=counters.latency_seconds,
    )
