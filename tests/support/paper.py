"""Made-up cycles whose informative features are known."""

import numpy as np

from gaitid_core.cycles import CYCLE, FEATURE_NAMES, Cycles
from gaitid_core.joints import SensorModel
from gaitid_core.paper import PaperSample

WIDTH = len(FEATURE_NAMES)


def cycles(features, heading):
    features = np.atleast_2d(features)
    rows = np.zeros(len(features), CYCLE)
    rows["features"], rows["heading"] = features, heading
    return Cycles(rows)


def population(informative, people=40, walks=3, per_walk=1, seed=0, sensor_model=SensorModel.KINECT_V2):
    """`informative` maps each heading to the features that tell people apart there. The rest are noise."""
    random = np.random.default_rng(seed)
    samples = []
    for person in range(people):
        body = random.uniform(size=WIDTH)
        for heading, useful in informative.items():
            for walk in range(walks):
                features = random.uniform(size=(per_walk, WIDTH))
                features[:, useful] = body[useful] + random.normal(0, 0.01, (per_walk, len(useful)))
                samples.append(
                    PaperSample(f"p{person}", f"{heading}-{walk}", sensor_model, cycles(features, heading))
                )
    return samples
