"""Errors whose message names a cause that the user can act on."""

from collections.abc import Sequence


class GaitidError(Exception):
    """Base of every error that gaitid raises on purpose."""


class InvalidSkeletons(GaitidError, ValueError):
    """The arrays cannot be Kinect skeletons."""


class InvalidFormat(GaitidError, ValueError):
    """Stored bytes are damaged, or come from another version of their format."""


class NoWalking(GaitidError):
    """The skeletons hold nothing that could be measured."""


class SeveralWalkers(GaitidError):
    """One walker was needed and there are more."""

    def __init__(self, message: str, track_ids: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.track_ids = tuple(track_ids)
