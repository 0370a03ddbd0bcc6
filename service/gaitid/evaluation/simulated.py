"""A simulated set with KS20's shape. It shows that the experiments run, and nothing about accuracy."""

import numpy as np

from gaitid.evaluation.data import Clip, DataSet, Progress, silently
from gaitid_core.measuring import measure, measure_cycle
from gaitid_sensors.simulator import Walker, walk

# The means and deviations of KS20's headings, from section 4.1 of the paper.
_HEADINGS = ((1.67, 3.64), (35.63, 4.90), (92.83, 3.29), (130.70, 5.34), (180.17, 3.99))
_CYCLES_PER_VIEW = 3
_CIRCLING_PEOPLE, _CIRCLE_RADIUS, _CIRCLE_SECONDS = 2, 1.2, 17
_NOISE = 3.0  # makes matching on all 74 features about as hard as it is on KS20
_FIRST_WALKER = 2018_000


def simulate(people: int = 20, seed: int = 0, progress: Progress = silently) -> DataSet:
    """Each person walks three single cycles in each of five views, and two of them also walk in circles."""
    random = np.random.default_rng(seed)
    straight, circles = [], []
    for number in progress(range(people), "Simulating walks"):
        walker, person = (
            Walker.from_seed(_FIRST_WALKER + seed * people + number),
            f"simulated-{number + 1:02}",
        )
        for take, (heading, deviation) in enumerate(_HEADINGS * _CYCLES_PER_VIEW):
            simulated = walk(walker, random.normal(heading, deviation), seconds=2.5, seed=take, noise=_NOISE)
            times, (start, _, end, *_) = simulated.skeletons.times, simulated.step_times
            cycle = simulated.skeletons[(times >= start) & (times <= end)]
            straight.append(Clip(person, str(take), measure_cycle(cycle)))
        if number < _CIRCLING_PEOPLE:
            circle = walk(
                walker, seconds=_CIRCLE_SECONDS, seed=len(straight), radius=_CIRCLE_RADIUS, noise=_NOISE
            )
            circles.append(Clip(person, "circle", measure(circle.skeletons)))
    notes = ["These walkers are simulated. The figures say nothing about accuracy on real people."]
    return DataSet("simulated walkers", straight, notes=notes, circles=circles)
