"""Logging in and out, with a pause for those who keep guessing."""

import math
import time
from functools import partial

from sqlalchemy import delete, select

from gaitid_service.access.credentials import REVOKED, hash_secret, new_secret
from gaitid_service.access.passwords import is_correct
from gaitid_service.access.principals import ANONYMOUS, Principal, Role
from gaitid_service.access.settings import AccessSettings
from gaitid_service.access.tables import Login, LoginAttempt, User
from gaitid_service.access.users import user_named
from gaitid_service.audit.chain import audit, audit_read
from gaitid_service.context import SiteContext
from gaitid_service.problems import TooMany, Unauthorized
from gaitid_service.storage.database import after_commit

_WINDOW_SECONDS = 300
_WIDER_LIMIT = 6  # times the setting, for one name from anywhere, and for any names from one address
_WRONG = "the name or the password is wrong"


def log_in(site: SiteContext, name: str, password: str, address: str) -> tuple[Principal, str]:
    """The user, and the secret for their cookie."""
    checked = check_password(site, name, password, address)
    if checked is None:
        raise Unauthorized(_WRONG)
    secret, now = new_secret(), time.time()
    lasts = site.settings.group(AccessSettings).login_hours * 3600
    with site.db.write() as session:
        user = session.get(User, checked.id)
        if user is None or user.disabled or user.password_hash != checked.password_hash:
            raise Unauthorized(_WRONG)
        caller = Principal("user", user.id, user.name, Role(user.role), hash_secret(secret))
        user.last_login_at = now
        session.execute(delete(Login).where(Login.expires_at < now))
        session.add(Login(secret_hash=caller.credential, user_id=user.id, expires_at=now + lasts))
        audit(site, session, caller, "login", user.id)
    return caller, secret


def log_out(site: SiteContext, caller: Principal) -> None:
    with site.db.write() as session:
        session.execute(delete(Login).where(Login.secret_hash == caller.credential))
        audit(site, session, caller, "logout", caller.id)
        after_commit(session, partial(site.bus.publish, REVOKED))


def check_password(site: SiteContext, name: str, password: str, address: str) -> User | None:
    """The user whose password this is. The attempt counts as failed until then, so guesses cannot overlap."""
    attempt = LoginAttempt(
        name_hash=site.codec.fingerprint(name.casefold().encode()),
        address_hash=site.codec.fingerprint(address.encode()),
    )
    with site.db.write() as session:
        session.execute(delete(LoginAttempt).where(LoginAttempt.time < time.time() - _WINDOW_SECONDS))
        same_name = LoginAttempt.name_hash == attempt.name_hash
        same_address = LoginAttempt.address_hash == attempt.address_hash
        allowed = site.settings.group(AccessSettings).login_attempts
        for alike, limit in (
            (same_name & same_address, allowed),
            (same_name, allowed * _WIDER_LIMIT),
            (same_address, allowed * _WIDER_LIMIT),
        ):
            latest = select(LoginAttempt.time).where(alike).order_by(LoginAttempt.time.desc())
            if oldest := session.scalar(latest.offset(limit - 1).limit(1)):
                wait = math.ceil(oldest + _WINDOW_SECONDS - time.time())
                raise TooMany(f"too many failed logins: try again in {wait} seconds", retry_after=wait)
        session.add(attempt)
        user = user_named(session, name)
    if is_correct(password, user.password_hash if user and not user.disabled else None):
        with site.db.write() as session:
            session.execute(delete(LoginAttempt).where(same_name, same_address))
        return user
    audit_read(site, ANONYMOUS, "login.fail", user.id if user else None)
    return None
