"""The two statements that give a published MIC its direction."""

from typing import Any

from mic_core.specs.study import DIRECTIONS
from mic_core.ui import fields
from mic_core.ui.draft import Draft


def direction_radios(draft: Draft, start: bool | None, whose: str = "") -> tuple[Any, str]:
    """Whether higher is better, which is None until the user says, and what the MIC is for."""
    ways = {True: "Higher is better", False: "Lower is better"}
    help = "Higher is better for function or quality of life, and lower for pain or symptoms."
    better = fields.radio(draft.choice("better", start=start), f"Which way is better{whose}?", ways, help)
    choice, help = draft.choice("direction", start=DIRECTIONS[0]), "Which group the proportion counts."
    label = "The MICs are for" if whose else "The MIC is for"
    return better, fields.radio(choice, label, {name: name for name in DIRECTIONS}, help)
