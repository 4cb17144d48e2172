"""The paper's three learners. Each gives plain data, so that what it learned can ship and be read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2
from sklearn.naive_bayes import MultinomialNB
from sklearn.tree import DecisionTreeClassifier

# A rule holds when each of its terms is present (True) or absent (False).
Rule = dict[str, bool]
_RIPPER_TERMS = 60


@dataclass(frozen=True)
class Learned:
    """Rules of which any one suffices, or weights that must add up to more than zero."""

    rules: list[Rule] = field(default_factory=list)
    weights: dict[str, float] = field(default_factory=dict)
    bias: float = 0

    def reason(self, terms: set[str]) -> str | None:
        """Why the text is comparative, or None if it is not."""
        for rule in self.rules:
            if all((term in terms) == wanted for term, wanted in rule.items()):
                return "Rule: " + " and ".join(
                    f"{'has' if wanted else 'lacks'} “{term}”" for term, wanted in rule.items()
                )
        odds = self.bias + sum(self.weights.get(term, 0) for term in sorted(terms))
        return f"Log odds {odds:+.2f}" if odds > 0 else None


def _matrix(texts: Sequence[set[str]]) -> tuple[Any, list[str]]:
    vectorizer = CountVectorizer(analyzer=sorted, min_df=2)
    return vectorizer.fit_transform(texts), vectorizer.get_feature_names_out().tolist()


def naive_bayes(texts: Sequence[set[str]], labels: Sequence[bool]) -> Learned:
    matrix, names = _matrix(texts)
    model = MultinomialNB().fit(matrix, labels)
    ratios = np.diff(model.feature_log_prob_, axis=0)[0].round(3).tolist()
    return Learned(
        weights=dict(zip(names, ratios, strict=True)),
        bias=float(np.diff(model.class_log_prior_)[0]),
    )


def entropy_tree(texts: Sequence[set[str]], labels: Sequence[bool]) -> Learned:
    matrix, names = _matrix(texts)
    tree = (
        DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=2, ccp_alpha=0.004, random_state=0
        )
        .fit(matrix, labels)
        .tree_
    )

    def paths(node: int, so_far: Rule) -> Iterator[Rule]:
        if tree.children_left[node] >= 0:
            yield from paths(tree.children_left[node], so_far | {names[tree.feature[node]]: False})
            yield from paths(tree.children_right[node], so_far | {names[tree.feature[node]]: True})
        elif tree.value[node][0].argmax():
            yield so_far

    return Learned(list(paths(0, {})))


def ripper(texts: Sequence[set[str]], labels: Sequence[bool]) -> Learned:
    """Over the terms that tell most, as RIPPER is slow on many. It needs the `evaluate` extra."""
    matrix, names = _matrix(texts)
    best = np.argsort(-chi2(matrix, labels)[0], kind="stable")[:_RIPPER_TERMS]
    model = import_module("wittgenstein").RIPPER(random_state=0)
    model.fit(matrix[:, best].toarray(), np.array(labels, int), pos_class=1)
    return Learned(
        [
            {names[best[int(cond.feature)]]: bool(cond.val) for cond in rule.conds}
            for rule in model.ruleset_.rules
        ]
    )


LEARNERS: dict[str, Callable[[Sequence[set[str]], Sequence[bool]], Learned]] = {
    "naive-bayes": naive_bayes,
    "ripper": ripper,
    "tree": entropy_tree,
    "keywords+tag+tree": entropy_tree,
}
