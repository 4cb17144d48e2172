import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinions.languages.detection import detect
from opinions.text.cleaning import clean
from opinions.text.sentences import sentences
from opinions.text.words import tokenize

MESSY = st.lists(
    st.sampled_from(
        [
            "good",
            "GOOOOD",
            " ",
            "<br />",
            "&amp;",
            "!!!",
            "ـــ",
            "مُمتاز",
            "ﻻ",
            "İ",
            "😍",
            "\n",
            "http://a.b/c",
            "\u200f",
        ]
    )
).map("".join)


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("The display is somewhat spotty!!!", "the display is somewhat spotty!"),
        ("Soooo goooood", "soo good"),
        ("fine<br />but &amp; so", "fine\nbut & so"),
        ("مُمْتَـــاز", "ممتاز"),
        ("جمييييل ١٥", "جميل 15"),
        ("isn’t 1000", "isn't 1000"),
    ],
)
def test_cleaning(text, cleaned):
    assert clean(text).text == cleaned


def test_spans_lead_back_to_the_text_as_given():
    text = "Wooooow<br>the بطـــارية is &amp; was GREAT"
    cleaned = clean(text)
    words = [text[slice(*cleaned.original(span))] for span in tokenize(cleaned.text)[1]]
    assert words == ["Wooooow", "<br>", "the", "بطـــارية", "is", "&amp;", "was", "GREAT"]


@given(MESSY | st.text())
def test_every_word_maps_to_a_span_within_the_text_and_in_order(text):
    cleaned = clean(text)
    spans = [cleaned.original(span) for span in tokenize(cleaned.text)[1]]
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert spans == sorted(spans)


def test_sentences_survive_decimals_abbreviations_and_missing_spaces():
    text = "a 5.5 inch screen vs. mine.great! اچھا ہے۔ هل هو جيد؟ see amazon.com now"
    assert [text[slice(*span)] for span in sentences(text)] == [
        "a 5.5 inch screen vs. mine.",
        "great!",
        "اچھا ہے۔",
        "هل هو جيد؟",
        "see amazon.com now",
    ]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Works fine", "en"),
        ("10/10 👍", "en"),
        ("Galaxy S24 Ultra جهاز ممتاز", "ar"),
        ("یہ موبائل بہت اچھا ہے", "ur"),
        ("delivery time pe mil gayi thi", "ur-Latn"),
        ("El teléfono llegó muy rápido", "other"),
        ("این گوشی خیلی خوب است و باتری آن عالیه", "other"),
        ("Très bon produit, je recommande", "other"),
        ("यह phone बहुत अच्छा है", "other"),
    ],
)
def test_language(text, language):
    assert detect(clean(text).text) == language
