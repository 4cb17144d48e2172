import json

import pytest

from opinions.classic.arabic_comparatives import CLASSIFIERS, ArabicComparatives
from opinions.classic.arabic_fuzzy import ArabicFuzzy, inference
from opinions.classic.cross_domain import CLASSIFIERS as LEARNERS
from opinions.classic.cross_domain import CrossDomain, transfer_matrix
from opinions.classic.hedges import Hedges
from opinions.classic.urdu_lexicon import UrduLexicon
from opinions.findings import grade_of
from opinions.languages.arabic import tagging


@pytest.mark.parametrize(
    ("words", "score"),
    [
        ("fragile", -0.625),
        ("very fragile", -0.859),
        ("somewhat fragile", -0.388),
        ("not fragile", 0.625),
        ("not very fragile", 0.859),
    ],
)
def test_hedges_follow_the_papers_arithmetic(words, score):
    assert Hedges().read(f"The body is {words}.").score == score


@pytest.mark.parametrize(("score", "grade"), [(-0.5, 1), (-0.49, 2), (0, 3), (0.5, 4), (0.51, 5)])
def test_the_five_classes(score, grade):
    assert grade_of(score) == grade


def test_hedges_read_the_papers_example_with_its_multiword_feature():
    text = "The call quality is extremely good and navigation is comfortable but the body is somewhat fragile."
    found = [
        (text[slice(*opinion.target)], opinion.polarity) for opinion in Hedges().read(text).opinions
    ]
    assert found == [("call quality", "positive"), ("navigation", "positive"), ("body", "negative")]


def test_hedges_correct_spelling_but_keep_acronyms():
    assert [
        o.feature for o in Hedges().read("The batery is excelent. The gps is awful.").opinions
    ] == ["battery", "connectivity"]


def test_a_descriptors_polarity_can_depend_on_its_feature():
    assert Hedges().predict(["The price is high.", "The resolution is high."]) == [
        "negative",
        "positive",
    ]


def test_fitting_mines_new_features_with_their_descriptors_and_hedges():
    table = Hedges().fit(["The milk pitcher is very good."] * 3).table_
    assert (table["milk pitcher"].positive, table["milk pitcher"].hedges) == (("good",), ("very",))


def test_valence_points_ignore_strength():
    scores = [
        Hedges("valence-points").read(f"The body is {words}.").score
        for words in ("somewhat fragile", "fragile", "very fragile")
    ]
    assert scores == [-0.333, -0.667, -1]


@pytest.mark.parametrize(
    ("variables", "has_neutral", "count"),
    [(3, True, 75), (2, True, 25), (3, False, 32), (2, False, 16)],
)
def test_the_number_of_fuzzy_rules(variables, has_neutral, count):
    assert len(inference.rules(variables, has_neutral)) == count


def test_the_five_published_rules():
    assert [inference.rules(3, True)[2, noun, 1] for noun in (2, 1, 0, -2, -1)] == [2, 2, 2, 1, 1]


def test_the_centroid_is_symmetric_and_zero_for_nothing():
    assert inference.infer([0, 0, 0], True).centroid == 0
    assert (
        inference.infer([0.3, 1.2], True).centroid
        == -inference.infer([-0.3, -1.2], True).centroid
        > 0
    )


def test_fuzzy_scores_are_found_by_stem():
    assert ArabicFuzzy(variables=0).read("والجميلات").score > 0


def test_the_default_tagger():
    assert [word.tag for word in tagging.tagged("لم يعمل الجهاز افضل من السابق".split())] == [
        "particle",
        "verb",
        "noun",
        "elative",
        "particle",
        "noun",
    ]


