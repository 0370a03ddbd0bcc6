"""Identify people by body and gait from Kinect skeletons, with no server.

Names load on first use, so that importing the package, as every command does, costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gaitid.notebook import Identifier, cut_cycles, read
    from gaitid_core.contexts import Context
    from gaitid_core.cycles import FEATURE_NAMES, Cycles
    from gaitid_core.errors import GaitidError, NoWalking, SeveralWalkers
    from gaitid_core.joints import SensorModel
    from gaitid_core.results import Advice, Decision, Explanation, Method, Track
    from gaitid_core.skeletons import Skeletons

__all__ = [
    "FEATURE_NAMES",
    "Advice",
    "Context",
    "Cycles",
    "Decision",
    "Explanation",
    "GaitidError",
    "Identifier",
    "Method",
    "NoWalking",
    "SensorModel",
    "SeveralWalkers",
    "Skeletons",
    "Track",
    "cut_cycles",
    "read",
]
_HOMES = (
    *(f"gaitid_core.{name}" for name in ("errors", "joints", "contexts", "results", "cycles", "skeletons")),
    "gaitid.notebook",
)

if not TYPE_CHECKING:  # hidden, so that a type checker still catches a misspelt name

    def __getattr__(name):
        for home in map(import_module, _HOMES if name in __all__ else ()):
            if hasattr(home, name):
                return getattr(home, name)
        raise AttributeError(f"module 'gaitid' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
