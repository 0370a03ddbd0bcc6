"""Settings come from the environment, so a change to them is audited when the service starts."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import Enum

from pydantic_core import to_json

from gaitid_service.access.principals import SYSTEM
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.storage.tables import Fact

_FACT = "settings"
_OF_ONE_REPLICA = ("host", "port", "data_dir")


def _audit_changed_settings(site: SiteContext) -> None:
    values = {
        name: value for name, value in site.settings.all_values().items() if name not in _OF_ONE_REPLICA
    }
    hashes = {name: site.codec.fingerprint(to_json(value, fallback=str)) for name, value in values.items()}
    with site.db.write() as session:
        stored = session.get(Fact, _FACT)
        earlier = json.loads(stored.value) if stored else {}
        if changed := [name for name in hashes if hashes[name] != earlier.get(name)]:
            # Free text may be an address with a password in it, so only numbers and choices are shown.
            shown = {
                name: values[name] if isinstance(values[name], int | float | Enum) else None
                for name in changed
            }
            audit(site, session, SYSTEM, "settings.change", changed=shown)
            session.merge(Fact(name=_FACT, value=json.dumps(hashes)))


@asynccontextmanager
async def lifespan(site: SiteContext) -> AsyncIterator[None]:
    await asyncio.to_thread(_audit_changed_settings, site)
    yield
