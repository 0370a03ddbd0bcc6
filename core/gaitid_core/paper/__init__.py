"""The five methods of Nambiar, Bernardino and Nascimento (VISAPP 2018)."""

import numpy as np

from gaitid_core.cycles import CYCLE, Cycles
from gaitid_core.joints import SensorModel
from gaitid_core.paper.fitting import fit_as_published, fit_paper
from gaitid_core.paper.matching import PaperIndex
from gaitid_core.paper.model import SHIPPED_PATH, PaperModel
from gaitid_core.paper.selection import select_features
from gaitid_core.paper.table import PaperSample
from gaitid_core.results import Method

__all__ = [
    "SHIPPED_PATH",
    "PaperIndex",
    "PaperModel",
    "PaperSample",
    "fit_as_published",
    "fit_paper",
    "warm_up",
]


def warm_up() -> None:
    """Compile or load the kernels."""
    cycles, sensor_model = Cycles(np.zeros(1, CYCLE)), SensorModel.KINECT_V2
    samples = [PaperSample(person, walk, sensor_model, cycles) for person in "ab" for walk in "12"]
    index = PaperIndex(PaperModel.blank(), samples)
    index.score(cycles, sensor_model, Method.CROSS_CONTEXT)
    select_features(index.table, index.table, index.model.units, steps=1)
