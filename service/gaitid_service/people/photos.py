"""Badge photos. They are for operators to look at, and play no part in matching."""

import io
from typing import BinaryIO

from PIL import Image, ImageOps
from sqlalchemy import delete

from gaitid_service.access.principals import Actor
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.people.records import report_change
from gaitid_service.people.tables import Person, Photo
from gaitid_service.problems import Invalid, TooLarge
from gaitid_service.storage.base import find

_FORMATS = ("JPEG", "PNG", "WEBP", "BMP")
_MAX_MEGAPIXELS = 64
_STORED_SIZE = (512, 512)


def set_photo(site: SiteContext, actor: Actor, person_id: str, file: BinaryIO | None) -> None:
    """Replace a person's photo, or with no file remove it."""
    sealed = site.codec.seal(_small_jpeg(file), compress=False) if file else None
    with site.db.write() as session:
        find(session, Person, person_id, "person")
        session.execute(delete(Photo).where(Photo.person_id == person_id))
        if sealed:
            session.add(Photo(person_id=person_id, jpeg=sealed))
        audit(site, session, actor, "person.change", person_id, fields=["photo"])
        report_change(site, session, "updated", person_id)


def photo_of(site: SiteContext, person_id: str) -> bytes:
    with site.db.read() as session:
        return site.codec.open(find(session, Photo, person_id, "photo of a person").jpeg)


def _small_jpeg(file: BinaryIO) -> bytes:
    """Only the pixels are kept, so that no location or other hidden content is stored or served."""
    too_large = TooLarge(f"the photo has more than {_MAX_MEGAPIXELS} megapixels")
    try:
        with Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > _MAX_MEGAPIXELS * 1e6:
                raise too_large
            image.thumbnail(_STORED_SIZE)
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise Invalid(f"the file is not a whole image in one of the formats {', '.join(_FORMATS)}") from None
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    flat.save(jpeg := io.BytesIO(), "JPEG", quality=88)
    return jpeg.getvalue()
