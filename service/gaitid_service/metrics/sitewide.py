"""What the database says of the whole site. Every replica reports the same, so take the maximum."""

import time
from collections.abc import Iterator, Sequence

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select

from gaitid_service.alerts.tables import Alert
from gaitid_service.context import SiteContext
from gaitid_service.outbox.tables import Delivery
from gaitid_service.sensors.tables import Sensor, Status

_QUEUES = select(Delivery.target, func.count(), func.min(Delivery.created_at)).group_by(Delivery.target)


class SiteCollector(Collector):
    def __init__(self, site: SiteContext) -> None:
        self._site = site

    def collect(self) -> Iterator[Metric]:
        with self._site.db.read() as session:
            sensors = session.scalars(select(Sensor).order_by(Sensor.name)).all()
            queues = session.execute(_QUEUES).all()
            unacknowledged = session.scalar(select(func.count()).where(Alert.acknowledged_at.is_(None)))
        yield from _sensor_health(sensors)
        yield GaugeMetricFamily("gaitid_open_alerts", "Alerts that nobody has acknowledged.", unacknowledged)
        waiting = GaugeMetricFamily("gaitid_outbox_messages", "Messages not yet accepted.", labels=["target"])
        age = GaugeMetricFamily("gaitid_outbox_age_seconds", "The oldest one's wait.", labels=["target"])
        for target, messages, oldest in queues:
            waiting.add_metric([target], messages)
            age.add_metric([target], time.time() - oldest)
        yield from (waiting, age)


def _sensor_health(sensors: Sequence[Sensor]) -> Iterator[Metric]:
    states = GaugeMetricFamily(
        "gaitid_sensor_status", "1 for a sensor's status.", labels=["sensor", "status"]
    )
    for sensor in sensors:
        for status in Status:
            states.add_metric([sensor.name, status.value], sensor.status == status)
    yield states
    for kind, name, column, meaning in (
        (GaugeMetricFamily, "frames_per_second", "fps", "The rate at which a sensor delivers."),
        (GaugeMetricFamily, "spooled_frames", "spooled", "Frames that wait in a sensor's spool."),
        (CounterMetricFamily, "frames", "frames", "Frames stored from a sensor."),
        (CounterMetricFamily, "lost_frames", "lost", "Frames that a sensor's agent missed or dropped."),
    ):
        family = kind(f"gaitid_sensor_{name}", meaning, labels=["sensor"])
        for sensor in sensors:
            family.add_metric([sensor.name], getattr(sensor, column))
        yield family
