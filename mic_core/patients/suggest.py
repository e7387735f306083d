"""The columns that may hold the score and the anchor. A page fills in a sole candidate, and offers several."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from mic_core.patients.baseline_columns import is_named_after, is_on_scale_of
from mic_core.patients.ids import RESHAPED_IDS
from mic_core.patients.numbers import mostly_numbers
from mic_core.patients.series import Series, find_series
from mic_core.patients.visit_names import (
    from_another_visit,
    measure_name,
    names_the_baseline,
    split_visit,
    stated_time,
    words_of,
)
from mic_core.patients.wide_names import follow_up_columns, paired_columns, visits_of
from mic_core.tables.table import Table

MOST_ANCHOR_VALUES = 25

_ANCHOR_WORDS = (
    r"anchor|global|gpc|gpe|groc?\b|pgic|transition|trat|suc+ess|improv|recover|rating|change|better|pgis|severity"
)
_STATE_WORDS = r"\bpass\b|accept|satisf"
_CHANGE_WORDS = r"change|delta|diff"
_MOST_ITEM_VALUES = 12
_FEWEST_ITEMS = 3
_ROWS_TO_LOOK_AT = 20_000


@dataclass(frozen=True)
class Candidates:
    """What a field may hold. Each option is a list of columns: one total, or the items of a questionnaire."""

    options: list[list[str]]
    is_certain: bool = True
    """False if even a sole option is only offered."""

    @property
    def sole(self) -> list[str] | None:
        """What the field may be filled in with."""
        return self.options[0] if self.is_certain and len(self.options) == 1 else None


@dataclass(frozen=True)
class Suggestions:
    """The candidates for each field of a form, in a table with a row per patient."""

    columns: list[str]
    totals: Candidates
    items: Candidates
    """Both are at baseline."""
    changes: Candidates
    anchors: list[str]
    state_anchors: list[str]
    groupings: list[str]
    """Columns with few enough values to be an anchor or to split by."""
    descriptive: list[str]
    """Columns of numbers, or of a few categories, which can describe the patients."""
    numeric: list[str]
    follow_ups: dict[str, list[str]]
    """By a baseline column: the same measure at its later visits."""
    measures: dict[str, str]
    """What each column of a series measures, whichever the visit."""

    def follow_ups_of(self, baseline: Sequence[str]) -> Candidates:
        """The same total, or all the same items, at each later visit."""
        later = [self.follow_ups.get(name, []) for name in baseline]
        if len(set(map(len, later))) != 1:
            return Candidates([])
        return Candidates([list(visit) for visit in zip(*later, strict=True)])

    def at_follow_up(self, baselines: Candidates) -> Candidates:
        """Each of these scores at each later visit, for a state."""
        options = [tuple(later) for option in baselines.options for later in self.follow_ups_of(option).options]
        return Candidates([list(option) for option in dict.fromkeys(options)], baselines.is_certain)


def suggest_columns(table: Table) -> Suggestions:
    """The names pair the columns of a wide file. A reshaped table has the visits that the user chose."""
    frame = table.frame.loc[:, ~table.frame.columns.duplicated()].head(_ROWS_TO_LOOK_AT)
    names, distinct = list(frame.columns), frame.nunique().to_dict()
    numeric = [name for name in names if mostly_numbers(frame[name])]
    described = {name: f"{words_of(name)} {table.variable_labels.get(name, '').casefold()}" for name in names}
    ratings = {name for name in names if re.search(f"{_ANCHOR_WORDS}|{_CHANGE_WORDS}", described[name])}
    may_be_scores = [
        name for name in names if distinct[name] > 1 and (name in numeric or distinct[name] <= _MOST_ITEM_VALUES)
    ]
    if visits_of(frame):
        series = _reshaped_series(frame, may_be_scores, numeric)
    else:
        series = _wide_series(may_be_scores, ratings)

    questionnaires = _questionnaires(series, distinct)
    in_questionnaires = [item for items in questionnaires for item in items]
    totals = [one for one in series if one not in in_questionnaires and set(one.baselines) <= set(numeric)]
    # A score with many values is offered before a single question.
    totals.sort(key=lambda one: distinct[one.baselines[0]] <= _MOST_ITEM_VALUES)
    follow_ups: dict[str, list[str]] = defaultdict(list)
    for one in series:
        for baseline in one.baselines:
            follow_ups[baseline] += [name for name in one.follow_ups if name != baseline]

    groupings = [name for name in names if 2 <= distinct[name] <= 2 * MOST_ANCHOR_VALUES]
    items = {name for item in in_questionnaires for name in (*item.baselines, *item.follow_ups)}
    later = follow_up_columns(frame) if visits_of(frame) else names
    questions = [name for name in groupings if name in later and name not in items]
    changes = [name for name in numeric if name in later and re.search(_CHANGE_WORDS, described[name])]
    return Suggestions(
        columns=names,
        totals=Candidates(
            [[name] for name in dict.fromkeys(name for one in totals for name in one.baselines)],
            all(one.has_certain_baseline for one in totals),
        ),
        items=Candidates(
            [[item.baselines[0] for item in items] for items in questionnaires],
            all(map(_are_numbered, questionnaires)),
        ),
        changes=Candidates([[name] for name in changes if distinct[name] > _MOST_ITEM_VALUES or len(changes) == 1]),
        anchors=[name for name in questions if re.search(_ANCHOR_WORDS, described[name])],
        state_anchors=[name for name in questions if re.search(_STATE_WORDS, described[name])],
        groupings=groupings,
        descriptive=[name for name in names if name in numeric or distinct[name] <= _MOST_ITEM_VALUES],
        numeric=numeric,
        follow_ups=dict(follow_ups),
        measures={name: one.name for one in series for name in (*one.baselines, *one.follow_ups)},
    )


def _wide_series(names: Sequence[str], ratings: Collection[str]) -> list[Series]:
    """A rating or a change is no score's visit, unless it has a baseline of its own name."""
    rated_at_baseline = {split_visit(name)[0] for name in ratings if _is_early(name)}
    return find_series([name for name in names if name not in ratings or split_visit(name)[0] in rated_at_baseline])


