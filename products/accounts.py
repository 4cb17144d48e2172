"""Who may do what, and the one-time links and tokens that let them in."""

import hashlib
import secrets

from django.contrib.auth.models import AnonymousUser, Group, User
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from products.models import Site, Token, writing

MARKETING = "marketing"


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def has_admin() -> bool:
    return User.objects.filter(is_staff=True, is_active=True).exists()


def setup_link() -> str | None:
    """A new link for creating the first admin, in place of any earlier one."""
    if has_admin():
        return None
    token = secrets.token_urlsafe(24)
    with writing():
        Site.objects.update(setup_token=digest(token))
    return reverse("setup", args=[token])


def is_setup_token(token: str) -> bool:
    return not has_admin() and secrets.compare_digest(Site.get().setup_token, digest(token))


def can_report(user: User | AnonymousUser) -> bool:
    return user.is_active and (user.is_staff or user.groups.filter(name=MARKETING).exists())


def invite(username: str, is_staff: bool) -> User:
    user = User.objects.create_user(username, is_staff=is_staff)
    if not is_staff:
        user.groups.add(Group.objects.get_or_create(name=MARKETING)[0])
    return user


def password_link(user: User) -> str:
    """Good for three days, and only until the password is set."""
    return reverse(
        "set-password",
        args=[
            urlsafe_base64_encode(str(user.pk).encode()),
            default_token_generator.make_token(user),
        ],
    )


def new_token(owner: User, name: str) -> str:
    secret = secrets.token_urlsafe(32)
    Token.objects.create(owner=owner, name=name[:100], digest=digest(secret))
    return secret


def token_owner(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=digest(secret), is_active=True).first()
