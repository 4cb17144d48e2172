import pytest

from opinions.discovery.terms import term_of


@pytest.mark.parametrize(
    ("target", "term"),
    [
        ("Accessories", "accessory"),
        ("capabilities", "capability"),
        ("selfies", "selfie"),
        ("side brushes", "side brush"),
        ("glass", "glass"),
    ],
)
def test_a_term_is_the_singular(target, term):
    assert term_of(target) == term
