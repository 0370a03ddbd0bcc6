import threading
import unicodedata
from contextlib import suppress

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from gaitid_service.problems import Invalid

MIN_LENGTH, MAX_LENGTH = 12, 1024
_hasher = PasswordHasher()
_room = threading.Semaphore(2)  # each hash takes 64 MB


def hash_password(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise Invalid(f"a password needs between {MIN_LENGTH} and {MAX_LENGTH} characters")
    with _room:
        return _hasher.hash(_composed(password))


def is_correct(password: str, password_hash: str | None) -> bool:
    """Takes as long without a hash, so that timing does not tell which users exist."""
    with _room, suppress(VerificationError):
        if password_hash:
            return _hasher.verify(password_hash, _composed(password))
        _hasher.hash(password)
    return False


def _composed(password: str) -> str:
    """Keyboards differ in how they spell an accented letter."""
    return unicodedata.normalize("NFC", password)
