"""The threshold of a trial. It is typed as a size, and its direction follows from which way is better."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import quoted
from mic_core.specs.study import orientation
from mic_core.specs.trial import TrialSpec
from mic_core.tables.typed import typed_number
from mic_core.ui import show
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.forms.questions import Unfinished
from mic_core.ui.forms.score_form import Scored
from mic_core.ui.trial.handover import Sent

MOST_THRESHOLDS = 6

_UNITS = {"points": "Points", "percent": "% of baseline"}
_ENDS = ("Its interval from", "Its interval to")
_DIRECTIONS = {"improvement": "Improved", "deterioration": "Deteriorated"}


def threshold_form(
    scored: Scored, sent: Sent | None, loaded: Sequence[TrialSpec], later: DeltaGenerator
) -> Callable[[], list[dict[str, Any]]]:
    """Draw the fields, the rarer ones in `later`. `loaded` are the specs that were saved for this score.

    What is returned reads them once the whole form is drawn, and gives the spec's fields for each threshold.
    """
    draft, is_state, better = scored.upload.draft, scored.scoring.is_state, scored.shared["higher_is_better"]
    unit = draft.choice("change_as", scored.measure, "points")
    direction = draft.choice("direction", start="improvement")
    if loaded and draft.choice("size", (scored.measure, loaded[0].is_state, loaded[0].direction)).get() is None:
        _fill(draft, scored.measure, loaded[0], [spec.threshold for spec in loaded])
    # The score that the study's threshold was last used on. The threshold follows when other columns are chosen.
    used_on = draft.choice("score of the sent threshold", sent.spec if sent else None)
    if sent and better is not None and (sent.due or _follows(sent, used_on.get(), scored)):
        if misfit := _misfit(sent.spec, scored):
            st.warning(misfit)
        else:
            unit.set(sent.spec.change_as)
            direction.set(sent.spec.direction)
            _fill(draft, scored.measure, sent.spec, sent.other_thresholds)
            sent.due = False

    place, beside = st.columns([3, 2], gap="xsmall", vertical_alignment="bottom")
    notes, further = st.container(), st.container()
    change_as, counted = "points", "improvement"
    if scored.scoring.baseline:
        help = "Points, or percent of the baseline. A baseline of 0 or less has no percentage, and is counted."
        with beside:
            change_as = fields.select(unit, "Measured in", list(_UNITS), help, _UNITS.__getitem__)
    more = later.expander("More about the threshold", key=draft.key("more about the threshold"))
    if not is_state:
        with more:
            help = "Deteriorated counts those who got worse by the threshold or more."
            counted = fields.radio(direction, "Count those who", _DIRECTIONS, help)
    sign, scope = orientation(better is not False, counted), (scored.measure, is_state, counted)
    main_size, other_sizes = draft.choice("size", scope), draft.choice("other sizes", scope)
    with place:
        label, help = _wording(is_state, None if better is None else sign)
        typed = fields.number(main_size, label, help, max_chars=30)
    with further:
        help = "Each is counted too, in the same table. Type a size in the same unit, and press Enter."
        look: dict[str, Any] = {"empty": "None", "accept_new_options": True, "max_selections": MOST_THRESHOLDS - 1}
        others = fields.several(other_sizes, "Other thresholds", [], help, **look)
    this_threshold = (scope, change_as, _without_percent_sign(typed.text))
    ends, source = draft.choice("ends", this_threshold), draft.choice("source", this_threshold)
    with more:
        help = "Optional, and a size like the threshold. The answer then says whether this uncertainty matters."
        interval = []
        for column, name in zip(st.columns(2, gap="xsmall"), _ENDS, strict=True):
            with column:
                interval.append(fields.number(ends.part(name), name, help, max_chars=30))
        origin = fields.text(source, "Its source", "Such as a paper. The report names it.", max_chars=400)
        level = draft.choice("confidence_level", start=0.95)
        help = "It applies to every confidence interval on this page."
        fields.select(level, "Confidence level", (0.9, 0.95, 0.99), help, lambda share: f"{100 * share:g}%")
    in_percent = [text for text in (typed.text, *others, *(end.text for end in interval)) if "%" in text]
    is_ambiguous = bool(in_percent) and change_as == "points" and not is_state
    if is_ambiguous:
        with notes:
            single = [main_size, *map(ends.part, _ENDS)]
            _ask_about_percent(in_percent[0], unit, single, other_sizes, has_baseline=bool(scored.scoring.baseline))
    between = None
    if not is_state:
        help = "Optional. The smallest difference between two arms' means that matters. It is not the MIC."
        with more:
            between = fields.number(
                draft.choice("between_groups", scored.measure),
                "Difference that matters between arms",
                help,
                max_chars=30,
            )
    if sent and typed.text and better is not None:
        sent.due = False
    if sent and origin == sent.spec.threshold_source:
        used_on.set(scored.measure)
        notes.info(show.markdown(f"This threshold is for {quoted(sent.score)}. Check that you chose its columns."))
    elif sent and not sent.due:
        if typed.text or used_on.get() == scored.measure:
            used_on.set(None)
        help = show.markdown(f"From Analyse a study: {sent.in_words}.")
        st.button("Use the study's threshold", help=help, on_click=sent.ask)

    def read() -> list[dict[str, Any]]:
        if is_ambiguous:
            raise Unfinished(f"Say what {quoted(in_percent[0])} means, with the buttons under the threshold.")
        if (size := _size(typed)) is None:
            raise Unfinished(f"Type the threshold. {_wording(is_state, sign)[1]}")
        turn = 1 if is_state else -sign if size < 0 else sign
        if turn < 0 < sign:
            notes.warning("The threshold is a size, so its minus sign is ignored. Check which way is better.")
        given = [turn * end for end in map(_size, interval) if end is not None]
        if len(given) == 1:
            more.caption("The interval is used once it has both ends.")
        shared = {
            "between_groups": between and between.number,
            "change_as": change_as,
            "direction": counted,
            "confidence_level": level.get(),
            "threshold_interval": (),
            "threshold_source": "",
        }
        main = {"threshold_interval": given if len(given) == 2 else (), "threshold_source": origin}
        sizes = [size, *(_size(fields.Typed(text, "Other thresholds")) for text in others)]
        thresholds = dict.fromkeys((one if is_state else sign * abs(one)) + 0.0 for one in sizes if one is not None)
        return [shared | {"threshold": one} | ({} if place else main) for place, one in enumerate(thresholds)]

    return read


def _wording(is_state: bool, sign: int | None) -> tuple[str, str]:
    """The field's label and help."""
    if is_state:
        side = "" if sign is None else f": a score of at {'least' if sign > 0 else 'most'}"
        return f"Threshold{side}", "The worst score that still counts as an acceptable state."
    way = "" if sign is None else f": a {'rise' if sign > 0 else 'fall'} of at least"
    return f"Threshold{way}", "The size of the smallest change that counts, such as a published MIC, without its sign."


