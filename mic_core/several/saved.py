"""A paper's parts in a file of saved choices, where they stand beside its specs."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from mic_core.several.lists import paper_of
from mic_core.several.paper import AnchorPart, Combination, FollowUp, Kept, MeasurePart, WholePaper
from mic_core.several.product import kept_specs, specs_of
from mic_core.specs.saving import load_specs, save_specs
from mic_core.specs.study import StudySpec
from mic_core.tables.table import Table


def all_specs(paper: WholePaper, table: Table) -> list[StudySpec]:
    """The paper's own, and then the kept ones."""
    own = [spec for spec in specs_of(paper, table).values() if isinstance(spec, StudySpec)]
    return [*own, *kept_specs(paper, own, table).values()]


def save_paper(paper: WholePaper, table: Table) -> str:
    """The text of the file. `load_specs` reads its specs, and `open_paper` its parts."""
    kept = [{"spec": save_specs([kept.spec]), "left_out": kept.left_out} for kept in paper.kept]
    parts = _encoded(asdict(replace(paper, kept=[])) | {"kept": kept})
    saved = json.loads(save_specs(all_specs(paper, table))) | {"paper": parts}
    return json.dumps(saved, indent=1, ensure_ascii=False) + "\n"


def open_paper(specs: Sequence[StudySpec], parts: Any, table: Table) -> WholePaper:
    """From the saved `parts`, if they give these very specs. A file that was edited goes by its specs."""
    try:
        paper = _decoded_paper(parts)
        if set(all_specs(paper, table)) == set(specs):
            return paper
    except (TypeError, ValueError, LookupError, AttributeError, RecursionError):
        pass
    return paper_of(specs, table)


def _encoded(value: Any) -> Any:
    """JSON's keys are text, so a dict becomes a list of pairs."""
    if isinstance(value, dict):
        return {"pairs": [[key, _encoded(item)] for key, item in value.items()]}
    return list(map(_encoded, value)) if isinstance(value, list | tuple) else value


def _decoded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _decoded(item) for key, item in value["pairs"]}
    return list(map(_decoded, value)) if isinstance(value, list) else value


def _decoded_paper(parts: Any) -> WholePaper:
    saved = _decoded(parts)
    for name, kind in (("scores", MeasurePart), ("anchors", AnchorPart), ("follow_ups", FollowUp)):
        saved[name] = {int(number): kind(**part) for number, part in saved[name].items()}
    saved["dropped"] = list(map(Combination._make, saved["dropped"]))
    saved["kept"] = [Kept(load_specs(kept["spec"])[0], kept["left_out"]) for kept in saved["kept"]]
    return WholePaper(**saved)
