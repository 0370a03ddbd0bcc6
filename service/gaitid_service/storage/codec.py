"""The one way in which blobs are stored: a version byte, a nonce, then AES-256-GCM over zstd."""

import hmac
import os

import zstandard
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from gaitid_core.errors import GaitidError

KEY_BYTES = 32
_COMPRESSED, _UNCOMPRESSED = b"\x01", b"\x02"
_SALT_END, _NONCE_END = 3, 15


class DamagedBlob(GaitidError):
    pass


class Codec:
    """Safe to share between threads."""

    def __init__(self, key: bytes) -> None:
        self._key = key
        self._fingerprint_key = hmac.digest(key, b"fingerprint", "sha256")

    def seal(self, data: bytes, *, compress: bool = True) -> bytes:
        header = (_COMPRESSED if compress else _UNCOMPRESSED) + os.urandom(_NONCE_END - 1)
        content = zstandard.compress(data, level=1) if compress else data
        return header + self._cipher(header).encrypt(header[_SALT_END:], content, None)

    def open(self, blob: bytes) -> bytes:
        header = blob[:_NONCE_END]
        try:
            content = self._cipher(header).decrypt(header[_SALT_END:], blob[_NONCE_END:], None)
        except (InvalidTag, ValueError):
            raise DamagedBlob("stored data is damaged or was encrypted with another key") from None
        return zstandard.decompress(content) if header.startswith(_COMPRESSED) else content

    def fingerprint(self, data: bytes) -> str:
        """A keyed hash: equal for equal data, and of no use to someone without the key."""
        return hmac.digest(self._fingerprint_key, data, "sha256").hex()

    def _cipher(self, header: bytes) -> AESGCM:
        # Random nonces are safe for 2**32 blobs a key, which a campus reaches within a year. The salt
        # spreads blobs over 2**16 keys.
        return AESGCM(hmac.digest(self._key, header[:_SALT_END], "sha256"))
