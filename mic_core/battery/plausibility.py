"""Norms, scores and dates that are more likely a slip than a result. These rules only raise a question, and change no
score.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mic_core.battery.norms import Controls, Measure
from mic_core.battery.outliers import outlying
from mic_core.battery.reliable_change import Norms
from mic_core.errors import listed, plain, quoted, significant
from mic_core.specs.comparisons import comparison_of
from mic_core.types import Array

EXTREME_SDS = 5

_ENDINGS = {
    "norms": "A mistake in the norms changes every verdict on that test. Correct them, or say that they are right.",
    "dates": "If the two visits have changed places, every loss reads as a gain. Correct the dates or the scores.",
    "scores": "A typing error, a code for a missing score, or another unit can hide a real loss. Correct them, or say "
    "that they are real.",
}
_MOST_SD_RATIO, _MOST_PRACTICE = 3, 3
"""Between a healthy group's two visits: the ratio of its SDs, and the shift of its mean in SDs."""
_UNITS = (60, 100, 1000)
"""Seconds in a minute, percent in a proportion, and milliseconds in a second."""


@dataclass(frozen=True, eq=False)
class Implausible:
    text: str
    """Names the scores and why they are doubted, as part of a sentence."""
    cells: tuple[Array, Array, Array] = (np.empty(0, int),) * 3
    """Their people, visits and tests, to index the scores with."""
    about: str = "scores"
    """Or "norms", or "dates". Those have no cells."""


def find_doubts(scores: Array, norms: Sequence[Measure] | Controls) -> list[Implausible]:
    """Among (people, visits, tests) scores and typed norms.

    No score is doubted twice. Nor is one that a control has too, if it has passed the check for controls.
    """
    battery = norms.battery if isinstance(norms, Controls) else norms
    unseen, doubts = ~np.isnan(scores), list(_zeros(scores, battery))
    for test, measure in enumerate(battery):
        if isinstance(norms, Controls):
            unseen[:, :, test] &= ~np.isin(scores[:, :, test], _checked_scores(norms, test))
        elif reason := _odd_norms(measure.norms, scores[:, :, test]):
            doubts.append(Implausible(f"on {quoted(measure.name)}, {reason}", about="norms"))
    for doubt in doubts:
        unseen[doubt.cells] = False
    for test, measure in enumerate(battery):
        for odd, reason in _odd_scores(scores[:, :, test], measure.norms):
            if (odd := odd & unseen[:, :, test]).any():
                values = listed(map(plain, dict.fromkeys(scores[:, :, test][odd].tolist())), most=3)
                people, visits = np.nonzero(odd)
                cells = (people, visits, np.full(len(people), test))
                doubts.append(Implausible(f"{values} on {quoted(measure.name)}, {reason}", cells))
                unseen[cells] = False
    return doubts


def _checked_scores(controls: Controls, test: int) -> Array:
    """Those behind the norms, and those of controls with a gap on another test that pass the same check."""
    used, others = controls.scores[:, :, test], controls.incomplete[:, :, test]
    everyone = np.concatenate([used, others[~np.isnan(others).any(axis=1)]])
    return np.concatenate([used, everyone[~outlying(everyone)]]) if len(others) else used


def _odd_norms(norms: Norms, scores: Array) -> str:
    """Why these norms do not describe one healthy group on one scale. Empty if they do.

    Every model predicts from the retest's distribution, and that has to resemble the baseline's.
    """
    m1, s1, m2, s2 = norms.mean_1, norms.sd_1, norms.mean_2, norms.sd_2
    if s2 is not None and max(s1, s2) > _MOST_SD_RATIO * min(s1, s2):
        return f"the retest SD of {plain(s2)} is {significant(s2 / s1, 2)} times the baseline SD of {plain(s1)}"
    if m1 is None:
        return ""
    if m2 is not None and (shift := abs(m2 - m1) / max(s1, s2 or 0)) > _MOST_PRACTICE:
        return f"the retest mean of {plain(m2)} lies {significant(shift, 2)} SDs from the baseline mean of {plain(m1)}"
    both, known = f"the SD of {plain(s1)} and the mean of {plain(m1)}", scores[~np.isnan(scores)]
    # The SD of z-scores, or of a count that is mostly 0, exceeds their mean too, but it is small.
    if m1 > 0 and ((s1 > 30 * m1 and s1 > 3) or m1 > 1000 * s1):
        return f"{both} seem to be in different units"
    is_z_or_count = 0.8 <= s1 <= 1.25 or (s1 <= 3 and (known == known.round()).all())
    if s1 > 4.5 * m1 > 0 and not is_z_or_count and len(known) and abs(np.median(known) - s1) < 4 * m1:
        return f"{both} seem to have changed places"
    return ""


