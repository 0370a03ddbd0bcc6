from typing import Annotated

from pydantic import Field

from gaitid_service.access.passwords import MAX_LENGTH, MIN_LENGTH
from gaitid_service.access.principals import Role
from gaitid_service.schemas import Line, Reply, RequestBody

Password = Annotated[str, Field(max_length=MAX_LENGTH)]
NewPassword = Annotated[Password, Field(min_length=MIN_LENGTH)]


class LoginRequest(RequestBody):
    name: Line
    password: Password


class PasswordChange(RequestBody):
    current_password: Password
    new_password: NewPassword


class CurrentUser(Reply):
    id: str
    name: str
    role: Role


class LoginState(Reply):
    user: CurrentUser | None
    csrf_token: str | None = Field(description="Send this as `X-CSRF-Token` with every change")
    time_zone: str
    demo: bool
    has_users: bool


class NewUser(RequestBody):
    name: Line
    role: Role
    password: NewPassword


class UserChange(RequestBody):
    role: Role | None = None
    disabled: bool | None = None
    password: NewPassword | None = None


class UserReply(CurrentUser):
    disabled: bool
    created_at: float
    last_login_at: float | None


class NewToken(RequestBody):
    name: Line = Field(description="For a sensor token, its sensor's name")
    role: Role


class TokenReply(Reply):
    id: str
    name: str
    role: Role
    created_at: float
    revoked_at: float | None


class IssuedToken(TokenReply):
    token: str = Field(description="Shown only this once")
