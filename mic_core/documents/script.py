"""A short Python script that gives the numbers on the page. Every name and value goes in as a literal."""

from mic_core.specs.base import Spec
from mic_core.version import __version__

HOW_TO_RUN = (
    "Save the script beside your data file. In that folder, type `python3 DASHBOARD/run.py mic_analysis.py`, where "
    "DASHBOARD is the dashboard's own folder (on Windows, `py` for `python3`). If you installed it with pip, type "
    "`python mic_analysis.py`."
)


def script(spec: Spec, file_name: str) -> str:
    """It reads the file from the current folder, and prints every sentence and table of the result."""
    arguments = "".join(f"    {name}={value!r},\n" for name, value in spec.arguments().items() if name != "digest")
    return (
        f"# Made by MIC Dashboard {__version__}. In the data's folder, run one of:\n"
        "#   python3 DASHBOARD/run.py mic_analysis.py    (DASHBOARD is the dashboard's own folder)\n"
        "#   python mic_analysis.py                      (if you installed it with pip)\n"
        "import sys\n\n"
        "import mic_core as mc\n\n"
        f"spec = mc.{type(spec).__name__}(\n{arguments})\n"
        f"result = mc.run(spec, {file_name!r})\n"
        'sys.stdout.reconfigure(encoding="utf-8")\n'
        "print(mc.report_text(result))\n"
    )
