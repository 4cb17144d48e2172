"""Access checks, and the limits that hold before any view runs."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.models import AnonymousUser, User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation

from products import accounts
from products.errors import InputError
from products.imports import limits

View = Callable[..., HttpResponseBase]
API_PREFIX = "/api/v1/"
_LARGEST_FORM = 5 * 1024**2
public = login_not_required


def _only(may: Callable[[User | AnonymousUser], bool]) -> Callable[[View], View]:
    """These pages are in English."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            if not may(request.user):
                raise PermissionDenied
            with translation.override("en"):
                return view(request, *args, **kwargs)

        return checked

    return decorate


staff_only = _only(lambda user: user.is_staff)
reporters_only = _only(accounts.can_report)


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def client_address(request: HttpRequest) -> str:
    """Behind a proxy, the address that the proxy itself added."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    return forwarded.rpartition(",")[2].strip() or str(request.META.get("REMOTE_ADDR", ""))


def refuse_oversized_requests(get_response: View) -> View:
    """Before the body is read, and so before it can fill the disk."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        length = str(request.META.get("CONTENT_LENGTH"))
        if length.isdecimal() and int(length) > _LARGEST_FORM:
            bearer = accounts.token_owner(
                request.headers.get("Authorization", "").partition(" ")[2]
            )
            is_staff = request.user.is_staff or (bearer and bearer.is_staff)
            may_upload = is_staff and request.path in {reverse("imports"), f"{API_PREFIX}imports"}
            if not may_upload or int(length) > limits.FILE_BYTES:
                message = f"Too large: staff may upload {limits.FILE_BYTES // limits.GB} GB, and any other request may hold 5 MB."
                return HttpResponse(message, "text/plain", status=413)
        return get_response(request)

    return middleware


class PrivateSiteMiddleware(LoginRequiredMiddleware):
    """Also shows bad input as a page that names the cause. The API does both for itself."""

    def process_view(
        self, request: HttpRequest, view_func: Any, view_args: Any, view_kwargs: Any
    ) -> Any:
        if settings.PRIVATE and not request.path.startswith(API_PREFIX):
            return super().process_view(request, view_func, view_args, view_kwargs)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return (
            render(request, "400.html", {"reason": str(error)}, status=400)
            if isinstance(error, InputError)
            else None
        )
