"""Follows the event websocket as any integration would, enrolls the newcomers and says what happens."""

import time
from typing import Any

from rich.console import Console
from rich.text import Text

from gaitid.client import Client, RequestRefused
from gaitid.demo.cast import Character
from gaitid.demo.script import Visit, visit_with


class Narrator:
    def __init__(self, client: Client, console: Console, person_ids: dict[Character, str]) -> None:
        self._client, self._console, self._person_ids = client, console, person_ids

    def tell(self, event: dict[str, Any]) -> None:
        try:
            if event["type"] == "alert" and event["change"] == "raised":
                self._say(
                    event, f"alert: {self._client.get('/alerts/' + event['alert_id'])['rule_name']}", "red"
                )
            elif event["type"] == "identity" and event["final"] and (visit := visit_with(event["track_id"])):
                (self._enroll if visit.enrolls else self._report)(event, visit)
        except RequestRefused as refusal:  # someone at the dashboard erased or changed a person
            self._say(event, str(refusal), "dim")

    def _enroll(self, event: dict[str, Any], visit: Visit) -> None:
        person_id = self._person_ids[visit.character]
        reply = self._client.post(f"/sightings/{event['sighting_id']}/enrollments", person_id=person_id)
        self._say(event, f"enrolled {visit.character.name} live, {reply['cycles']} gait cycles", "cyan")

    def _report(self, event: dict[str, Any], visit: Visit) -> None:
        if event["decision"] == "match":
            name = self._client.get(f"/people/{event['person_id']}")["name"]
            verdict, style = f"named {name}, {min(event['confidence'], 0.99):.0%}", "green"
        else:
            verdict, style = "unknown" if event["decision"] == "unknown" else "not sure", "yellow"
        self._say(event, verdict, style, f"simulated: {visit.character.name}")

    def _say(self, event: dict[str, Any], text: str, style: str, aside: str = "") -> None:
        place = f"{time.strftime('%X')}  {event['sensor']:9} "
        self._console.print(Text.assemble(place, (f"{text:30} ", style), (aside, "dim")))
