"""A short Python script that gives the numbers on the page. Every name and value goes in as a literal."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mic_core.version import __version__
from mic_core.words.mic_tables import Analysis


def reproducing_script(analysis: Analysis) -> str:
    result, table = analysis.result, analysis.table
    scoring, anchoring, resampling = result.study.scoring, result.study.anchoring, result.resampling
    study: dict[str, Any] = {"change": scoring.change}
    if scoring.has_items:
        study = {"baseline": scoring.baseline, "follow_up": scoring.follow_up, "combine": scoring.combine}
    elif scoring.change is None:
        study = {"baseline": scoring.baseline[0], "follow_up": scoring.follow_up[0]}
    optional = {
        "reverse": scoring.reverse,
        "prorate": scoring.prorate,
        "missing": scoring.missing,
        "real": scoring.real,
    }
    study |= {name: value for name, value in optional.items() if value}
    study |= {
        name: getattr(anchoring, name) for name in ("anchor", "changed", "unchanged", "higher_is_better", "direction")
    }
    study |= {"confidence_level": resampling.confidence_level, "seed": resampling.seed}

    lines = [
        f"import mic_core as mc  # made with version {__version__}",
        "",
        f"table = mc.read_table({', '.join([_literal(table.name), *_arguments(analysis.reading)])})",
    ]
    if analysis.reshaping:
        lines.append(f"table = mc.to_wide(table, {', '.join(_arguments(analysis.reshaping))})")
    lines += ["study = dict(", *(f"    {argument}," for argument in _arguments(study)), ")"]
    options = {"n_resamples": resampling.n_resamples}
    stated = {
        "anchor_reliability": None if result.latent else result.anchor_reliability,
        "score_reliability": None if result.reliability_is_alpha else result.score_reliability,
    }
    arguments = _arguments(options | {name: value for name, value in stated.items() if value is not None})
    if result.latent:
        lines.append(
            f"latent = mc.estimate_latent_mic(table, **study, n_resamples={result.latent.resampling.n_resamples})"
        )
        arguments.append("anchor_reliability=latent")
    lines += [f"result = mc.estimate_mic(table, **study, {', '.join(arguments)})", "print(result.to_frame())"]
    if subgroups := analysis.subgroups:
        split = {"by": subgroups.by} | ({"leave_out": subgroups.left_out} if subgroups.left_out else {})
        lines += [
            f"subgroups = mc.compare_subgroups(table, result, {', '.join(_arguments(split))})",
            "for name, part in subgroups.results.items():",
            '    print(name, part.to_frame(), sep="\\n")',
        ]
    return "\n".join(lines) + "\n"


def _arguments(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={_literal(value)}" for name, value in values.items()]


def _literal(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_literal, value)) + "]"
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return repr(value if isinstance(value, int | float) else str(value))
