from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from products import accounts
from products.errors import InputError
from products.views.access import staff_only
from products.views.shared import posted


class InviteForm(forms.ModelForm):
    is_staff = forms.BooleanField(
        required=False,
        label="Staff",
        help_text="Otherwise they join marketing, which can make reports and nothing else.",
    )

    class Meta:
        model = User
        fields = ("username",)


@staff_only
def people(request: HttpRequest) -> HttpResponse:
    form, linked = InviteForm(request.POST if "invite" in request.POST else None), None
    if form.is_valid():
        linked, form = accounts.invite(**form.cleaned_data), InviteForm()
    elif "reset" in request.POST:
        linked = get_object_or_404(User, username=posted(request, "reset"))
    elif "toggle" in request.POST:
        person = get_object_or_404(User, username=posted(request, "toggle"))
        if person == request.user:
            raise InputError("You cannot switch your own account off.")
        User.objects.filter(pk=person.pk).update(is_active=not person.is_active)
    link = linked and request.build_absolute_uri(accounts.password_link(linked))
    return render(
        request,
        "staff/people.html",
        {"form": form, "people": User.objects.order_by("username"), "linked": linked, "link": link},
    )