def _odd_scores(pairs: Array, norms: Norms) -> Iterator[tuple[Array, str]]:
    sd, fraction = max(norms.sd_1, norms.sd_2 or 0), np.abs(pairs - pairs.round()) > 1e-9
    if norms.mean_1 is None:
        # Without a mean, the scores can only be set against the SD and against each other.
        if fraction.any() and not (np.abs(pairs) >= sd / 5).any():
            yield np.ones_like(fraction), f"tiny beside the norms' SD of {significant(sd)}, as if in another unit"
        other, small = pairs[:, ::-1], fraction & (pairs > 0)
        fits = np.any([np.abs(pairs * unit - other) < EXTREME_SDS * sd for unit in _UNITS], axis=0)
        yield small & fits & (pairs < other / 30) & (other > sd), "as if in another unit than the other visit's score"
        leap = np.abs(np.diff(pairs)) > EXTREME_SDS * sd
        yield leap & [False, True], f"over {EXTREME_SDS} SDs of {significant(sd)} from the baseline"
        return
    means = np.array([norms.mean_1, norms.mean_1 if norms.mean_2 is None else norms.mean_2])[: pairs.shape[1]]
    where = f"where the norms have a mean of {significant(norms.mean_1)} and an SD of {significant(norms.sd_1)}"
    # On a wide scale, zero is only a few SDs from the mean, and so are seconds among milliseconds.
    fits = np.any([np.abs(pairs * unit - means) < EXTREME_SDS * sd for unit in _UNITS], axis=0)
    yield fraction & fits & (pairs > 0) & (pairs < means / 30) & (means > sd), f"as if in another unit, {where}"
    yield np.abs(pairs - means) > EXTREME_SDS * sd, where


def _zeros(scores: Array, battery: Sequence[Measure]) -> Iterator[Implausible]:
    """Doubt a visit or a test with nothing but zeros, which often stand for a test that was not given."""
    taken, zero = ~np.isnan(scores), scores == 0
    for visit, name in enumerate(comparison_of(scores.shape[1]).visits):
        blank = (zero[:, visit].sum(axis=1) > 1) & (zero == taken)[:, visit].all(axis=1)
        if blank.any():
            people, tests = np.nonzero(zero[:, visit] & blank[:, None])
            rows = f" in {blank.sum():,} of {len(scores):,} cases" if len(scores) > 1 else ""
            yield Implausible(f"a {name} of 0 on every test{rows}", (people, np.full(len(people), visit), tests))
        for test, measure in enumerate(battery):
            people = np.flatnonzero(zero[:, visit, test] & ~blank)
            if len(people) >= 10 and (zero == taken)[:, visit, test].all():
                cells = (people, np.full(len(people), visit), np.full(len(people), test))
                yield Implausible(f"a {name} of 0 for everyone on {quoted(measure.name)}", cells)


def first_topic(doubts: Iterable[Implausible]) -> str:
    """What to ask about first. A slip in the norms makes good scores look odd."""
    return min((doubt.about for doubt in doubts), key=list(_ENDINGS).index)


def question(doubts: Collection[Implausible], ids: Sequence[object] = ()) -> str:
    """The text that asks about the `first_topic`. With `ids`, it names the people."""
    lines, topic = [], first_topic(doubts)
    for doubt in (doubt for doubt in doubts if doubt.about == topic):
        people = listed((quoted(ids[row]) for row in np.unique(doubt.cells[0])), most=4) if ids else ""
        lines.append(f"- {doubt.text} ({people})" if people else f"- {doubt.text}")
    return "\n".join([f"Please check these {topic} first:", *lines, "", _ENDINGS[topic]])
