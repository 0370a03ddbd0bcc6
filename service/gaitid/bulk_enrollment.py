"""Enrolls a manifest's recordings over REST. A second run adds only what the first did not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from gaitid.client import Client, RequestRefused
from gaitid_core.errors import GaitidError
from gaitid_sensors.files import ManifestEntry, UnreadableFile
from gaitid_sensors.files.reading import MAX_BYTES
from gaitid_sensors.files.sources import read_bytes


class Result(StrEnum):
    ENROLLED = "enrolled"
    UNCHANGED = "unchanged"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Outcome:
    entry: ManifestEntry
    result: Result
    notes: tuple[str, ...] = ()


class NoSuchPerson(GaitidError):
    """A manifest's label does not pick out one person."""


def enroll_entries(
    client: Client, entries: Iterable[ManifestEntry], lawful_basis: str | None
) -> Iterator[Outcome]:
    """A file that fails does not stop the rest. Without `lawful_basis`, nobody new is added."""
    people = _People(client, lawful_basis)
    for entry in entries:
        try:
            content = read_bytes(entry.file, MAX_BYTES)
            reply = client.upload(
                f"/people/{people.id_of(entry.person)}/enrollments", entry.file.name, content
            )
        except (UnreadableFile, NoSuchPerson, RequestRefused) as error:
            yield Outcome(entry, Result.FAILED, (str(error).removeprefix(f"{entry.file.name}: "),))
        else:
            if reply["repeated"]:
                yield Outcome(entry, Result.UNCHANGED)
            else:
                yield Outcome(entry, Result.ENROLLED, tuple(reply["warnings"]))


class _People:
    """Finds people by external id, or else by name, in any letter case."""

    def __init__(self, client: Client, lawful_basis: str | None) -> None:
        self._client, self._lawful_basis = client, lawful_basis
        self._by_external_id: dict[str, str] = {}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for person in client.items("/people"):
            self._by_name[person["name"].casefold()].append(person["id"])
            if person["external_id"]:
                self._by_external_id[person["external_id"].casefold()] = person["id"]

    def id_of(self, label: str) -> str:
        key = label.casefold()
        if key not in self._by_external_id:
            namesakes = self._by_name[key]
            if len(namesakes) > 1:
                raise NoSuchPerson(f"{len(namesakes)} people have this name: give the external id instead")
            self._by_external_id[key] = namesakes[0] if namesakes else self._add(label)
        return self._by_external_id[key]

    def _add(self, label: str) -> str:
        if self._lawful_basis is None:
            raise NoSuchPerson("nobody has this external id or name: to add them, give --lawful-basis")
        # The label is also the external id, so that a later run finds them after a change of name.
        person = self._client.post("/people", name=label, external_id=label, lawful_basis=self._lawful_basis)
        return str(person["id"])