def _is_early(name: str) -> bool:
    time = split_visit(name)[1]
    return time is not None and time <= 1


def _reshaped_series(frame: pd.DataFrame, names: Sequence[str], numeric: Collection[str]) -> list[Series]:
    pairs = {name: pair for name, pair in paired_columns(frame).items() if set(pair) <= set(names)}
    series = [
        Series(name, [first], [second], has_certain_baseline=True)
        for name, (first, second) in pairs.items()
        if _may_be_a_score(frame[first], frame[second])
    ]
    if len(visits_of(frame)) == 1:
        paired = {name for pair in pairs.values() for name in pair}
        ids = frame.attrs[RESHAPED_IDS]
        unpaired = [name for name in names if name in numeric and name not in paired and name not in ids]
        series += _loosely_paired(frame, unpaired, by_values=not series)
    return series


def _loosely_paired(frame: pd.DataFrame, names: Sequence[str], *, by_values: bool) -> list[Series]:
    """For a baseline in a column whose name is not simply the score's and the visit's.

    One that is called just "baseline" may be that of any score. The others are only offered, since "age_baseline" and
    "pain_duration" are no baselines of "pain".
    """
    sources = {name: source for name, source in follow_up_columns(frame).items() if name in names}
    constant = [name for name in names if name not in sources]
    bare = [name for name in constant if names_the_baseline(name) and not split_visit(name)[0]]
    series = []
    for name in constant:
        later = [column for column, source in sources.items() if is_named_after(name, source)]
        if not later and names_the_baseline(name):
            later = list(sources)
        if not later and by_values and not bare:
            later = [column for column in sources if is_on_scale_of(frame, name, column)]
        if later:
            series.append(Series(name, [name], later, has_certain_baseline=name in bare))
    return series


def _may_be_a_score(baseline: pd.Series, follow_up: pd.Series) -> bool:
    """A column such as the age is the same at both visits. One that numbers the file's rows never repeats a value."""
    if baseline.equals(follow_up):
        return False
    values = pd.concat([baseline, follow_up]).dropna()
    if not pd.api.types.is_numeric_dtype(values) or (values % 1).any():
        return True
    # Among so few possible values, scores would repeat.
    is_crowded = values.max() - values.min() < len(values) ** 2 / 20
    return not (values.is_unique and is_crowded)


def _questionnaires(series: Sequence[Series], distinct: Mapping[str, int]) -> list[list[Series]]:
    """The sets of measures that have few values and whose names start alike, with the largest first."""
    by_start = defaultdict(list)
    for one in series:
        if one.has_certain_baseline and all(distinct[name] <= _MOST_ITEM_VALUES for name in one.follow_ups):
            by_start[re.sub(r"\d", "", words_of(one.name)).strip()[:2]].append(one)
    return sorted((items for items in by_start.values() if len(items) >= _FEWEST_ITEMS), key=len, reverse=True)


def _are_numbered(items: Sequence[Series]) -> bool:
    """Names that differ only in a number are one questionnaire's. "pain" and "pain at night" need not be."""
    return len({re.sub(r"\d+", "", item.name) for item in items}) == 1


def likely_anchors(anchors: Sequence[str], follow_up: Sequence[str]) -> list[str]:
    """Those of the follow-up's visit. Any that name the score go alone, as "globalNA" does for "NAupset"."""
    stems = [measure_name(name).split() for name in follow_up]

    def shared_words(anchor: str) -> int:
        words = [word for word in measure_name(anchor).split() if len(word) > 1]
        return sum(all(any(part.startswith(word) for part in stem) for stem in stems) for word in words)

    later = [name for name in anchors if (stated_time(name) or 0) >= 0]
    at_visit = [name for name in later if not from_another_visit(name, follow_up[0])]
    most = max(map(shared_words, at_visit), default=0)
    return [name for name in at_visit if shared_words(name) == most]
