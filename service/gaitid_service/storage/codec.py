"""The one way in which blobs are stored: a version byte, the day, a nonce, then AES-256-GCM over zstd."""

import hmac
import os
import threading
import time
from functools import lru_cache

import zstandard
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from gaitid_core.errors import GaitidError

KEY_BYTES = 32
_COMPRESSED, _UNCOMPRESSED = b"\x01", b"\x02"
_DAY_END, _NONCE_END = 3, 15


class DamagedBlob(GaitidError):
    pass


class _Zstd(threading.local):
    """Setting a context up costs as much as packing a second of frames, and threads cannot share one."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=1).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


class Codec:
    """Safe to share between threads."""

    def __init__(self, key: bytes) -> None:
        self._key, self._zstd = key, _Zstd()
        self._cipher = lru_cache(maxsize=4096)(self._cipher_for)
        self._fingerprint_key = hmac.digest(key, b"fingerprint", "sha256")

    def seal(self, data: bytes, *, compress: bool = True) -> bytes:
        day = (int(time.time() // 86400) % 65536).to_bytes(2)
        header = (_COMPRESSED if compress else _UNCOMPRESSED) + day + os.urandom(_NONCE_END - _DAY_END)
        content = self._zstd.compress(data) if compress else data
        return header + self._cipher(header[:_DAY_END]).encrypt(header[_DAY_END:], content, None)

    def open(self, blob: bytes) -> bytes:
        header = blob[:_NONCE_END]
        try:
            content = self._cipher(header[:_DAY_END]).decrypt(header[_DAY_END:], blob[_NONCE_END:], None)
        except (InvalidTag, ValueError):
            raise DamagedBlob("stored data is damaged or was encrypted with another key") from None
        return self._zstd.decompress(content) if header.startswith(_COMPRESSED) else content

    def fingerprint(self, data: bytes) -> str:
        """A keyed hash: equal for equal data, and of no use to someone without the key."""
        return hmac.digest(self._fingerprint_key, data, "sha256").hex()

    def _cipher_for(self, version_and_day: bytes) -> AESGCM:
        # Random nonces are safe for 2**32 blobs a key, which a campus reaches within a year. So each
        # day has a key of its own.
        return AESGCM(hmac.digest(self._key, version_and_day, "sha256"))
