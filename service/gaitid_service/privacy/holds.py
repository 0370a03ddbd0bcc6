"""Legal holds."""

import time
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.access.principals import Principal
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.privacy import ledger
from gaitid_service.privacy.erasure import finish_unfinished
from gaitid_service.privacy.notes import open_text, seal_text
from gaitid_service.privacy.schemas import HoldReply, HoldRequest
from gaitid_service.privacy.tables import Erasure, Hold
from gaitid_service.sensors.names import sensor_names
from gaitid_service.sensors.tables import Sensor
from gaitid_service.storage.base import find, new_id


def place_hold(site: SiteContext, who: Principal, request: HoldRequest) -> HoldReply:
    extent = request.model_dump(exclude={"reason"})
    hold = Hold(id=new_id(), reason=seal_text(site, request.reason), placed_by=who.name, **extent)
    with site.db.write() as session:
        find(session, Sensor, hold.sensor_id, "sensor")
        session.add(hold)
        audit(site, session, who, "hold.place", hold.id, **extent)
        ledger.record(site, session, "hold", hold.id, **extent)
        session.flush()
        session.refresh(hold)
        return describe_holds(site, session, [hold])[0]


def lift_hold(site: SiteContext, who: Principal, hold_id: str) -> None:
    """What it kept from an erasure is gone on return."""
    with site.db.write() as session:
        hold = find(session, Hold, hold_id, "hold")
        if hold.lifted_at is not None:
            return
        release(session, hold, who.name)
        ledger.record(site, session, "hold", hold.id, lifted=True)
        audit(site, session, who, "hold.lift", hold.id)
    finish_unfinished(site)


def release(session: Session, hold: Hold, by: str) -> None:
    """Erasures that were held back are taken up again."""
    hold.lifted_at, hold.lifted_by = time.time(), by
    for erasure in session.scalars(select(Erasure)).all():
        if erasure.kept:
            erasure.pending, erasure.scrubbed = True, False


def describe_holds(site: SiteContext, session: Session, holds: Sequence[Hold]) -> list[HoldReply]:
    sensors = sensor_names(session)
    return [
        HoldReply(**vars(hold) | {"reason": open_text(site, hold.reason)}, sensor=sensors[hold.sensor_id])
        for hold in holds
    ]
