import pytest

from opinions import lines, methods
from opinions.credibility.spam import is_spam
from opinions.discovery.clusters import discover
from opinions.neural.network import WEIGHTS


def analyze(text, product="Pixel 8"):
    return lines.analyze(
        methods.load("neural"), lines.Request(text, product, ("Pixel 8", "Galaxy S24"))
    )


def test_the_weights_fit_in_thirty_megabytes():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 30e6


def test_each_quote_holds_its_own_opinion_and_not_the_opposite():
    text = "The SCREEN is greaaaat, but the battery is terrible."
    found = [
        (o["polarity"], text[slice(*o["target"])], text[slice(*o["evidence"])])
        for o in analyze(text)["opinions"]
    ]
    assert found == [
        ("positive", "SCREEN", "The SCREEN is greaaaat"),
        ("negative", "battery", "the battery is terrible."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "The Galaxy S24 has a better camera than the Pixel 8.",
        "كاميرا الجالكسي أحسن من البكسل",
        "گلیکسی کا کیمرہ پکسل سے اچھا ہے",
        "galaxy ka camera pixel se acha hai",
    ],
)
def test_a_comparison_has_both_sides_its_feature_and_its_winner(text):
    (found,) = analyze(text, None)["comparisons"]
    assert found == {
        "kind": "gradable",
        "subject": "Galaxy S24",
        "object": "Pixel 8",
        "preferred": "subject",
        "feature": "camera",
        "evidence": [0, len(text)],
    }


def test_a_question_is_no_comparison():
    assert (
        analyze("Does the Galaxy S24 have a better camera than the Pixel 8?")["comparisons"] == []
    )


def test_an_opinion_on_a_rival_goes_to_the_rival():
    found = analyze("My old Galaxy S24 had a great battery. The battery on this one is poor.")[
        "opinions"
    ]
    assert [(o["product"], o["polarity"]) for o in found if o["feature"] == "battery"] == [
        ("Galaxy S24", "positive"),
        ("Pixel 8", "negative"),
    ]


def test_an_opinion_is_found_deep_in_a_long_text():
    found = analyze("I bought it last spring for my job. " * 400 + "The speaker is terrible.")[
        "opinions"
    ]
    assert ("sound", "negative") in [(o["feature"], o["polarity"]) for o in found]


def test_targets_cluster_across_languages_and_spellings():
    terms = {
        "suction": 4,
        "suction power": 1,
        "شفط": 2,
        "سكشن": 1,
        "finger print sensor": 3,
        "fingerprint": 3,
        "screen": 50,
        "zorb": 2,
    }
    assert discover(terms) == dict.fromkeys(list(terms)[:4], "suction") | dict.fromkeys(
        list(terms)[4:6], "fingerprint-reader"
    )


def test_a_feature_in_no_glossary_is_discovered_with_its_loanword():
    assert discover({"flangometer": 4, "فلانجوميتر": 2}) == {
        "flangometer": "flangometer",
        "فلانجوميتر": "flangometer",
    }


def test_spam():
    assert is_spam("Hey guys check out my channel and please subscribe!", is_comment=True)
    assert not is_spam("Check the battery health first, mine came at 80%.", is_comment=True)


def test_an_arabic_target_leaves_out_an_attached_and():
    text = "وزنه خفيف والشاشة ممتازة"
    assert [text[slice(*o["target"])] for o in analyze(text)["opinions"]] == ["وزنه", "الشاشة"]
