"""Specs to the JSON of a choices file, and back. docs/saved-choices.md describes the format."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from mic_core.errors import InputError, quoted
from mic_core.specs.base import Spec
from mic_core.specs.battery import BatterySpec
from mic_core.specs.frozen import FrozenMap, thaw
from mic_core.specs.migration import from_version_1
from mic_core.specs.reshaping import Reshaping
from mic_core.specs.study import StudySpec
from mic_core.specs.trial import TrialSpec
from mic_core.tables.options import Options

FORMAT = "mic-dashboard choices"
VERSION = 2
MOST_SPECS = 100
MOST_BYTES = 2_000_000

AnySpec = Spec | BatterySpec

_KINDS: dict[str, type[AnySpec]] = {"study": StudySpec, "trial": TrialSpec, "battery": BatterySpec}
_NOT_CHOICES = "This is not a file of saved choices. Choose the .json file that Save choices gave you."


def save_specs(specs: Iterable[AnySpec], *, as_list: bool = False) -> str:
    """Write specs as the JSON text of a choices file.

    Parameters
    ----------
    specs : iterable of Spec
        Such as ``[result.spec]``.
    as_list : bool, default False
        Mark the file as a list, even if it holds a single spec.

    Returns
    -------
    str
        JSON with a format version. It holds names of columns, codes and settings, and no patient's row.
        `load_specs` reads it, as does the dashboard.
    """
    given = list(specs) if isinstance(specs, Iterable) else [None]
    if not all(isinstance(spec, AnySpec) for spec in given):
        raise InputError("Give a list of specs, such as [result.spec].")
    _check_count(len(given))
    # Defaults are written too, so that a later release with other defaults gives the same analysis.
    saved = [{"kind": spec.kind} | {f.name: _encode(getattr(spec, f.name)) for f in fields(spec)} for spec in given]
    heading = {"format": FORMAT, "version": VERSION} | ({"list": True} if as_list else {})
    return json.dumps(heading | {"specs": saved}, indent=1, ensure_ascii=False) + "\n"


def load_specs(text: str | bytes) -> list[Any]:
    """Read the specs of a choices file.

    Parameters
    ----------
    text : str or bytes
        What `save_specs` or the dashboard's Save choices gave: the content, not a path.

    Returns
    -------
    list of Spec
        Pass each to `run`, with the data.

    Raises
    ------
    InputError
        If the text is not a choices file, holds an impossible choice, or comes from a newer release.
    """
    if not isinstance(text, str | bytes):
        raise InputError("Give the content of a choices file, as text or bytes.")
    if len(text) > MOST_BYTES:
        raise InputError(f"A choices file has at most {MOST_BYTES // 10**6} MB. {_NOT_CHOICES}")
    try:
        saved = json.loads(text.encode() if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise InputError(_NOT_CHOICES) from error
    if not isinstance(saved, dict) or saved.get("format") != FORMAT or not isinstance(saved.get("specs"), list):
        raise InputError(_NOT_CHOICES)
    if (version := saved.get("version")) not in (1, VERSION):
        raise InputError(
            f"These choices are in format version {quoted(version)}, and this release reads versions 1 to "
            f"{VERSION}. Update the dashboard."
        )
    _check_count(len(saved["specs"]))
    try:
        return [_decode(version, **entry) for entry in saved["specs"]]
    except InputError:
        raise
    except (TypeError, ValueError, KeyError, RecursionError) as error:
        raise InputError(
            "The saved choices hold a setting that this release does not know, or lack one that it needs. The file "
            "may have been edited, or come from a newer release."
        ) from error


def _check_count(count: int) -> None:
    if count > MOST_SPECS:
        raise InputError(f"A choices file holds at most {MOST_SPECS} results, and this is {count:,}.")


def _encode(value: Any) -> Any:
    """JSON's keys are text, so a dict with other keys becomes a list of pairs."""
    plain = thaw(value)
    return list(plain.items()) if isinstance(value, Mapping) and not all(isinstance(k, str) for k in value) else plain


def _decode(version: int, /, kind: str, **values: Any) -> AnySpec:
    mappings = {declared.name for declared in fields(_KINDS[kind]) if isinstance(declared.default, FrozenMap)}
    values |= {name: dict(values[name]) for name in mappings & set(values)}
    spec = _KINDS[kind](**values)
    if isinstance(spec, BatterySpec):
        return spec
    Options(**spec.reading)
    names = [*spec.needed_columns, *spec.missing, *spec.real, *spec.confirmed]
    if spec.reshaping:
        reshaping = Reshaping(**spec.reshaping)
        names += [*reshaping.key_columns, *(reshaping.where or ())]
    if not all(isinstance(name, str | int) for name in names) or "header" in spec.reading:
        raise TypeError("A column is not given by its name.")
    if version == 1 and isinstance(spec, StudySpec):
        return from_version_1(spec, names_its_lead=values.get("lead") is not None)
    return spec
