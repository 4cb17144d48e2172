from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils import translation

from products.views.access import View

_YEAR = 365 * 24 * 3600


def remember_language(get_response: View) -> View:
    """`?lang=ar` on any address switches the interface, and a cookie keeps the choice."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        code = request.GET.get("lang", "")
        if code not in dict(settings.LANGUAGES):
            return get_response(request)
        translation.activate(code)
        response = get_response(request)
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME, code, _YEAR, samesite="Lax", secure=settings.BEHIND_PROXY
        )
        return response

    return middleware
