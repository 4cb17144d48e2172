"""Who is calling, and whether they may."""

from django.conf import settings
from django.contrib.auth.models import AnonymousUser, User
from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from products import accounts
from products.views import throttle


class Caller(HttpBearer):
    """A token's owner, or nobody. A signed-in browser may read, but only a token may write."""

    def __init__(self, needs: str = "") -> None:
        super().__init__()
        self.needs = needs

    def __call__(self, request: HttpRequest) -> User | AnonymousUser:
        has_token = "Authorization" in request.headers
        user = (
            super().__call__(request)
            if has_token
            else request.user
            if request.method == "GET"
            else AnonymousUser()
        )
        if throttle.is_over(request, "api", settings.REQUESTS_A_MINUTE, user.pk if user else None):
            raise HttpError(429, f"More than {settings.REQUESTS_A_MINUTE} requests in a minute.")
        if not user or (not user.is_authenticated and (self.needs or settings.PRIVATE)):
            raise HttpError(401, "Send a valid token as “Authorization: Bearer TOKEN”.")
        if (self.needs == "staff" and not user.is_staff) or (
            self.needs == "reports" and not accounts.can_report(user)
        ):
            raise HttpError(403, "The token's owner does not have this right.")
        request.user = user
        return user

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return accounts.token_owner(token)


ANYONE, REPORTERS, STAFF = Caller(), Caller("reports"), Caller("staff")
