from collections.abc import Iterator
from contextlib import contextmanager

from gaitid_core.errors import GaitidError, InvalidSkeletons


class UnreadableFile(GaitidError, ValueError):
    """The message names the cause and, where there is one, the line."""


class FileTooLarge(UnreadableFile):
    """The file is past a stated limit."""


@contextmanager
def naming(file_name: str) -> Iterator[None]:
    """Puts the file's name in front of any complaint about it."""
    try:
        yield
    except (UnreadableFile, InvalidSkeletons) as error:
        kind = FileTooLarge if isinstance(error, FileTooLarge) else UnreadableFile
        raise kind(f"{file_name}: {error}" if file_name else str(error)) from error


def quoted(text: str) -> str:
    """A piece of a file, short and printable enough for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")
