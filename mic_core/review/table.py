"""A reviewer's table of papers, under the headings that people give it, to texts under our own."""

import re
from collections.abc import Mapping
from contextlib import suppress

import pandas as pd

from mic_core.checks import check_choice
from mic_core.errors import InputError, listed, plain, quoted
from mic_core.review.papers import HEADINGS, UNCLEAR
from mic_core.tables.build import had_percent_sign
from mic_core.tables.export import unguard_text
from mic_core.tables.headings import match_headings, name_key

MOST_PAPERS = 200

ROLES = HEADINGS | {
    "year": "Year",
    "predictive": "Predictive MIC",
    "roc": "ROC MIC",
    "percent": "Percent changed",
    "count": "Number changed",
    "n": "Number of patients",
    "changed": "Count or percent?",
}
"""What a column can hold."""

_WORDS = {"improvement": "(changed|improved)", "deterioration": "(changed|deteriorated|worse(ned)?)"}


def _spellings(direction: str) -> dict[str, str]:
    """Patterns for a whole heading, in lower case and with only its letters and digits."""
    mic, changed = "(mic|mcid|mid)", _WORDS[direction]
    return {
        "paper": "paper|study|authors?(year)?|firstauthor|reference|source|name|label",
        "year": "(publication)?year",
        "mic": f"(published)?{mic}",
        "predictive": f"predictive{mic}?|{mic}pred(ictive)?",
        "roc": f"roc(based)?{mic}|{mic}roc",
        "method": f"{mic}?(method|type|kind)",
        "sd_change": "sd|sd(of)?change(score)?|changesd",
        "proportion": f"proportion|(proportion|prop|p|share){changed}",
        "percent": f"(percent(age)?|pct){changed}|{changed}percent",
        "count": f"(nn?|number){changed}|{changed}nn?",
        "changed": changed,
        "n": "n|samplesize|patients",
        "correlation": "r|rpb|(anchor)?correlation(withanchor)?",
        "mean_changed": f"mean(change)?(of|in)?{changed}",
        "mean_others": f"mean(change)?(of|in)?(others|stable|(un|not){changed})",
        "auc": "auc|rocauc|auroc",
        "anchor_reliability": "anchorreliability",
    }


def likely_roles(headings: list[object], direction: str) -> dict[int, str]:
    """What each column holds, by its place. Of two columns that could hold the same figure, neither is taken."""
    spellings = _spellings(direction)
    roles: dict[int, str] = {}
    keys = [name_key(heading) for heading in headings]
    spelled = [
        str(heading).replace("%", " percent ") if re.fullmatch(spellings["changed"], key) else heading
        for heading, key in zip(headings, keys, strict=True)
    ]
    for role, pattern in spellings.items():
        with suppress(InputError):
            roles |= dict.fromkeys(match_headings(spelled, {role: pattern}).values(), role)
    # Of several columns that could name the paper, such as the author and the source, the first does.
    names = [place for place, key in enumerate(keys) if re.fullmatch(spellings["paper"], key)]
    return roles if "paper" in roles.values() else roles | dict.fromkeys(names[:1], "paper")


def as_texts(frame: pd.DataFrame) -> pd.DataFrame:
    """Every cell as someone would type it."""
    return frame.astype(object).map(_as_text)


def _as_text(cell: object) -> str:
    return "" if pd.isna(cell) else plain(cell).strip()


