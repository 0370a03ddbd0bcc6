"""Dashboard users."""

from functools import partial

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from gaitid_service.access.credentials import REVOKED
from gaitid_service.access.passwords import hash_password
from gaitid_service.access.principals import Actor, Principal, Role
from gaitid_service.access.tables import Login, User
from gaitid_service.audit.chain import audit
from gaitid_service.context import SiteContext
from gaitid_service.privacy import ledger
from gaitid_service.problems import Conflict, Invalid, NotFound
from gaitid_service.schemas import checked_line
from gaitid_service.storage.base import find, new_id
from gaitid_service.storage.database import after_commit


def user_named(session: Session, name: str) -> User | None:
    return session.scalar(select(User).where(User.folded_name == name.strip().casefold()))


def id_of(site: SiteContext, name: str) -> str:
    with site.db.read() as session:
        if user := user_named(session, name):
            return user.id
    raise NotFound(f"there is no user called {name}")


def has_users(site: SiteContext) -> bool:
    with site.db.read() as session:
        return session.scalar(select(User.id).limit(1)) is not None


def without_password(site: SiteContext) -> list[str]:
    """The names of users whose password a restore made void."""
    with site.db.read() as session:
        return sorted(session.scalars(select(User.name).where(User.password_hash == "", ~User.disabled)))


def create_user(site: SiteContext, actor: Actor, name: str, role: Role, password: str) -> User:
    name = checked_line(name, "name")
    _check_role(role)
    user = User(id=new_id(), name=name, folded_name=name.casefold(), role=role)
    user.password_hash = hash_password(password)
    with site.db.write() as session:
        if user_named(session, name):
            raise Conflict(f"there is already a user called {name}")
        session.add(user)
        audit(site, session, actor, "user.create", user.id, role=role)
    return user


def change_user(
    site: SiteContext,
    actor: Actor,
    user_id: str,
    *,
    role: Role | None = None,
    disabled: bool | None = None,
    password: str | None = None,
) -> User:
    """Disabling a user or changing their password ends their logins, but for the one that asked."""
    _check_role(role)
    password_hash = None if password is None else hash_password(password)
    with site.db.write() as session:
        user = find(session, User, user_id, "user")
        if disabled or role not in (None, Role.ADMIN):
            _keep_an_admin(session, user)
        if disabled or password_hash:
            asking = actor.credential if isinstance(actor, Principal) and not disabled else ""
            session.execute(delete(Login).where(Login.user_id == user.id, Login.secret_hash != asking))
        user.role = role or user.role
        user.disabled = user.disabled if disabled is None else disabled
        user.password_hash = password_hash or user.password_hash
        if role or disabled is not None:
            ledger.record(site, session, "user", user.id, role=user.role, disabled=user.disabled)
        if password_hash:
            ledger.record(site, session, "password", user.id)
        changes = {"role": user.role, "disabled": user.disabled, "new_password": bool(password_hash)}
        audit(site, session, actor, "user.change", user.id, **changes)
        after_commit(session, partial(site.bus.publish, REVOKED))
    return user


def delete_user(site: SiteContext, actor: Actor, user_id: str) -> None:
    with site.db.write() as session:
        user = find(session, User, user_id, "user")
        _keep_an_admin(session, user)
        ledger.record(site, session, "user", user.id, role=user.role, disabled=True)
        session.delete(user)
        audit(site, session, actor, "user.delete", user.id)
        after_commit(session, partial(site.bus.publish, REVOKED))


def _check_role(role: Role | None) -> None:
    if role == Role.SENSOR:
        raise Invalid("a user cannot have the role sensor: give a sensor a token")


def _keep_an_admin(session: Session, leaving: User) -> None:
    admins = session.scalars(select(User.id).where(User.role == Role.ADMIN, ~User.disabled)).all()
    if list(admins) == [leaving.id]:
        raise Conflict("this is the only admin who can log in: add another first")
