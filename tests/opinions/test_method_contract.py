"""What every method promises."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

from opinions import lines, methods
from opinions.features import FEATURES
from opinions.findings import POLARITIES, sign_of

METHODS = pytest.mark.parametrize("name", methods.METHODS)
GOOD = {
    "en": "Excellent phone, the battery is really great.",
    "ar": "جهاز ممتاز والبطارية رائعة",
    "ur": "بیٹری بہت اچھی ہے",
    "ur-Latn": "battery bohat achi hai",
}
BAD = {
    "en": "Terrible phone, the battery is really awful.",
    "ar": "جهاز سيء والبطارية رديئة",
    "ur": "بیٹری بہت خراب ہے",
    "ur-Latn": "battery bohat kharab hai",
}
PIECES = [
    *GOOD.values(),
    *BAD.values(),
    "S24 is better than Pixel",
    "ايفون افضل من سامسونج",
    "<br>",
    "!!!!",
    " ",
    "ـــ",
    "\n",
    "😍",
    "?",
    "\x00",
    "\ud800",
]


@METHODS
@settings(max_examples=40)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=40))
def test_any_text_gets_a_well_formed_answer(name, text):
    method = methods.load(name)
    answer = json.loads(
        json.dumps(lines.analyze(method, lines.Request(text, "Pixel 8", ("Galaxy S24",))))
    )
    if answer["language"] in method.languages and method.gives_polarity:
        assert -1 <= answer["score"] <= 1
        assert sign_of(answer["polarity"]) == (answer["grade"] > 3) - (answer["grade"] < 3)
    else:
        assert answer["polarity"] is answer["score"] is answer["grade"] is None
    for opinion in answer["opinions"]:
        assert opinion["feature"] in {*FEATURES, None}
        assert opinion["polarity"] in POLARITIES
        assert 0 <= opinion["intensity"] <= 1
    spans = [
        span
        for found in answer["opinions"] + answer["comparisons"]
        for span in (found["evidence"], found.get("target"))
        if span
    ]
    assert all(0 <= start < end <= len(text) for start, end in spans)


@pytest.mark.parametrize(
    "name", [name for name in methods.METHODS if name != "arabic-comparatives"]
)
def test_plain_praise_and_blame_of_the_battery(name):
    method = methods.load(name)
    for language in method.languages:
        for texts, polarity in ((GOOD, "positive"), (BAD, "negative")):
            reading = method.read(texts[language])
            assert (reading.language, reading.polarity) == (language, polarity)
            assert ("battery", polarity) in [
                (opinion.feature, opinion.polarity) for opinion in reading.opinions
            ]


@METHODS
def test_a_result_does_not_depend_on_other_texts(name):
    method = methods.load(name)
    assert [method.read(text) for text in PIECES] == [
        clone(method).read(text) for text in reversed(PIECES)
    ][::-1]


@METHODS
def test_fitting_a_clone_leaves_the_parameters_and_the_original_alone(name):
    method = methods.load(name)
    language = min(method.languages)
    texts, labels = [GOOD[language], BAD[language]] * 6, ["positive", "negative"] * 6
    before, copy = dict(vars(method)), clone(method)
    assert copy.fit(texts, labels) is copy
    assert copy.get_params() == method.get_params()
    assert all(key.endswith("_") for key in vars(copy).keys() - before.keys())
    assert vars(method) == before
    assert len(copy.predict(texts)) == len(texts)
