"""The site's encryption key, which lives in a file outside the database."""

import os
import secrets
import tempfile
from pathlib import Path

from gaitid_core.errors import GaitidError
from gaitid_service.storage.codec import KEY_BYTES, Codec

KEY_CHECK = "key_check"  # the fact by which a database recognises its key


class KeyProblem(GaitidError):
    pass


def key_check(codec: Codec) -> str:
    return codec.fingerprint(KEY_CHECK.encode())


def load_codec(path: Path, expected_check: str | None) -> Codec:
    """A database that expects no key yet is the only one for which a key is made."""
    if not path.exists():
        if expected_check:
            raise KeyProblem(
                f"the database is encrypted and its key {path} is missing: "
                "put the key back, or point GAITID_KEY_FILE at it"
            )
        _create_key(path)
    try:
        key = bytes.fromhex(path.read_text())
    except ValueError:
        key = b""
    if len(key) != KEY_BYTES:
        raise KeyProblem(f"{path} is not a key: it should hold {2 * KEY_BYTES} hexadecimal digits")
    codec = Codec(key)
    if expected_check and expected_check != key_check(codec):
        raise KeyProblem(f"{path} is not the key that this database was encrypted with")
    return codec


def _create_key(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # The caller holds the database's write lock. Renaming a private draft leaves no half-written key.
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(secrets.token_hex(KEY_BYTES) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)
