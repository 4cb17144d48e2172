import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, chi2_contingency

from opinions.credibility.weights import HEAVIEST, LIGHTEST, weight
from opinions.summary.preferences import recommend
from opinions.summary.ranking import Contests, bradley_terry
from opinions.summary.shares import Tally, difference_p
from opinions.summary.verdicts import holm, verdicts

TALLIES = st.builds(Tally, st.integers(0, 300), st.integers(0, 300))


@given(TALLIES.filter(lambda tally: tally.decided))
def test_the_interval_is_wilsons(tally):
    expected = binomtest(tally.positive, tally.decided).proportion_ci(method="wilson")
    assert (tally.low, tally.high) == pytest.approx(tuple(expected), abs=1e-9)


def test_no_data_is_not_zero():
    assert (Tally(neutral=4).share, Tally().low, Tally().high) == (None, None, None)


def test_the_test_is_the_two_sided_test_of_proportions():
    assert difference_p(Tally(90, 30), Tally(50, 40)) == pytest.approx(
        chi2_contingency([[90, 30], [50, 40]], correction=False).pvalue
    )


def test_holm_stops_at_the_first_failure():
    assert holm({"a": 0.01, "b": 0.03, "c": 0.04}) == {"a"}


def test_nine_votes_are_too_few_and_ten_are_not():
    assert verdicts({"f": {"a": Tally(9, 0), "b": Tally(0, 50)}})["f"].kind == "too-few"
    assert verdicts({"f": {"a": Tally(10, 0), "b": Tally(0, 50)}})["f"].leader == "a"


def test_a_lead_beats_every_product_that_has_enough_votes():
    close = {"a": Tally(90, 10), "b": Tally(88, 12), "c": Tally(10, 90)}
    assert verdicts({"f": close})["f"].kind == "too-close"
    assert verdicts({"f": close | {"b": Tally(5, 0)}})["f"].leader == "a"


def test_a_gap_that_would_pass_alone_fails_among_many_tests():
    gap, even = {"a": Tally(65, 35), "b": Tally(50, 50)}, {"a": Tally(50, 50), "b": Tally(50, 50)}
    assert verdicts({"f": gap})["f"].kind == "lead"
    assert verdicts({"f": gap} | dict.fromkeys("ghijk", even))["f"].kind == "too-close"


@given(st.dictionaries(st.sampled_from("fgh"), st.dictionaries(st.sampled_from("abcd"), TALLIES)))
def test_order_changes_no_verdict(page):
    assert verdicts(page) == verdicts({f: dict(reversed(page[f].items())) for f in reversed(page)})


def test_equal_products_seldom_show_a_lead():
    rng = random.Random(0)

    def tally():
        positive = sum(rng.random() < 0.7 for _ in range(60))
        return Tally(positive, 60 - positive)

    pages = ({feature: {"a": tally(), "b": tally()} for feature in "fghijklm"} for _ in range(600))
    assert sum(any(v.leader for v in verdicts(page).values()) for page in pages) <= 0.065 * 600


def test_the_recommendation_follows_the_weights_and_admits_doubt():
    page = {
        "battery": {"a": Tally(90, 10), "b": Tally(40, 60)},
        "camera": {"a": Tally(40, 60), "b": Tally(90, 10)},
        "heat": {"a": Tally(3, 0), "b": Tally(0, 30)},
    }
    assert recommend(page, {"battery": 4, "camera": 1}).leader == "a"
    assert recommend(page, {"battery": 1, "camera": 4}).leader == "b"
    even = recommend(page, {"battery": 1, "camera": 1, "heat": 4})
    assert (even.leader, even.skipped) == (None, ("heat",))


def test_the_most_crawled_product_does_not_win_by_volume():
    # Each wins four in five of its own reviews, but the first has ten times as many.
    first, second = bradley_terry(
        [
            Contests(1, 2, 1, 800),
            Contests(2, 1, -1, 200),
            Contests(2, 1, 1, 80),
            Contests(1, 2, -1, 20),
        ]
    )
    assert first.chance == pytest.approx(second.chance, abs=0.02)


def test_a_product_that_wins_away_ranks_first():
    ranks = bradley_terry(
        [
            Contests(1, 2, 1, 50),
            Contests(2, 1, -1, 50),
            Contests(2, 1, 1, 19),
            Contests(1, 2, -1, 1),
        ]
    )
    assert [rank.product for rank in ranks] == [2, 1]


@given(st.none() | st.integers(0, 10**9), st.none() | st.booleans(), st.integers(-100, 100))
def test_weights_are_bounded(helpful, verified, support):
    assert LIGHTEST <= weight(helpful, verified, support) <= HEAVIEST
