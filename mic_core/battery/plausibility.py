"""Scores that are more likely a slip than a result. These rules only raise a question, and change no score."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mic_core.battery.norms import Controls, Measure
from mic_core.battery.reliable_change import Norms
from mic_core.errors import listed, plain, quoted
from mic_core.types import Array

EXTREME_SDS = 5
CAUSES = (
    "A typing error, a code for a missing score, or another unit can hide a decline. Correct them, or say that they "
    "are real."
)

_UNITS = (60, 100, 1000)
"""Seconds in a minute, percent in a proportion, and milliseconds in a second."""


@dataclass(frozen=True, eq=False)
class Implausible:
    text: str
    """Names the scores and why they are doubted, as part of a sentence."""
    cells: tuple[Array, Array, Array]
    """Their people, visits and tests, to index the scores with."""


def find_doubts(scores: Array, norms: Sequence[Measure] | Controls) -> list[Implausible]:
    """Among (people, 2, tests) scores. No score is doubted twice, nor is one that a control has too."""
    battery = norms.battery if isinstance(norms, Controls) else norms
    unseen = ~np.isnan(scores)
    if isinstance(norms, Controls):
        theirs = np.concatenate([norms.scores, norms.incomplete])
        for test in range(len(battery)):
            unseen[:, :, test] &= ~np.isin(scores[:, :, test], theirs[:, :, test])
    doubts = list(_zeros(scores, battery))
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


def _odd_scores(pairs: Array, norms: Norms) -> Iterator[tuple[Array, str]]:
    sd, fraction = max(norms.sd_1, norms.sd_2 or 0), np.abs(pairs - pairs.round()) > 1e-9
    if norms.mean_1 is None:
        # Without a mean, the scores can only be set against the SD and against each other.
        if fraction.any() and not (np.abs(pairs) >= sd / 5).any():
            yield np.ones_like(fraction), f"tiny beside the norms' SD of {sd:.4g}, as if in another unit"
        leap = np.abs(np.diff(pairs)) > EXTREME_SDS * sd
        yield leap & [False, True], f"over {EXTREME_SDS} SDs of {sd:.4g} from the baseline"
        return
    means = np.array([norms.mean_1, norms.mean_1 if norms.mean_2 is None else norms.mean_2])
    where = f"where the norms have a mean of {norms.mean_1:.4g} and an SD of {norms.sd_1:.4g}"
    # On a wide scale, zero is only a few SDs from the mean, and so are seconds among milliseconds.
    fits = np.any([np.abs(pairs * unit - means) < EXTREME_SDS * sd for unit in _UNITS], axis=0)
    yield fraction & fits & (pairs > 0) & (pairs < means / 30) & (means > sd), f"as if in another unit, {where}"
    yield np.abs(pairs - means) > EXTREME_SDS * sd, where


def _zeros(scores: Array, battery: Sequence[Measure]) -> Iterator[Implausible]:
    """Doubt a visit or a test with nothing but zeros, which often stand for a test that was not given."""
    taken, zero = ~np.isnan(scores), scores == 0
    for visit, name in enumerate(("baseline", "retest")):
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


def question(doubts: Iterable[Implausible], ids: Sequence[object] = ()) -> str:
    """The text that asks about these scores. With `ids`, it names the people."""
    lines = []
    for doubt in doubts:
        people = listed((quoted(ids[row]) for row in np.unique(doubt.cells[0])), most=4) if ids else ""
        lines.append(f"- {doubt.text} ({people})" if people else f"- {doubt.text}")
    return "\n".join(["Please check these scores first:", *lines, "", CAUSES])
