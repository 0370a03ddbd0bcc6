from fastapi import APIRouter, Request, Response

from gaitid_service.access import logins, users
from gaitid_service.access.credentials import csrf_token
from gaitid_service.access.gate import COOKIE, identify_caller
from gaitid_service.access.principals import Principal
from gaitid_service.access.rules import PUBLIC, Reader
from gaitid_service.access.schemas import CurrentUser, LoginRequest, LoginState, PasswordChange
from gaitid_service.access.settings import AccessSettings
from gaitid_service.context import SiteContext
from gaitid_service.dependencies import Site
from gaitid_service.problems import Invalid

router = APIRouter(prefix="/auth", tags=["logging in"])


@router.get("/session", dependencies=[PUBLIC])
def get_login(site: Site, request: Request) -> LoginState:
    """Who is logged in, if anyone."""
    return _state(site, identify_caller(site, request))


@router.post("/login", dependencies=[PUBLIC])
def log_in(site: Site, body: LoginRequest, request: Request, response: Response) -> LoginState:
    """Sets the session cookie. Repeated failures are answered with 429 for up to five minutes."""
    caller, secret = logins.log_in(site, body.name, body.password, _address(request))
    response.set_cookie(
        COOKIE,
        secret,
        max_age=round(site.settings.group(AccessSettings).login_hours * 3600),
        httponly=True,
        samesite="strict",
        secure=request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:"),
    )
    return _state(site, caller)


@router.post("/logout", status_code=204)
def log_out(site: Site, who: Reader, response: Response) -> None:
    """Ends this login and closes its websockets."""
    _require_user(who)
    logins.log_out(site, who)
    response.delete_cookie(COOKIE)


@router.post("/password", status_code=204)
def change_own_password(site: Site, who: Reader, body: PasswordChange, request: Request) -> None:
    """Also ends the user's other logins."""
    _require_user(who)
    if not logins.check_password(site, who.name, body.current_password, _address(request)):
        raise Invalid("current_password: this is not your password")
    users.change_user(site, who, who.id, password=body.new_password)


def _require_user(caller: Principal) -> None:
    if caller.kind != "user":
        raise Invalid("this is for users who have logged in, and the request was made with a token")


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _state(site: SiteContext, caller: Principal | None) -> LoginState:
    return LoginState(
        user=CurrentUser.model_validate(caller) if caller else None,
        csrf_token=csrf_token(site, caller.credential) if caller else None,
        time_zone=str(site.settings.time_zone),
        demo=site.settings.demo,
        has_users=users.has_users(site),
    )
