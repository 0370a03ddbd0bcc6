"""Lists of people, and who among them needs attention."""

import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query

from gaitid_core.contexts import Context
from gaitid_service.context import SiteContext
from gaitid_service.gallery.schemas import by_label
from gaitid_service.paging import PageRequest, cursor_after
from gaitid_service.people.directory import Directory, Entry, folded
from gaitid_service.people.history import Trends, last_seen
from gaitid_service.people.schemas import ContextReply, Need, PeoplePage, PeopleSummary, PersonReply, Status
from gaitid_service.people.settings import PeopleSettings
from gaitid_service.problems import NotFound

_QUEUED = (Need.MISSING, Need.WEAK, Need.DECLINING)


@dataclass(frozen=True)
class PeopleFilter:
    q: Annotated[str, Query(max_length=200, description="Words to find in names, external ids and tags")] = ""
    tag: str | None = None
    external_id: str | None = None
    status: Status | None = None
    needs: Need | None = None
    ids: Annotated[str | None, Query(description="Separated by commas")] = None


class Listing:
    """People as they stand at one moment."""

    def __init__(self, site: SiteContext) -> None:
        self._site = site
        self._now = time.time()
        self._warn_until = self._now + site.settings.group(PeopleSettings).expiry_warning_days * 86400
        self._declining = site.part(Trends).declining

    def search(self, wanted: PeopleFilter, page: PageRequest) -> PeoplePage:
        return self._page(self._matching(wanted), page, lambda entry: entry.order, str, str)

    def queue(self, tag: str | None, page: PageRequest) -> PeoplePage:
        """Who should walk next."""
        urgency = {
            entry.id: _QUEUED.index(needs[0])
            for entry in self._matching(PeopleFilter(tag=tag))
            if (needs := self._needs(entry)) and needs[0] in _QUEUED
        }
        waiting = [entry for entry in self._site.part(Directory).by_name() if entry.id in urgency]
        waiting.sort(key=lambda entry: urgency[entry.id])
        return self._page(waiting, page, lambda entry: (urgency[entry.id], *entry.order), int, str, str)

    def summary(self) -> PeopleSummary:
        entries = self._site.part(Directory).by_name()
        needs = Counter(need for entry in entries for need in self._needs(entry))
        return PeopleSummary(
            total=len(entries),
            **{need.value: needs[need] for need in Need},
            tags=dict(sorted(Counter(tag for entry in entries for tag in entry.details.tags).items())),
            contexts=[ContextReply.model_validate(context) for context in Context],
        )

    def describe(self, entries: Sequence[Entry]) -> list[PersonReply]:
        seen = last_seen(self._site, [entry.id for entry in entries])
        return [self._reply(entry, seen.get(entry.id)) for entry in entries]

    def _matching(self, wanted: PeopleFilter) -> list[Entry]:
        entries = self._site.part(Directory).by_name()
        if wanted.ids is not None:
            ids = set(wanted.ids.split(","))
            entries = [entry for entry in entries if entry.id in ids]
        for word in set(folded(wanted.q).split()):
            entries = [entry for entry in entries if word in entry.text]
        if wanted.tag:
            entries = [entry for entry in entries if wanted.tag.lower() in entry.details.tags]
        if wanted.external_id:
            external_id = wanted.external_id.casefold()
            entries = [
                entry for entry in entries if (entry.details.external_id or "").casefold() == external_id
            ]
        if wanted.status:
            entries = [entry for entry in entries if self._status(entry) == wanted.status]
        if wanted.needs:
            entries = [entry for entry in entries if wanted.needs in self._needs(entry)]
        return entries

    def _page(
        self, entries: list[Entry], page: PageRequest, key: Callable[[Entry], tuple[Any, ...]], *types: type
    ) -> PeoplePage:
        position = page.position(*types)
        start = bisect_right(entries, position, key=key) if position else 0
        shown = entries[start : start + page.limit]
        cursor = cursor_after(key(shown[-1])) if start + page.limit < len(entries) else None
        return PeoplePage(items=self.describe(shown), next=cursor, total=len(entries))

    def _status(self, entry: Entry) -> Status:
        return Status.of(entry.left, entry.expires_at, self._now)

    def _needs(self, entry: Entry) -> list[Need]:
        if self._status(entry) != Status.ACTIVE:
            return []
        needs = []
        if not entry.contexts:
            needs.append(Need.MISSING)
        elif entry.next_context is not None:
            needs.append(Need.WEAK)
        if entry.contexts and entry.enrolled_at < self._declining.get(entry.id, 0):
            needs.append(Need.DECLINING)
        if entry.expires_at is not None and entry.expires_at <= self._warn_until:
            needs.append(Need.EXPIRING)
        return needs

    def _reply(self, entry: Entry, seen: float | None) -> PersonReply:
        wanted = entry.next_context
        return PersonReply(
            id=entry.id,
            name=entry.details.name,
            external_id=entry.details.external_id,
            tags=entry.details.tags,
            lawful_basis=entry.lawful_basis,
            expires_at=entry.expires_at,
            left=entry.left,
            simulated=entry.simulated,
            created_at=entry.created_at,
            status=self._status(entry),
            has_photo=entry.has_photo,
            last_seen=seen,
            enrollments=entry.enrollments,
            cycles=entry.cycles,
            contexts=by_label(entry.contexts),
            next_context=None if wanted is None else wanted.label,
            instruction=None if wanted is None else wanted.instruction,
            needs=self._needs(entry),
        )


def describe_person(site: SiteContext, person_id: str) -> PersonReply:
    entry = site.part(Directory).get(person_id)
    if entry is None:
        raise NotFound(f"there is no person with the id {person_id}")
    return Listing(site).describe([entry])[0]
