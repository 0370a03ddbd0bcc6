"""The service's domains. Each may have the modules `tables`, `settings`, `routes` and `lifespan`."""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

# Lifespans start in this order and end in reverse.
DOMAINS = (
    "storage",
    "access",
    "audit",
    "privacy",  # early, so that nothing is matched or sent before the ledger has been applied
    "events",
    "people",
    "gallery",
    "sensors",
    "sessions",
    "sightings",
    "alerts",
    "outbox",
    "live",
    "ingest",
    "replay",
    "metrics",
    "dashboard",
)
OUTSIDE_API = ("metrics", "dashboard")


def modules_named(name: str) -> dict[str, ModuleType]:
    """The module of that name from each domain that has one."""
    packages = {domain: f"gaitid_service.{domain}" for domain in DOMAINS}
    return {
        domain: import_module(f"{package}.{name}")
        for domain, package in packages.items()
        if find_spec(f"{package}.{name}")
    }
