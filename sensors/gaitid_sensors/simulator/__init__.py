"""Seeded, simulated walkers for demos, tests and load. No claim about accuracy may rest on them."""

from gaitid_sensors.simulator.camera import Mount
from gaitid_sensors.simulator.walker import Walker
from gaitid_sensors.simulator.walks import SimulatedWalk, walk

__all__ = ["Mount", "SimulatedWalk", "Walker", "walk"]
