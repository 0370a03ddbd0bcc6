"""What operators type. It may name somebody, so it is stored encrypted and erasure edits it."""

from gaitid_service.context import SiteContext


def seal_text(site: SiteContext, text: str) -> bytes:
    return site.codec.seal(text.encode(), compress=False)


def seal_note(site: SiteContext, note: str) -> bytes | None:
    return seal_text(site, note) if note else None


def open_text(site: SiteContext, sealed: bytes | None) -> str:
    return site.codec.open(sealed).decode() if sealed else ""
