"""How a route says who may call it: by a parameter of one of these types. A route with none is closed."""

from typing import Annotated

from fastapi import Depends
from fastapi.dependencies.models import Dependant
from starlette.requests import HTTPConnection

from gaitid_service.access.principals import Principal, Role
from gaitid_service.problems import Forbidden, Unauthorized

CALLER = "gaitid.caller"  # where the gate leaves the caller in a request's scope


class Allow:
    def __init__(self, *roles: Role, public: bool = False) -> None:
        self.roles = roles
        self.public = public

    def check(self, caller: Principal | None) -> None:
        if self.public:
            return
        if caller is None:
            raise Unauthorized("log in, or send a valid token as `Authorization: Bearer TOKEN`")
        if caller.role not in self.roles:
            needed = " or ".join(self.roles) or "a role that nobody has"
            raise Forbidden(f"the role {caller.role} may not do this: it needs {needed}")

    async def __call__(self, connection: HTTPConnection) -> Principal | None:
        caller: Principal | None = connection.scope.get(CALLER)
        self.check(caller)
        return caller


def rule_of(dependant: Dependant | None) -> Allow:
    """The one rule that a route declares."""
    rules = (
        [each.call for each in dependant.dependencies if isinstance(each.call, Allow)] if dependant else []
    )
    return rules[0] if rules else Allow()


PUBLIC = Depends(Allow(public=True))
Admin = Annotated[Principal, Depends(Allow(Role.ADMIN))]
Operator = Annotated[Principal, Depends(Allow(Role.ADMIN, Role.OPERATOR))]
Auditor = Annotated[Principal, Depends(Allow(Role.ADMIN, Role.AUDITOR))]
Reader = Annotated[Principal, Depends(Allow(Role.ADMIN, Role.OPERATOR, Role.AUDITOR))]
SensorAgent = Annotated[Principal, Depends(Allow(Role.SENSOR))]
