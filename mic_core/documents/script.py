"""A short Python script that gives the numbers on the page. Every name and value goes in as a literal."""

from mic_core.examples import bundled_name
from mic_core.specs.base import Spec
from mic_core.version import __version__

HOW_TO_RUN = (
    "Save the script beside your data file. In that folder, type `python3 DASHBOARD/run.py mic_analysis.py`, where "
    "DASHBOARD is the dashboard's own folder (on Windows, `py` for `python3`). If you installed it with pip, type "
    "`python mic_analysis.py`."
)


def script(spec: Spec, file_name: str) -> str:
    """It prints every sentence and table of the result. It reads the file from the current folder, or an example's."""
    arguments = "".join(f"    {name}={value!r},\n" for name, value in spec.arguments().items() if name != "digest")
    bundled = bundled_name(spec.digest)
    data = f"example_data({bundled!r})" if bundled else repr(file_name)
    imports = "import mic_core as mc\n" + ("from mic_core.examples import example_data\n" if bundled else "")
    return (
        f"# Made by MIC Dashboard {__version__}. In the data's folder, run one of:\n"
        "#   python3 DASHBOARD/run.py mic_analysis.py    (DASHBOARD is the dashboard's own folder)\n"
        "#   python mic_analysis.py                      (if you installed it with pip)\n"
        "import sys\n\n"
        f"{imports}\n"
        f"spec = mc.{type(spec).__name__}(\n{arguments})\n"
        f"result = mc.run(spec, {data})\n"
        'sys.stdout.reconfigure(encoding="utf-8")\n'
        "print(mc.report_text(result))\n"
    )