def paper_table(
    frame: pd.DataFrame, direction: str = "improvement", columns: Mapping[str, str | None] | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """Texts under the keys of `HEADINGS`, and the headings that were not used, or not in every row.

    `columns` says what some headings hold, by the keys of `ROLES`. None leaves one out.
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError("The papers must be a pandas DataFrame, such as read_table returns.")
    check_size(len(frame))
    roles = column_roles(list(frame.columns), direction, columns or {})
    if not {"mic", "predictive", "roc"} & set(roles.values()):
        match_headings(frame.columns, {"mic": _spellings(direction)["mic"]})  # It names two that could be the MIC.
        raise InputError(
            f"No column is named MIC. Use these headings: {listed(HEADINGS.values(), most=len(HEADINGS))}."
        )
    rows, passed_over = [], set() if "count" in roles.values() else {"n"}
    for texts in zip(*(_texts(frame, place) for place in roles), strict=True):
        row, others = _row(dict.fromkeys(ROLES, "") | dict(zip(roles.values(), texts, strict=True)))
        rows.append(row)
        passed_over |= others
    unused = [str(name) for place, name in enumerate(frame.columns) if roles.get(place) in (None, *passed_over)]
    return pd.DataFrame(rows, columns=list(HEADINGS), dtype=object), unused


def _row(cells: dict[str, str]) -> tuple[dict[str, str], set[str]]:
    """One paper's cells by role, as a row under our own headings. The set holds the roles whose figure gave way."""
    mics = {role: cells[role] for role in ("predictive", "roc", "mic")}
    # A share cannot be over 1, so such a figure under a heading that names a share is a percentage.
    shares = {
        "proportion": _marked(cells["proportion"], "%", least=10),
        "percent": _marked(cells["percent"], "%", least=1),
        "count": f"{cells['count']}/{cells['n'] or '?'}" if cells["count"].isdigit() else cells["count"],
        "changed": _marked(cells["changed"], UNCLEAR, least=1),
    }
    mic, share = _first_given(mics), _first_given(shares)
    row = cells | {
        "paper": cells["paper"] if cells["year"] in cells["paper"] else f"{cells['paper']} {cells['year']}".strip(),
        "mic": mics[mic],
        "method": {"roc": "ROC", "predictive": "predictive"}.get(mic if mics[mic] else "", cells["method"]),
        "proportion": shares[share],
        **{name: _marked(cells[name], "%", least=10) for name in ("auc", "anchor_reliability")},
    }
    return row, {role for role, text in (mics | shares).items() if _has_figure(text)} - {mic, share}


def column_roles(headings: list[object], direction: str, stated: Mapping[str, str | None]) -> dict[int, str]:
    """`likely_roles`, with what the user has stated in their place."""
    if strangers := [name for name in stated if name not in map(str, headings)]:
        raise InputError(f"The table has no column {quoted(strangers[0])}.")
    chosen = [check_choice(role, "content of a column", ROLES) for role in stated.values() if role is not None]
    if twice := [role for role in chosen if chosen.count(role) > 1]:
        raise InputError(f"Two columns are said to hold {ROLES[twice[0]]}. Choose one of them.")
    likely = {place: role for place, role in likely_roles(headings, direction).items() if role not in chosen}
    roles = {place: stated.get(str(heading), likely.get(place)) for place, heading in enumerate(headings)}
    return {place: role for place, role in roles.items() if role is not None}


def _texts(frame: pd.DataFrame, place: int) -> list[str]:
    texts = [_with_sign_of_heading(_as_text(cell), frame.columns[place]) for cell in frame.iloc[:, place].tolist()]
    signed = had_percent_sign(frame, place)
    return [f"{text.rstrip('%')}%" if sign else unguard_text(text) for text, sign in zip(texts, signed, strict=True)]


def _with_sign_of_heading(text: str, heading: object) -> str:
    """Under "n (%)", papers print 68 (45.3) for 68 (45.3%)."""
    return re.sub(r"(?<=\d)\)$", "%)", text) if re.search(r"(?i)\bn[o.]*\s*\(%\)", str(heading)) else text


def _first_given(texts: dict[str, str]) -> str:
    """The first role with a figure, or else the first with any text."""
    return max(texts, key=lambda role: (_has_figure(texts[role]), bool(texts[role])))


def _has_figure(text: str) -> bool:
    return any(map(str.isdigit, text))


def _marked(text: str, mark: str, *, least: float) -> str:
    """Put the mark after a bare number that is at least this large."""
    return text + mark if re.fullmatch(r"\d+([.,]\d+)?", text) and float(text.replace(",", ".")) >= least else text


def check_size(rows: int) -> None:
    if rows > MOST_PAPERS:
        raise InputError(f"A review holds at most {MOST_PAPERS} papers, and this table has {rows:,} rows.")
