"""Stored rules."""

import orjson
from sqlalchemy import select
from sqlalchemy.orm import Session

from gaitid_service.access.principals import Actor
from gaitid_service.alerts.schemas import Rule, RuleRequest
from gaitid_service.alerts.tables import AlertRule
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.people.tables import Person
from gaitid_service.privacy.notes import open_text, seal_text
from gaitid_service.problems import Invalid, NotFound
from gaitid_service.sensors.tables import Sensor
from gaitid_service.storage import counters
from gaitid_service.storage.base import new_id

LIVE_RULES = select(AlertRule).where(~AlertRule.deleted)
_MAX_RULES = 500
_REVISIONS = "alert rules"


class EnabledRules:
    """Ingest asks in every transaction, so rules are read again only after a change."""

    def __init__(self, site: SiteContext) -> None:
        self._site = site
        self._known: tuple[int, list[Rule]] = (0, [])

    def get(self, session: Session) -> list[Rule]:
        """Most telling kind first."""
        revision, known = counters.current(session, _REVISIONS), self._known
        if revision != known[0]:
            rows = session.scalars(LIVE_RULES.order_by(AlertRule.created_at))
            rules = [rule for row in rows if (rule := rule_of(self._site, row)).enabled]
            known = self._known = revision, sorted(rules, key=lambda rule: rule.kind.rank)
        return known[1]


def rule_of(site: SiteContext, row: AlertRule) -> Rule:
    tags = orjson.loads(site.codec.open(row.tags))
    return Rule(
        id=row.id, name=open_text(site, row.name), tags=tags, person_ids=row.person_ids, **row.options
    )


def save_rule(site: SiteContext, actor: Actor, request: RuleRequest, rule_id: str | None = None) -> Rule:
    """Replace the rule with this id, or with none add one."""
    with site.db.write() as session:
        for table, field in ((Sensor, "sensor_ids"), (Person, "person_ids")):
            wanted = getattr(request, field)
            if missing := set(wanted).difference(
                session.scalars(select(table.id).where(table.id.in_(wanted)))
            ):
                raise Invalid(f"{field}: there is no {table.__name__.lower()} with the id {min(missing)}")
        if not rule_id and session.scalar(LIVE_RULES.offset(_MAX_RULES - 1).limit(1)):
            raise Invalid(f"there are already {_MAX_RULES} rules, which is the limit")
        row = _find_rule(session, rule_id) if rule_id else AlertRule(id=new_id())
        row.name, row.tags = seal_text(site, request.name), site.codec.seal(orjson.dumps(request.tags))
        row.person_ids = request.person_ids
        row.options = request.model_dump(mode="json", exclude={"name", "tags", "person_ids"})
        session.add(row)
        counters.advance(session, _REVISIONS)
        audit(site, session, actor, "rule.change" if rule_id else "rule.create", row.id, **row.options)
    return rule_of(site, row)


def delete_rule(site: SiteContext, actor: Actor, rule_id: str) -> None:
    with site.db.write() as session:
        _find_rule(session, rule_id).deleted = True
        counters.advance(session, _REVISIONS)
        audit(site, session, actor, "rule.delete", rule_id)


def replace_in_rules(session: Session, person_id: str, successor_id: str | None) -> None:
    """After a merge, or with no successor an erasure."""
    for row in session.scalars(select(AlertRule)).all():
        if person_id in row.person_ids:
            replaced = (successor_id if each == person_id else each for each in row.person_ids)
            row.person_ids = [each for each in dict.fromkeys(replaced) if each]
            counters.advance(session, _REVISIONS)


def _find_rule(session: Session, rule_id: str) -> AlertRule:
    if row := session.scalar(LIVE_RULES.where(AlertRule.id == rule_id)):
        return row
    raise NotFound(f"there is no rule with the id {rule_id}")
