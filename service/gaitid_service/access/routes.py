from fastapi import APIRouter
from sqlalchemy import select

from gaitid_service.access import login_routes, tokens, users
from gaitid_service.access.rules import Admin
from gaitid_service.access.schemas import IssuedToken, NewToken, NewUser, TokenReply, UserChange, UserReply
from gaitid_service.access.tables import Token, User
from gaitid_service.dependencies import Site
from gaitid_service.paging import Page, Paging, paginate

router = APIRouter()
router.include_router(login_routes.router)


@router.get("/users", tags=["users"])
def list_users(site: Site, _: Admin, page: Paging) -> Page[UserReply]:
    """Dashboard users, by name."""
    with site.db.read() as session:
        rows, cursor = paginate(session, select(User), page, User.folded_name, descending=False)
    return Page(items=[UserReply.model_validate(row) for row in rows], next=cursor)


@router.post("/users", status_code=201, tags=["users"])
def create_user(site: Site, who: Admin, body: NewUser) -> UserReply:
    """Names are unique, whatever their letter case."""
    return UserReply.model_validate(users.create_user(site, who, body.name, body.role, body.password))


@router.patch("/users/{user_id}", tags=["users"])
def change_user(site: Site, who: Admin, user_id: str, body: UserChange) -> UserReply:
    """Any change closes the user's websockets. The last admin cannot be disabled or given another role."""
    return UserReply.model_validate(users.change_user(site, who, user_id, **body.model_dump()))


@router.delete("/users/{user_id}", status_code=204, tags=["users"])
def delete_user(site: Site, who: Admin, user_id: str) -> None:
    """The audit log then shows only their id, so prefer disabling them."""
    users.delete_user(site, who, user_id)


@router.get("/tokens", tags=["tokens"])
def list_tokens(site: Site, _: Admin, page: Paging) -> Page[TokenReply]:
    """Tokens, newest first, without their secrets."""
    with site.db.read() as session:
        rows, cursor = paginate(session, select(Token), page, Token.created_at, Token.id)
    return Page(items=[TokenReply.model_validate(row) for row in rows], next=cursor)


@router.post("/tokens", status_code=201, tags=["tokens"])
def create_token(site: Site, who: Admin, body: NewToken) -> IssuedToken:
    """Only a hash is stored, so this reply is the one chance to copy the token."""
    token, secret = tokens.create_token(site, who, body.name, body.role)
    return IssuedToken(**dict(TokenReply.model_validate(token)), token=secret)


@router.delete("/tokens/{token_id}", status_code=204, tags=["tokens"])
def revoke_token(site: Site, who: Admin, token_id: str) -> None:
    """Refuses the token from now on, and closes its websockets on every replica."""
    tokens.revoke_token(site, who, token_id)
