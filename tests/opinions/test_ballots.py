"""The counting rules, on readings made by hand so that no method's mistakes enter."""

from opinions.findings import Comparison, Mention, Opinion, Reading
from opinions.names.linking import Linker
from opinions.names.matcher import Matcher
from opinions.summary.ballots import UNREAD, Kind, Voter

PIXEL, GALAXY = 1, 2
MATCHER = Matcher([(PIXEL, "Pixel 8"), (GALAXY, "Galaxy S24")])
S24 = Mention("S24", (0, 3))


def said(feature, polarity, about=None):
    return Opinion(feature, polarity, 0.5, None, (0, 4), about)


def votes(kind, *opinions, comparisons=(), polarity="positive", is_comment=False, at_hand=(PIXEL,)):
    reading = (
        Reading("en", polarity, 0.5, 4, opinions, comparisons) if polarity else Reading("other")
    )
    ballots = Voter(
        "some text", is_comment, reading, Linker(MATCHER, at_hand), lambda _, feature, __: feature
    ).ballots()
    return sorted((b.product, b.feature, b.value, b.other) for b in ballots if b.kind == kind)


def test_a_text_votes_once_for_a_feature():
    assert votes(
        Kind.OPINION,
        said("battery", "negative"),
        said("battery", "negative"),
        said("battery", "neutral"),
    ) == [(PIXEL, "battery", -1, 0), (PIXEL, "overall", 1, 0)]


def test_praise_and_blame_together_are_neutral():
    assert (PIXEL, "battery", 0, 0) in votes(
        Kind.OPINION, said("battery", "negative"), said("battery", "positive")
    )


def test_an_opinion_on_a_rival_is_in_nobodys_shares():
    assert votes(Kind.OPINION, said("camera", "positive", S24)) == []
    assert votes(Kind.HEARSAY, said("camera", "positive", S24)) == [(GALAXY, "camera", 1, PIXEL)]


def test_a_review_of_only_delivery_and_service_has_no_overall_vote():
    assert votes(Kind.OPINION, said("delivery", "positive"), said("service", "positive")) == [
        (PIXEL, "delivery", 1, 0),
        (PIXEL, "service", 1, 0),
    ]


def test_a_review_without_opinions_votes_its_polarity():
    assert votes(Kind.OPINION, polarity="negative") == [(PIXEL, "overall", -1, 0)]


def test_a_comments_overall_vote_comes_from_its_opinions_on_each_product():
    found = votes(
        Kind.OPINION,
        said("camera", "negative", S24),
        said("battery", "positive"),
        is_comment=True,
        at_hand=(PIXEL, GALAXY),
    )
    assert found == [(GALAXY, "camera", -1, 0), (GALAXY, "overall", -1, 0)]


def test_another_language_is_counted_as_such_and_never_as_neutral():
    assert votes(Kind.TEXT, polarity=None) == [(PIXEL, "review", UNREAD, 0)]
    assert votes(Kind.OPINION, polarity=None) == []


def test_a_comparison_counts_once_and_says_whose_review_it_is():
    lost = Comparison("gradable", None, S24, "object", "camera", (0, 4))
    assert votes(Kind.WIN, comparisons=(lost, lost)) == [(GALAXY, "camera", -1, PIXEL)]


def test_a_text_that_prefers_each_side_gives_no_win():
    both = tuple(
        Comparison("gradable", None, S24, side, "camera", (0, 4)) for side in ("subject", "object")
    )
    assert votes(Kind.WIN, comparisons=both) == []


def test_a_guess_is_no_vote():
    guess = Opinion("price", "positive", 0.5, None, (0, 4), confidence=0.3)
    unsure = Comparison("gradable", None, S24, "object", "camera", (0, 4), confidence=0.4)
    assert (votes(Kind.OPINION, guess), votes(Kind.WIN, comparisons=(unsure,))) == (
        [(PIXEL, "overall", 1, 0)],
        [],
    )
