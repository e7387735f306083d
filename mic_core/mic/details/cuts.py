"""The answer at every possible cut of the anchor. That choice often matters more than the method."""

from dataclasses import dataclass
from typing import Any

from mic_core.errors import InputError
from mic_core.mic.analysis import analyse
from mic_core.mic.evidence import Evidence
from mic_core.mic.primary import with_fewer_inputs
from mic_core.mic.result import MicResult
from mic_core.mic.study import select_study


@dataclass(frozen=True, eq=False)
class Cut:
    changed: list[Any]
    """The answers that count as changed, from the least."""
    is_chosen: bool
    result: MicResult | None
    """None if the scores do not tell its groups apart."""


def every_cut(result: MicResult) -> list[Cut]:
    """From the most lenient cut to the strictest, among the same patients.

    There are none if the anchor has only two answers, or their order is unknown. The anchor's reliability belongs to
    one cut, so the others do without it, and without the item models.
    """
    study = result.study
    answers = [study.answers.values[code] for code in study.ordered_answers or ()]
    plain = with_fewer_inputs(study.spec, anchor_reliability=None, item_level=False, minimal=None, no_change=None)
    cuts = []
    for place in range(1, len(answers)) if len(answers) > 2 else ():
        changed = answers[place:]
        if (study.answers.rows_with(changed) == study.changed).all():
            cuts.append(Cut(changed, True, result))
            continue
        try:
            other = select_study(study.selection, plain.replace(changed=changed, unchanged=answers[:place]))
        except InputError:
            cuts.append(Cut(changed, False, None))
        else:
            cuts.append(Cut(changed, False, analyse(Evidence(other), headline_only=True)))
    return cuts