def _size(typed: fields.Typed) -> float | None:
    return typed_number(_without_percent_sign(typed.text), typed.label.partition(":")[0])


def _without_percent_sign(text: str) -> str:
    return text.replace("%", "").strip()


def _ask_about_percent(text: str, unit: Choice, single: list[Choice], others: Choice, *, has_baseline: bool) -> None:
    """Ask what a typed % sign means. The answer sets the `unit`, and takes the sign out of the fields."""

    def settle(change_as: str) -> None:
        for choice in single:
            if isinstance(choice.get(), str):
                choice.set(_without_percent_sign(choice.get()))
        others.set(list(dict.fromkeys(map(_without_percent_sign, others.get() or []))))
        unit.set(change_as)

    question = f"Does {quoted(text)} mean a percentage of each patient's baseline, or points on a score in percent?"
    needs = "" if has_baseline else " A percentage of the baseline needs the scores of both visits."
    st.warning(show.markdown(question + needs))
    with st.container(horizontal=True, gap="xsmall"):
        help = "From 40 to 30 is a fall of 25% of the baseline. This applies to all the thresholds."
        st.button("Percent of baseline", help=help, on_click=settle, args=("percent",), disabled=not has_baseline)
        help = "From 40% to 30% is a fall of 10 points. This applies to all the thresholds."
        st.button("Points on the score", help=help, on_click=settle, args=("points",))


def _fill(draft: Draft, measure: Hashable, spec: TrialSpec, others: Sequence[float]) -> None:
    """Put a spec's threshold and any `others` into the fields, as the user would type it."""
    turn, scope = 1 if spec.is_state else spec.sign, (measure, spec.is_state, spec.direction)
    size = f"{turn * spec.threshold + 0.0:.15g}"
    draft.choice("size", scope).set(size)
    other_sizes = dict.fromkeys(f"{turn * other + 0.0:.15g}" for other in others if other != spec.threshold)
    draft.choice("other sizes", scope).set(list(other_sizes))
    ends = sorted(turn * end for end in spec.threshold_interval)
    draft.choice("ends", (scope, spec.change_as, size)).set(dict(zip(_ENDS, ends, strict=False)))
    draft.choice("source", (scope, spec.change_as, size)).set(spec.threshold_source)
    draft.choice("between_groups", measure).set(spec.between_groups)


def _follows(sent: Sent, used_on: Hashable, scored: Scored) -> bool:
    """Whether the study's threshold moves to newly chosen columns. It never replaces one that was typed for them.

    In the study's own file, other columns are known to be another score.
    """
    draft = scored.upload.draft
    if used_on in (None, scored.measure) or scored.table.digest == sent.spec.digest:
        return False
    return not draft.choice("size", (scored.measure, sent.spec.is_state, sent.spec.direction)).get()


def _misfit(sent: TrialSpec, scored: Scored) -> str:
    """Why the study's threshold cannot be used on these scores."""
    if sent.higher_is_better != scored.shared["higher_is_better"]:
        way = "higher" if sent.higher_is_better else "lower"
        return f"The study's threshold is not used: it is for a score where {way} is better. Check the columns."
    if sent.change_as == "percent" and not scored.scoring.baseline:
        return "The study's threshold is not used: it is a percentage, which needs the scores of both visits."
    if sent.is_state != scored.scoring.is_state:
        return f"The study's threshold is not used: it is for {'a state' if sent.is_state else 'a change'}."
    return ""
