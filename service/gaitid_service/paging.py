"""Keyset paging: a page costs the same however deep into the list it lies."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

import orjson
from fastapi import Depends, Query
from pydantic import BaseModel, Field
from sqlalchemy import Select, tuple_
from sqlalchemy.orm import InstrumentedAttribute, Session

from gaitid_service.problems import Invalid

MAX_PAGE_SIZE = 1000
Item = TypeVar("Item")


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="The `cursor` of the next page, or null on the last")


@dataclass(frozen=True)
class PageRequest:
    cursor: Annotated[str | None, Query(max_length=4000, description="`next` from the previous page")] = None
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE_SIZE)] = 100

    def position(self, *types: type) -> tuple[Any, ...] | None:
        """The sort key of the last item already given, whose parts must be of these types."""
        if not self.cursor:
            return None
        try:
            key = tuple(orjson.loads(urlsafe_b64decode(self.cursor)))
        except (ValueError, TypeError):
            key = ()
        if tuple(map(type, key)) != types or any(type(part) is int and part >= 1 << 63 for part in key):
            raise Invalid("cursor: this is not a `next` value that this list gave")
        return key


Paging = Annotated[PageRequest, Depends()]


def cursor_after(key: Sequence[Any]) -> str:
    return urlsafe_b64encode(orjson.dumps(key)).decode()


def paginate(
    session: Session,
    query: Select[Item],
    page: PageRequest,
    *order: InstrumentedAttribute[Any],
    descending: bool = True,
) -> tuple[list[Item], str | None]:
    """One page of a query for one entity, and the next cursor. The `order` columns are unique together."""
    if position := page.position(*(column.type.python_type for column in order)):
        query = query.where(tuple_(*order) < position if descending else tuple_(*order) > position)
    query = query.order_by(*(column.desc() if descending else column for column in order))
    rows = list(session.scalars(query.limit(page.limit + 1)))
    if len(rows) <= page.limit:
        return rows, None
    return rows[:-1], cursor_after([getattr(rows[-2], column.key) for column in order])
