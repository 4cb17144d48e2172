"""The columns of the network's output. Every word gets one row."""

from itertools import accumulate, pairwise

from opinions.features import FEATURES
from opinions.findings import KINDS, POLARITIES

# The last feature stands for any that is not built in.
FEATURE_LABELS = (*FEATURES, "other")
OUTSIDE, BEGIN, INSIDE = range(3)
REVIEWED, PREVIOUS, NEXT = range(3)
NEITHER, SUBJECT, OBJECT = range(3)
UNDECIDED, WINS, LOSES = range(3)

_WIDTHS = (
    len(FEATURE_LABELS),
    1,
    1,
    1,
    len(POLARITIES),
    3,
    3,
    3,
    3,
    3,
    len(KINDS),
    3,
    len(FEATURE_LABELS),
    5,
    1,
)
_EDGES = tuple(accumulate(_WIDTHS, initial=0))
(
    # Yes or no, each column on its own:
    FEATURE,  # This word anchors an opinion on the feature.
    EMPHATIC,
    RIVAL,  # This mention rules out the product under review.
    CUE,  # This word signals a comparison.
    # One choice among the columns:
    POLARITY,
    TARGET,  # Outside, beginning or inside a target.
    ABOUT,  # The opinion is on the reviewed product, the previous mention or the next.
    MENTION,  # Outside, beginning or inside a mention.
    SIDE,  # This mention is neither side of a comparison, its subject or its object.
    OUTCOME,  # This mention is undecided, wins or loses.
    KIND,
    PREFERRED,  # Neither side, the subject or the object.
    COMPARED,  # The feature that the comparison is on.
    # The whole text's grade is the mean of its words' grades, weighted by attention:
    GRADE,
    ATTENTION,
) = (slice(start, end) for start, end in pairwise(_EDGES))

FLAGS = slice(0, CUE.stop)
CHOICES = (POLARITY, TARGET, ABOUT, MENTION, SIDE, OUTCOME, KIND, PREFERRED, COMPARED)
WORD_COLUMNS, COLUMNS = GRADE.start, ATTENTION.stop
