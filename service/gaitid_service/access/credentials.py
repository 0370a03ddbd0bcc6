"""Secrets that callers show, of which only hashes are stored."""

import hashlib
import secrets
import time
from collections.abc import Collection

from sqlalchemy import BindParameter, bindparam, literal, select

from gaitid_service.access.principals import Principal, Role
from gaitid_service.access.tables import Login, Token, User
from gaitid_service.context import SiteContext

REVOKED = "access.revoked"  # the bus subject that makes replicas recheck their open websockets
_SHOWN: BindParameter[list[str]] = bindparam("shown", expanding=True)
_HOLDERS = (
    select(literal(True), Token.id, Token.name, Token.role, Token.secret_hash)
    .where(Token.secret_hash.in_(_SHOWN), Token.revoked_at.is_(None))
    .union_all(
        select(literal(False), User.id, User.name, User.role, Login.secret_hash)
        .join(Login)
        .where(Login.secret_hash.in_(_SHOWN), Login.expires_at > bindparam("now"), ~User.disabled)
    )
)


def new_secret() -> str:
    return f"gaitid_{secrets.token_urlsafe(32)}"


def hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def holders(site: SiteContext, secret_hashes: Collection[str]) -> set[Principal]:
    """Those whose secrets are among these and still in force."""
    with site.db.engine.connect() as connection:
        rows = connection.execute(_HOLDERS, {"shown": list(secret_hashes), "now": time.time()})
        return {
            Principal("token" if is_token else "user", holder_id, name, Role(role), shown)
            for is_token, holder_id, name, role, shown in rows
        }


def csrf_token(site: SiteContext, secret_hash: str) -> str:
    return site.codec.fingerprint(f"csrf {secret_hash}".encode())
