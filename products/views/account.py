"""The first admin, and API tokens."""

from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from products import accounts
from products.models import Site, writing
from products.views.access import public, reporters_only, signed_in


@public
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not accounts.is_setup_token(token):
        raise Http404
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if not form.is_valid():
        return render(request, "account/setup.html", {"form": form})
    admin = form.save(commit=False)
    admin.is_staff = admin.is_superuser = True
    with writing():
        if not accounts.is_setup_token(token):
            raise Http404
        admin.save()
        Site.objects.update(setup_token="")
    login(request, admin, "django.contrib.auth.backends.ModelBackend")
    return redirect("imports")


@reporters_only
def tokens(request: HttpRequest) -> HttpResponse:
    user, secret = signed_in(request), ""
    if request.POST.get("revoke", "").isdecimal():
        user.tokens.filter(pk=request.POST["revoke"][:18]).delete()
    elif request.method == "POST":
        secret = accounts.new_token(
            user, request.POST.get("name", "").replace("\x00", "") or "Token"
        )
    return render(
        request, "account/tokens.html", {"tokens": user.tokens.order_by("pk"), "secret": secret}
    )
