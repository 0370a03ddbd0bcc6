"""Enrollment and identification in memory, through the same pipeline as the service's."""

import warnings
from os import PathLike
from pathlib import Path

from gaitid_core.advice import advise
from gaitid_core.cycles import Cycles
from gaitid_core.errors import NoWalking
from gaitid_core.explaining import explain
from gaitid_core.gallery import Gallery
from gaitid_core.measuring import measure
from gaitid_core.model import Model, fit_model
from gaitid_core.results import DEFAULT_STRANGER_RATE, Advice, Explanation, Method, Track
from gaitid_core.scene import identify
from gaitid_core.skeletons import Skeletons
from gaitid_core.walks import Enrollment, Walk
from gaitid_sensors.files import read_recording

Source = str | PathLike[str] | Skeletons


def read(path: str | PathLike[str]) -> Skeletons:
    """Read a recording in any supported format. Whatever had to be assumed is raised as a warning."""
    recording = read_recording(Path(path))
    for warning in recording.warnings:
        warnings.warn(f"{path}: {warning}", stacklevel=2)
    return recording.skeletons


def cut_cycles(source: Source, track_id: str | None = None) -> Cycles:
    """The walker's gait cycles, one ending at every step, each with its heading and the paper's features."""
    return _walk(source, track_id).cycles


class Identifier:
    """Who is enrolled, and a model that is refitted to them when next needed."""

    def __init__(self, stranger_rate: float = DEFAULT_STRANGER_RATE) -> None:
        if not 0 < stranger_rate < 1:
            raise ValueError(f"the stranger rate is a share between 0 and 1, not {stranger_rate}")
        self.stranger_rate = stranger_rate
        self._walks: dict[str, list[Enrollment]] = {}
        self._gallery = Gallery(Model.shipped())
        self._fitted = True

    @property
    def people(self) -> list[str]:
        return list(self._walks)

    def enroll(self, person: str, source: Source, track_id: str | None = None) -> Advice:
        """Add a walk. Raises `NoWalking`, or `SeveralWalkers` until `track_id` picks one of them."""
        walk, known = _walk(source, track_id), self._walks.get(person, [])
        advice = advise(self._gallery, person, walk, self.stranger_rate)
        # A notebook's cell is often run twice, and a repeat is no new evidence.
        if all(walk.to_bytes() != one.walk.to_bytes() for one in known):
            self._walks[person] = [*known, Enrollment(f"{person}/{len(known)}", person, walk)]
            self._changed(person)
        return advice

    def remove(self, person: str) -> None:
        del self._walks[person]
        self._changed(person)

    def identify(self, source: Source, method: Method | str = Method.BAYESIAN) -> list[Track]:
        """One `Track` for each pass in the recording, in order of their starts."""
        return identify(_skeletons(source), self._fitted_gallery(), Method(method), self.stranger_rate)

    def explain(self, person: str, source: Source, track_id: str | None = None) -> Explanation | None:
        """Where the walker agrees with the person and where not. None if they cannot be compared."""
        return explain(self._fitted_gallery(), person, _walk(source, track_id))

    def _changed(self, person: str) -> None:
        revision = self._gallery.revision + 1
        self._gallery = self._gallery.with_person(person, self._walks.get(person, []), revision=revision)
        self._fitted = False

    def _fitted_gallery(self) -> Gallery:
        if not self._fitted:
            enrolled, last = [one for walks in self._walks.values() for one in walks], self._gallery
            model = fit_model(enrolled, Model.shipped())
            self._gallery = Gallery(
                model, enrolled, revision=last.revision, model_version=last.model_version + 1
            )
            self._fitted = True
        return self._gallery


def _skeletons(source: Source) -> Skeletons:
    return source if isinstance(source, Skeletons) else read(source)


def _walk(source: Source, track_id: str | None) -> Walk:
    skeletons = _skeletons(source)
    if track_id is None:
        return measure(skeletons)
    tracks = skeletons.by_track()
    if track_id not in tracks:
        raise NoWalking(f"the recording has no track {track_id!r}; it has {', '.join(map(repr, tracks))}")
    return measure(tracks[track_id])
