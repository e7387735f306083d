"""Why the model can have no estimate."""

from enum import StrEnum

LEAST_GROUP = 5
PERFECT_CORRELATION = 0.995


class Problem(StrEnum):
    SMALL_GROUP = "small_group"
    """Fewer than LEAST_GROUP patients are in one of the anchor's two groups."""
    FEW_VALUES = "few_values"
    """The scores have too few different values, or nearly all are the same."""
    NO_OVERLAP = "no_overlap"
    """The two visits' scores overlap too little to be put on one scale."""
    PERFECT_ORDER = "perfect_order"
    """A score splits the anchor's groups perfectly, or patients keep exactly their order between the visits."""
    NO_SIGNAL = "no_signal"
    """The anchor does not rise with the change, or with the score of a state."""
