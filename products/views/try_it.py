"""Every method's reading of one text, side by side."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from opinions import methods
from opinions.findings import sign_of
from products.analysis import chunks
from products.models import Site
from products.summaries import evidence, labels
from products.views import throttle

LONGEST_TEXT = 2000
TRIES_A_MINUTE = 20


class TryForm(forms.Form):
    text = forms.CharField(
        max_length=LONGEST_TEXT,
        label=gettext_lazy("A review or a comment"),
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
    )


def try_it(request: HttpRequest) -> HttpResponse:
    form = TryForm(request.POST or None)
    if not form.is_valid():
        return render(request, "try.html", {"form": form})
    if throttle.is_over(request, "try", TRIES_A_MINUTE):
        form.add_error(None, _("Too many tries. Wait a minute."))
        return render(request, "try.html", {"form": form}, status=429)
    text, site, readings = form.cleaned_data["text"], Site.get(), []
    for name in methods.METHODS:
        method = chunks.method_for(site, name)
        reading = method.read(text)
        marks = [
            *((o.evidence, o.target) for o in reading.opinions),
            *((c.evidence, None) for c in reading.comparisons),
        ]
        readings.append({
            "name": name, "reading": reading, "is_read": reading.language in method.languages,
            "parts": evidence.marked(text, (0, len(text)), marks), "grade": reading.grade and labels.GRADES[reading.grade - 1],
            "opinions": [(o, text[slice(*(o.target or (0, 0)))], labels.POLARITIES[sign_of(o.polarity)]) for o in reading.opinions],
        })  # fmt: skip
    return render(
        request,
        "try.html",
        {"form": form, "readings": sorted(readings, key=lambda one: not one["is_read"])},
    )
