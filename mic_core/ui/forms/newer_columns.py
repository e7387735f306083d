"""A later version of a file may add a visit. The earlier choice of columns must not pass over it unseen."""

from collections.abc import Sequence
from functools import partial

from mic_core.errors import quoted
from mic_core.patients.visit_names import higher_number
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.forms.offers import Offer


def check_no_newer_columns(
    draft: Draft, chosen: Sequence[Choice], names: Sequence[str], *, is_another_file: bool, are_items: bool = False
) -> None:
    """Ask about a column that the user has not seen, if it differs from a `chosen` one only in its number.

    `names` are the file's unused columns. If the choices were loaded from another file, none of them has been seen.
    Items move to another visit only together.
    """
    seen = draft.choice("columns seen", start=[] if is_another_file else list(names))
    unseen = sorted(set(names).difference(seen.get()))
    by_number: dict[str, dict[Choice, str]] = {}
    for choice in chosen:
        for name in unseen:
            if number := higher_number(choice.get(), name):
                by_number.setdefault(number, {})[choice] = name
    visits = [moves for moves in by_number.values() if not are_items or len(set(moves.values())) == len(chosen)]

    def use(moves: dict[Choice, str]) -> None:
        seen.set([*seen.get(), *unseen, *(choice.get() for choice in moves)])
        for choice, name in moves.items():
            choice.set(name)

    if not visits:
        use({})
        return
    choice, newer = next(iter(visits[0].items()))
    answers = {f"Use {quoted(next(iter(moves.values())))}": partial(use, moves) for moves in visits}
    raise Offer(
        f"This file also has {quoted(newer)}, which differs from {quoted(choice.get())} only in its number. It may be "
        "a later visit. Which is to be used?",
        answers | {f"Keep {quoted(choice.get())}": partial(use, {})},
    )
