"""Tokens, for programs and sensors."""

import time
from functools import partial

from gaitid_service.access.credentials import REVOKED, hash_secret, new_secret
from gaitid_service.access.principals import Actor, Role
from gaitid_service.access.tables import Token
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.privacy import ledger
from gaitid_service.schemas import checked_line
from gaitid_service.storage.base import find, new_id
from gaitid_service.storage.database import after_commit


def create_token(site: SiteContext, actor: Actor, name: str, role: Role) -> tuple[Token, str]:
    """The new token and its secret, which cannot be had again."""
    secret = new_secret()
    token = Token(id=new_id(), name=checked_line(name, "name"), role=role, secret_hash=hash_secret(secret))
    with site.db.write() as session:
        session.add(token)
        audit(site, session, actor, "token.create", token.id, role=role)
    return token, secret


def revoke_token(site: SiteContext, actor: Actor, token_id: str) -> None:
    with site.db.write() as session:
        token = find(session, Token, token_id, "token")
        if token.revoked_at is None:
            ledger.record(site, session, "token", token.id)
            token.revoked_at = time.time()
            audit(site, session, actor, "token.revoke", token.id)
            after_commit(session, partial(site.bus.publish, REVOKED))
