"""What all tables build on. Times are Unix seconds, and integers have 64 bits."""

import time
import uuid
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Any, ClassVar, TypeVar

from sqlalchemy import JSON, BigInteger, Double, LargeBinary, MetaData, String
from sqlalchemy.orm import DeclarativeBase, Session, mapped_column

from gaitid_service.domains import modules_named
from gaitid_service.problems import NotFound


def new_id() -> str:
    return uuid.uuid4().hex


PrimaryId = Annotated[str, mapped_column(primary_key=True, default=new_id)]
CreatedAt = Annotated[float, mapped_column(default=time.time)]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        int: BigInteger,
        float: Double,
        str: String,
        bytes: LargeBinary,
        list[str]: JSON,
        dict[str, Any]: JSON,
    }


Row = TypeVar("Row", bound=Base)


def find(session: Session, table: type[Row], row_id: str, what: str) -> Row:
    """The row with this id, or a refusal that calls it `what`."""
    row = session.get(table, row_id)
    if row is None:
        raise NotFound(f"there is no {what} with the id {row_id}")
    return row


def in_batches(ids: Iterable[str], size: int = 2000) -> Iterator[list[str]]:
    """Databases limit how many values one `IN` may list."""
    remaining = iter(ids)
    while batch := list(islice(remaining, size)):
        yield batch


def all_tables() -> MetaData:
    modules_named("tables")
    return Base.metadata
