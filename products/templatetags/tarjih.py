from typing import Any

from django import template
from django.template.context import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString

from products.summaries import labels, links, wording

register = template.Library()
register.filter("percent", labels.percent)
register.filter("label", wording.label)
register.filter("feature_label", labels.feature)
register.filter("texts", wording.texts)
register.filter("isolated", labels.isolated)
register.simple_tag(wording.verdict, name="verdict")


@register.filter
def thousands(number: int) -> str:
    return f"{number:,}"


@register.filter
def language_name(code: str) -> str:
    return str(labels.LANGUAGES.get(code, code))


@register.simple_tag(takes_context=True)
def quotes_url(context: Context, slug: str, **selection: Any) -> str:
    return links.quotes(slug, context.get("filters"), **selection)


@register.simple_tag(takes_context=True)
def counted(context: Context, number: int, slug: str, **selection: Any) -> SafeString:
    """A number that opens to the texts behind it."""
    if not number:
        return format_html('<span class="quiet">{}</span>', 0)
    return format_html(
        '<a href="{}" data-quotes>{}</a>', quotes_url(context, slug, **selection), f"{number:,}"
    )


@register.simple_tag
def compare_url(*slugs: str) -> str:
    return links.comparison(slugs)
