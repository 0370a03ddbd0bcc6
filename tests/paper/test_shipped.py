"""The shipped selections, on real people whom they were not fitted on."""

from dataclasses import replace

import numpy as np

from gaitid.evaluation.sources import load_entries
from gaitid_core.contexts import Context
from gaitid_core.paper import PaperIndex, PaperModel
from gaitid_core.results import Method
from gaitid_sensors.files import read_manifest

SIDES = (Context.LEFT_LATERAL, Context.RIGHT_LATERAL)


def test_cross_context_finds_people_from_the_side_that_they_never_enrolled(real_data):
    entries = [
        entry
        for entry in read_manifest(real_data / "manifest.csv")
        if entry.person.startswith("kgbd") and entry.split == "test" and entry.walk in ("1", "2")
    ]
    data = load_entries("kgbd", entries)
    gallery, probes = [], []
    for sample in (clip.sample for clip in data.recordings):
        side = SIDES[(data.people.index(sample.person_id) + int(sample.walk_id)) % 2]
        seen = replace(sample, cycles=sample.cycles[sample.cycles.contexts == side])
        (gallery if sample.walk_id == "1" else probes).append(seen)
    index = PaperIndex(PaperModel.shipped(), gallery)

    def rank1(method):
        firsts = [
            index.person_ids[index.score(one.cycles, one.sensor_model, method).argmax()] for one in probes
        ]
        return np.mean([first == one.person_id for first, one in zip(firsts, probes, strict=True)])

    assert rank1(Method.CROSS_CONTEXT) > 0.3 > rank1(Method.NO_SELECTION)
