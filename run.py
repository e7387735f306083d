"""Set up a private environment in .venv, and use it.

python3 run.py [flags]              start the dashboard; flags go to Streamlit
python3 run.py test [flags]         run the tests in parallel; flags go to pytest
python3 PATH/TO/run.py SCRIPT.py    run a script, such as a downloaded one, in the current folder
"""

# Apple's own Python is 3.9, and has to get as far as the message that asks for a newer one.
from __future__ import annotations

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# One worker more than there are cores fills the time that a browser test waits. More than four would only wait for
# the browser tests. tests/conftest.py lists the groups.
WORKERS = min((os.cpu_count() or 1) + 1, 4)
IN_PARALLEL = ["--numprocesses", str(WORKERS), "--dist", "loadgroup"]


def packages_folder() -> Path | None:
    """None unless .venv works. It stops working when the Python that made it is removed or upgraded."""
    question = "import pip, sysconfig; print(sysconfig.get_path('purelib'))"
    try:
        answer = subprocess.run([PYTHON, "-I", "-X", "utf8", "-c", question], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    folder = Path(answer.stdout.decode().strip())
    return folder if folder.is_dir() else None


def prepare_environment() -> None:
    """Make .venv if it does not work, and let its Python import mic_core from any folder."""
    if (folder := packages_folder()) is None:
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
        folder = packages_folder() or sys.exit(f"Python could not make a working environment in {ENVIRONMENT}.")
    link, line = folder / "mic_dashboard.pth", f"import sys; sys.path.append({str(ROOT)!a})\n"
    if not link.exists() or link.read_text() != line:
        link.write_text(line)


def install(requirements: str) -> None:
    """Install once, and again whenever the requirements change."""
    wanted = "".join(path.read_text() for path in sorted(ROOT.glob("requirements*.txt")))
    stamp = ENVIRONMENT / f"installed-{requirements}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv. This takes a few minutes, the first time only.", file=sys.stderr)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", requirements]
    if subprocess.call(pip, cwd=ROOT):
        sys.exit("The installation failed. Check the network connection, and run the command again.")
    stamp.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The dashboard needs Python 3.11 or newer.")
    job = arguments[0] if arguments else ""
    if job.endswith(".py"):
        if not Path(job).is_file():
            sys.exit(f"There is no {job} in {Path.cwd()}. Put the script beside its data, and run this in that folder.")
    elif job == "test":
        arguments = ["-m", "pytest", *IN_PARALLEL, *arguments[1:]]
        # Where this is set, as in many containers, every worker and server would compile the same files again.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.chdir(ROOT)
    else:
        arguments = ["-m", "streamlit", "run", "app.py", *arguments]
        os.chdir(ROOT)
    prepare_environment()
    install("requirements-dev.txt" if job == "test" else "requirements.txt")
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
