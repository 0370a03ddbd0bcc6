"""Finds labelled recordings in a manifest or in a data set's own folders, and measures them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

from gaitid.evaluation.data import CannotEvaluate, Clip, DataSet, Progress, Unusable, silently
from gaitid_core.errors import NoWalking, SeveralWalkers
from gaitid_core.measuring import measure, measure_cycle
from gaitid_core.walks import Walk
from gaitid_sensors.files import (
    Format,
    ManifestEntry,
    Recording,
    UnreadableFile,
    read_manifest,
    read_recording,
)

_LAYOUTS = {
    "KS20": re.compile(
        r"(?:frontal|(?:left|right)_(?:diagonal|lateral))/gc\d+_(body\d+)\.mat", re.IGNORECASE
    ),
    "KGBD": re.compile(r"(person\d+)/[^./][^/]*\.txt", re.IGNORECASE),
}


def load(source: Path | str, split: str | None = None, progress: Progress = silently) -> DataSet:
    """`source` is a manifest, a folder with a manifest.csv, or KGBD's or KS20's folder."""
    source = Path(source)
    entries, notes = _entries(source)
    if split is not None:
        entries = _of_split(entries, split)
    elif len({entry.split for entry in entries}) > 1:
        notes.append(
            "Every split of the manifest is included. People whom the prior has seen flatter the figures."
        )
    data = load_entries(source.resolve().name + (f" ({split})" if split else ""), entries, progress)
    return replace(data, notes=[*notes, *data.notes])


def load_entries(name: str, entries: Sequence[ManifestEntry], progress: Progress = silently) -> DataSet:
    """A file that cannot be used is a failure to acquire, but a missing one is an error."""
    if missing := [entry.file for entry in entries if not entry.file.is_file()]:
        raise CannotEvaluate(f"{len(missing)} of the manifest's files do not exist, such as {missing[0]}")
    clips: dict[bytes, Clip] = {}
    unusable = []
    warnings: Counter[str] = Counter()
    for entry in progress(entries, "Reading recordings"):
        try:
            recording = read_recording(entry.file, entry.file.name)
            walk = _measure(recording)
        except (UnreadableFile, NoWalking, SeveralWalkers) as error:
            unusable.append(Unusable(str(entry.file), entry.person, str(error)))
            continue
        warnings.update(recording.warnings)
        clip = Clip(entry.person, entry.walk or str(entry.file), walk)
        # A copy under another name would otherwise be its original's nearest neighbour.
        content = blake2b(entry.person.encode() + recording.skeletons.rows["joints"].tobytes()).digest()
        if clips.setdefault(content, clip) is not clip:
            warnings["The file repeats another of the same person and was left out."] += 1
    notes = [f"{count} of the files: {warning}" for warning, count in warnings.most_common(5)]
    return DataSet(name, list(clips.values()), unusable, notes)


def _measure(recording: Recording) -> Walk:
    """KS20's files are already cut to one cycle, so they bypass the segmenter."""
    return (measure_cycle if recording.format == Format.KS20 else measure)(recording.skeletons)


def _entries(source: Path) -> tuple[list[ManifestEntry], list[str]]:
    if not source.is_dir():
        return read_manifest(source), []
    if (source / "manifest.csv").is_file():
        return read_manifest(source / "manifest.csv"), []
    files = sorted(file for pattern in ("*/*", "*/*/*", "*/*/*/*") for file in source.glob(pattern))
    for name, layout in _LAYOUTS.items():
        matches = ((file, layout.fullmatch(f"{file.parent.name}/{file.name}")) for file in files)
        if entries := [ManifestEntry(file, match[1].lower()) for file, match in matches if match]:
            seen = ["The shipped prior has seen 82 of KGBD's people, which flatters these figures."]
            return entries, seen if name == "KGBD" else []
    raise CannotEvaluate(
        f"{source} holds no manifest.csv, no KGBD files (Data/Person001/1.txt) "
        "and no KS20 files (frontal/gc1_body1.mat)"
    )


def _of_split(entries: list[ManifestEntry], split: str) -> list[ManifestEntry]:
    if chosen := [entry for entry in entries if entry.split == split.lower()]:
        return chosen
    splits = ", ".join(sorted({entry.split for entry in entries if entry.split})) or "none"
    raise CannotEvaluate(f"no file is in the split {split!r}; the data's splits are: {splits}")
