"""An entry rule: only patients on one side of a baseline score were admitted.

The rule is the user's statement. The data cannot prove one, and only lead to a finding that points to the field.
"""

from dataclasses import dataclass

import numpy as np

from mic_core.errors import InputError, plain, significant
from mic_core.mic.study import Study
from mic_core.types import Array

_FEWEST_TO_JUDGE = 50
_EDGE = 0.98
"""The quantile of the baselines that counts as their edge. Real trials admit a few patients past their limit."""
_SHARE_NEAR_EDGE = 0.12
"""The baselines look cut off if this many lie within half an SD inside the edge, …"""
_EXCESS_BEYOND = 0.05
"""… and the share of follow-up scores beyond it exceeds that of the baselines by this much."""
_MOST_PAST_LIMIT = 0.2


@dataclass(frozen=True, eq=False)
class EntryRule:
    """On the user's scale."""

    limit: float
    """The user's, or the edge of the baselines if they know of a rule but not its limit. It was itself admitted."""
    side: int
    """1 if higher scores were turned away, and -1 if lower ones were."""
    within: Array
    """Marks the patients whose baseline meets the rule."""
    has_scores_beyond: bool
    """Whether any of those has a follow-up score past the limit. Without one, nothing shows what was cut off."""

    @property
    def past_limit(self) -> int:
        """How many patients were admitted although their baseline lies past the limit."""
        return int((~self.within).sum())

    @property
    def admitted_scores(self) -> str:
        """Such as "50 or less"."""
        return f"{significant(self.limit, 6)} or {'less' if self.side > 0 else 'more'}"


def entry_rule_of(study: Study) -> EntryRule | None:
    """The rule that the user has stated, if the study has baselines for it to cut off."""
    spec, visits = study.spec, study.scores.visits
    if visits is None or not spec.has_entry_rule:
        return None
    if spec.entry_limit is None:
        return max(_edges(visits), key=lambda rule: _excess_beyond(rule, visits))
    either_side = (_rule(spec.entry_limit, side, visits) for side in (1, -1))
    return min(either_side, key=lambda rule: rule.past_limit)


def check_entry_rule(study: Study) -> None:
    """Refuse a limit that the baselines contradict."""
    if (rule := entry_rule_of(study)) and study.scores.visits is not None:
        _check_limit(rule, study.scores.visits[:, 0])


def looks_cut_off(study: Study) -> bool:
    """Whether the baselines end sharply at either edge, while the user has not said if there was a rule."""
    spec, visits = study.spec, study.scores.visits
    if visits is None or spec.is_state or spec.entry_rule is not None or study.n < _FEWEST_TO_JUDGE:
        return False
    return any(_is_sharp_edge(rule, visits) for rule in _edges(visits))


def _rule(limit: float, side: int, visits: Array) -> EntryRule:
    # A total that was stored in single precision can pass its limit by a hair.
    is_beyond = side * (visits - limit) > 1e-6 * abs(limit)
    within = ~is_beyond[:, 0]
    return EntryRule(float(limit), side, within, bool(is_beyond[within, 1].any()))


def _edges(visits: Array) -> list[EntryRule]:
    """The rules that would cut off the baselines at either of their edges."""
    baselines = np.sort(visits[:, 0])
    beyond = int((1 - _EDGE) * len(baselines) + 1e-9)
    return [_rule(baselines[-1 - beyond], 1, visits), _rule(baselines[beyond], -1, visits)]


def _excess_beyond(rule: EntryRule, visits: Array) -> float:
    baseline, follow_up = (rule.side * (visits - rule.limit) > 0).mean(axis=0)
    return float(follow_up - baseline)


def _is_sharp_edge(rule: EntryRule, visits: Array) -> bool:
    baselines = visits[:, 0]
    is_near_edge = rule.within & (np.abs(baselines - rule.limit) <= baselines.std(ddof=1) / 2)
    return bool(is_near_edge.mean() >= _SHARE_NEAR_EDGE) and _excess_beyond(rule, visits) >= _EXCESS_BEYOND


def _check_limit(rule: EntryRule, baselines: Array) -> None:
    if rule.past_limit > _MOST_PAST_LIMIT * len(baselines):
        raise InputError(
            f"The entry limit is {plain(rule.limit)}, but {rule.past_limit:,} of {len(baselines):,} patients "
            f"{'has' if rule.past_limit == 1 else 'have'} a "
            f"baseline {'above' if rule.side > 0 else 'below'} it, and the others do not. The baselines run from "
            f"{plain(baselines.min())} to {plain(baselines.max())}. Give the last score that was admitted, on the same "
            "scale. If the rule was applied at a separate screening visit, say that there was none."
        )
