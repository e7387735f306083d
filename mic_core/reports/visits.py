"""Which visits a result was made from, for its answer and its Methods."""

from collections.abc import Iterable, Sequence

from mic_core.errors import listed, quoted
from mic_core.specs.base import Spec
from mic_core.trial.visits import visit_name


def visits_sentences(specs: Sequence[Spec]) -> list[str]:
    """For one score, at one follow-up visit or several. A wide file's visits go by their columns unless named."""
    follow_ups_by_baseline: dict[str, list[str]] = {}
    lone_visits: dict[str, list[str]] = {}
    for spec in specs:
        *baseline, follow_up = (visit_name(spec, visit) for visit in spec.visits)
        if baseline:
            follow_ups_by_baseline.setdefault(baseline[0], []).append(follow_up)
        else:
            lone_visits.setdefault(_before_lone_visit(spec), []).append(follow_up)
    are_columns = all(not spec.has_items and _goes_by_column(spec, visit) for spec in specs for visit in spec.visits)
    sentences = [
        f"The baseline score came from the column {quoted(baseline)}, and the follow-up from {_each(follow_ups)}."
        if are_columns
        else f"Change was measured from {quoted(baseline)} to {_each(follow_ups)}."
        for baseline, follow_ups in follow_ups_by_baseline.items()
    ]
    sentences += [f"{start} {_each(names)}." for start, names in lone_visits.items()]
    if any(spec.has_items and _goes_by_column(spec, visit) for spec in specs for visit in spec.visits):
        sentences.append("A visit is named here by its first item.")
    return sentences


def _before_lone_visit(spec: Spec) -> str:
    """A state has one visit, and so has a wide file's column of changes."""
    if _goes_by_column(spec, spec.visits[-1]):
        return f"{'The score' if spec.is_state else 'Change'} was taken from"
    return "The score was taken at" if spec.is_state else "Change was measured at"


def _goes_by_column(spec: Spec, visit: object) -> bool:
    return visit_name(spec, visit) in spec.columns


def _each(names: Iterable[str]) -> str:
    distinct = dict.fromkeys(names)
    return listed(map(quoted, distinct), most=len(distinct))
