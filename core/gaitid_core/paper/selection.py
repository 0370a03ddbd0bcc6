"""Sequential forward selection (Whitney, 1971) for a nearest-neighbour classifier."""

import numpy as np
from numpy.typing import NDArray

from gaitid_core.paper.kernels import PADDED_WIDTH, nearest_with_each_feature
from gaitid_core.paper.table import CycleTable

MAX_FEATURES = 30
# How near a miss or how narrow a win still counts in part, as a share of the two distances' sum.
_SOFTNESS = 0.07
_NEGLIGIBLE = 0.001  # a gain too small to be worth more features


def teaching_probes(probes: CycleTable, gallery: CycleTable) -> CycleTable:
    """The probes that can be got right or wrong: `gallery` has another walk of theirs, and someone else."""
    comparable, same = probes.comparable(gallery), probes.people[:, None] == gallery.people
    return probes[(comparable & same).any(axis=1) & (comparable & ~same).any(axis=1)]


def select_features(
    probes: CycleTable, gallery: CycleTable, units: NDArray[np.float32], steps: int = MAX_FEATURES
) -> NDArray[np.bool_]:
    """Add the most helpful feature `steps` times, and keep the best subset met.

    `probes` come from `teaching_probes`.
    """
    comparable, same = probes.comparable(gallery), probes.people[:, None] == gallery.people
    genuine, impostor = comparable & same, comparable & ~same
    padding = ((0, 0), (0, PADDED_WIDTH - len(units)))
    asked, enrolled = (np.pad(table.features / units, padding) for table in (probes, gallery))
    distances = np.zeros(same.shape, np.float32)
    order: list[int] = []
    merits = []
    for _ in range(steps):
        right = nearest_with_each_feature(asked, enrolled, distances, genuine)
        wrong = nearest_with_each_feature(asked, enrolled, distances, impostor)
        merit = _soft_rank1(right, wrong)[: len(units)]
        merit[order] = -np.inf
        feature = int(merit.argmax())
        order.append(feature)
        merits.append(merit[feature])
        distances += np.abs(asked[:, feature, None] - enrolled[:, feature].copy())
    enough = int(np.argmax(np.array(merits) >= max(merits) - _NEGLIGIBLE))
    return np.isin(np.arange(len(units)), order[: enough + 1])


def _soft_rank1(right: NDArray[np.float32], wrong: NDArray[np.float32]) -> NDArray[np.float32]:
    """Rank-1 rate with its step smoothed, since a plain count of hits is full of ties and lucky wins."""
    margin = (wrong - right) / (wrong + right + np.float32(1e-9))
    return np.asarray(np.tanh(margin / np.float32(_SOFTNESS)).mean(axis=0))