def test_camel_tools_analyzer_is_used_where_its_database_is(tmp_path):
    import subprocess
    import sys

    database = tmp_path / "data/morphology_db/calima-msa-r13/morphology.db"
    database.parent.mkdir(parents=True)
    (tmp_path / "catalogue.json").write_text(
        json.dumps({"version": "1", "packages": {}, "components": {}})
    )
    features = "diac:{0} lex:{0} bw:{0} gloss:x pos:{1}"
    sections = {
        "DEFINES": [
            f"DEFINE {name} {name}:*open*" for name in ("diac", "lex", "bw", "gloss", "pos")
        ],
        "DEFAULTS": ["DEFAULT pos:verb"],
        "ORDER": ["ORDER diac lex bw gloss pos"],
        "TOKENIZATIONS": [],
        "STEMBACKOFF": [],
        "PREFIXES": ["\tP\tdiac:"],
        "SUFFIXES": ["\tS\tdiac:"],
        "STEMS": ["الجهاز\tV\t" + features.format("جهز", "verb")],
        "TABLE AB": ["P V"],
        "TABLE BC": ["V S"],
        "TABLE AC": ["P S"],
    }
    database.write_text(
        "".join(
            f"###{name}###\n" + "".join(f"{row}\n" for row in rows)
            for name, rows in sections.items()
        ),
        "utf-8",
    )
    script = (
        "from opinions.languages.arabic.tagging import tagged; print(tagged(['الجهاز'])[0].tag)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        env={"CAMELTOOLS_DATA": str(tmp_path), "PYTHONUTF8": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout.strip() == "verb", done.stderr


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_each_comparative_classifier_works_as_shipped(classifier):
    method = ArabicComparatives(classifier)
    assert method.predict(["هذا التطبيق افضل من غيره بكثير", "وصل الطلب في الموعد"]) == [
        "comparative",
        "non-comparative",
    ]


def test_spelling_correction_finds_a_misspelled_elative():
    text = ["سامسونج افظل من ايفون"]
    assert ArabicComparatives("keywords", correct_spelling=False).predict(text) == [
        "non-comparative"
    ]
    assert ArabicComparatives("keywords").predict(text) == ["comparative"]


def test_ripper_learns_a_readable_rule():
    texts = [
        f"{thing} {verb} البقيه"
        for thing in ("الجهاز", "التطبيق", "المطعم")
        for verb in ("يغلب", "يشبه")
    ] * 8
    method = ArabicComparatives("ripper").fit(
        texts, ["comparative" if "يغلب" in text else "no" for text in texts]
    )
    assert method.read(texts[0]).reasons[0].startswith("Rule: ")
    assert method.predict(texts[:2]) == ["comparative", "non-comparative"]


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("فون اچھا ہے", 1),
        ("فون اچھا نہیں ہے", -1),
        ("فون خراب نہیں", 1),
        ("یہ فون بہتاچھا ہے", 1),
        ("فون خوب صورت ہے", 1),
        ("یہ فون کل آیا ہے", 0),
    ],
)
def test_urdu_units_negation_and_spaces(text, sign):
    score = UrduLexicon().read(text).score
    assert (score > 0) - (score < 0) == sign


def test_an_urdu_intensifier_strengthens():
    assert UrduLexicon().read("فون بہت اچھا ہے").score > UrduLexicon().read("فون اچھا ہے").score


def test_unknown_urdu_adjectives_can_be_found_and_added():
    text = "یہ فون بہت ٹھسکیل ہے"
    assert list(UrduLexicon().unknown_adjectives([text])) == ["ٹھسکیل"]
    assert UrduLexicon({"ٹھسکیل": -1}).predict([text]) == ["negative"]


@pytest.mark.parametrize("classifier", LEARNERS)
def test_a_classifier_transfers_only_as_far_as_words_are_shared(classifier):
    domains = {
        name: [(good, "positive"), (bad, "negative")] * 40
        for name, good, bad in (("books", "gripping", "dull"), ("pans", "sturdy", "warped"))
    }
    assert transfer_matrix(domains, CrossDomain(classifier)) == [[1, 0.5], [0.5, 1]]
