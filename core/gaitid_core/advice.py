"""What to tell an operator about a walk that is being enrolled."""

from collections.abc import Mapping

from gaitid_core.contexts import Context
from gaitid_core.deciding import weigh
from gaitid_core.gallery import Gallery
from gaitid_core.model import UNLIKE
from gaitid_core.results import DEFAULT_STRANGER_RATE, Advice
from gaitid_core.walks import Walk, add_contexts

ENOUGH_SECONDS = 4.0  # in one context: about two passes of a fixed sensor
_END_SECONDS, _END_WINDOWS = 2.0, 30  # the least and the most of a walk's two ends that is compared
# Doors see people come and go; the sides then cover the diagonals between.
_WANTED = (Context.FRONTAL, Context.RECEDING, Context.LEFT_LATERAL, Context.RIGHT_LATERAL)


def next_context(contexts: Mapping[Context, float]) -> Context | None:
    """The direction most worth walking next, given the seconds enrolled in each."""
    short = [context for context in _WANTED if contexts.get(context, 0.0) < ENOUGH_SECONDS]
    return min(short, key=lambda context: contexts.get(context, 0.0) >= ENOUGH_SECONDS / 4, default=None)


def _changes_walker(gallery: Gallery, walk: Walk) -> bool:
    """Whether the walk's start is unlike its end, as when two people's passes share a track id."""
    if walk.seconds < 2 * _END_SECONDS:
        return False
    count = min(len(walk) // 2, _END_WINDOWS)
    return gallery.model.likeness_to_walks(walk[-count:], [walk[:count]], gallery.centring) < UNLIKE


def advise(
    gallery: Gallery, person_id: str, walk: Walk, stranger_rate: float = DEFAULT_STRANGER_RATE
) -> Advice:
    """`gallery` is the one from before this walk is added."""
    contexts, unlike = walk.contexts, False
    if member := gallery.member(person_id):
        contexts = add_contexts([contexts, member.contexts])
        unlike = (gallery.model.likeness(walk, member.templates, gallery.centring) or 0.0) < UNLIKE
    others = [candidate for candidate in gallery.rank(walk) if candidate.person_id != person_id]
    resembles = weigh(others[:1], len(gallery), walk.seconds, stranger_rate).person_id
    cycles = len(walk.cycles)
    warnings = (
        (
            not cycles,
            "The walk holds no whole gait cycle, so only the body was measured. Enroll a longer walk too.",
        ),
        (resembles, "The walk looks like somebody else who is already enrolled. Check who walked."),
        (_changes_walker(gallery, walk), "The walk starts and ends as if two people walked. Check who did."),
        (unlike, "The walk is unlike this person's other walks. Check who walked."),
    )
    told = tuple(text for applies, text in warnings if applies)
    return Advice(cycles, contexts, next_context(contexts), told, resembles, unlike)
