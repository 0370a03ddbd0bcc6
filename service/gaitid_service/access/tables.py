from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from gaitid_service.storage.base import Base, CreatedAt, PrimaryId


class User(Base):
    __tablename__ = "users"

    id: Mapped[PrimaryId]
    name: Mapped[str]
    folded_name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[str]
    password_hash: Mapped[str]
    disabled: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[CreatedAt]
    last_login_at: Mapped[float | None]


class Login(Base):
    """A browser's session."""

    __tablename__ = "logins"

    secret_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[str] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    expires_at: Mapped[float]


class LoginAttempt(Base):
    """A login that has not succeeded. These are rows so that all replicas count the same ones."""

    __tablename__ = "login_attempts"

    id: Mapped[PrimaryId]
    time: Mapped[CreatedAt] = mapped_column(index=True)
    name_hash: Mapped[str]
    address_hash: Mapped[str]


class Token(Base):
    __tablename__ = "tokens"

    id: Mapped[PrimaryId]
    name: Mapped[str]
    role: Mapped[str]
    secret_hash: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[CreatedAt]
    revoked_at: Mapped[float | None]
