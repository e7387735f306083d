"""A short Python script that gives the numbers on the page. Every name and value goes in as a literal."""

import textwrap
from collections.abc import Sequence

from mic_core.examples import bundled_name
from mic_core.specs.base import Spec
from mic_core.specs.battery import BatterySpec
from mic_core.specs.saving import AnySpec
from mic_core.version import __version__

SCRIPT_NAME = "mic_analysis.py"
HOW_TO_RUN = (
    "Save the script beside your data file. In that folder, type `python3 DASHBOARD/run.py mic_analysis.py`, where "
    "DASHBOARD is the dashboard's own folder (on Windows, `py` for `python3`). If you installed it with pip, type "
    "`python mic_analysis.py`."
)


def script(
    spec: AnySpec | Sequence[Spec], file_name: str, controls_name: str | None = None, lacking: Sequence[str] = ()
) -> str:
    """It prints every sentence and table of the result. It reads its files from the current folder, or an example's.

    Several specs give one report, which names the results that it is `lacking`.
    """
    is_list = isinstance(spec, Sequence)
    specs = list(spec) if isinstance(spec, Sequence) else [spec]
    spec = specs[0]
    if isinstance(spec, BatterySpec):
        data = _data(file_name, spec.group.get("digest", ""))
        data += f", controls={_data(controls_name, spec.controls['digest'])}" if controls_name else ""
    else:
        data = _data(file_name, spec.digest)
    examples = "from mic_core.examples import example_data\n" if "example_data(" in data else ""
    if not is_list:
        analysis = f"spec = {_literal(spec)}\nresult = mc.run(spec, {data})\n"
    else:
        literals = textwrap.indent("".join(f"{_literal(one)},\n" for one in specs), "    ")
        analysis = f"specs = [\n{literals}]\nresult = mc.run(specs, {data})\n"
    if lacking:
        analysis += f"result = mc.Results(result, lacking={list(lacking)!r})\n"
    return (
        f"# Made by MIC Dashboard {__version__}. In the data's folder, run one of:\n"
        "#   python3 DASHBOARD/run.py mic_analysis.py    (DASHBOARD is the dashboard's own folder)\n"
        "#   python mic_analysis.py                      (if you installed it with pip)\n"
        f"import sys\n\nimport mic_core as mc\n{examples}\n"
        f"{analysis}"
        'if hasattr(sys.stdout, "reconfigure"):  # The output of a notebook has no encoding to set.\n'
        '    sys.stdout.reconfigure(encoding="utf-8")\n'
        "print(mc.report_text(result))\n"
    )


def _literal(spec: AnySpec) -> str:
    arguments = "".join(f"    {name}={value!r},\n" for name, value in spec.arguments().items() if name != "digest")
    return f"mc.{type(spec).__name__}(\n{arguments})"


def _data(file_name: str, digest: str) -> str:
    return f"example_data({bundled!r})" if (bundled := bundled_name(digest)) else repr(file_name)
