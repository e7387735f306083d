"""Install the locked versions of the packages into a private environment in .venv, and use it.

python3 run.py [flags]              start the dashboard; flags go to Streamlit
python3 run.py test [flags]         run the tests in parallel; flags go to pytest
python3 PATH/TO/run.py SCRIPT.py    run a script, such as a downloaded one, in the current folder
"""

# Apple's own Python is 3.9, and has to get as far as the message that asks for a newer one.
from __future__ import annotations

import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
NEWEST_PYTHON = (3, 15)
"""The newest Python for which every locked package is known to have a wheel. A newer one may try."""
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
        try:
            venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Python could not make an environment in {ENVIRONMENT}: {error}")
        folder = packages_folder() or sys.exit(f"Python could not make a working environment in {ENVIRONMENT}.")
    link, line = folder / "mic_dashboard.pth", f"import sys; sys.path.append({str(ROOT)!a})\n"
    if not link.exists() or link.read_text() != line:
        link.write_text(line)


def no_wheel(package: str, platform: str, version: tuple[int, ...]) -> str:
    """What to do when a package has no ready-made build for this Python."""
    cause = f"pip found no ready-made {package} for Python {version[0]}.{version[1]} on {platform}."
    start_again = "delete the folder .venv, and run the command again with that Python."
    if platform == "win-arm64":
        return f"{cause} Install the Python for x64 computers, which Windows 11 on ARM also runs. Then {start_again}"
    if platform == "win32":
        return f"{cause} Install the 64-bit Python. Then {start_again}"
    if version > NEWEST_PYTHON:
        return f"{cause} Install Python {NEWEST_PYTHON[0]}.{NEWEST_PYTHON[1]}. Then {start_again}"
    return f"{cause} The system may be too old for it, or your organisation's package server may not offer it."


def cause_of_failure(log: str, platform: str, version: tuple[int, ...]) -> str:
    """The cause and its remedy, from pip's log. It blames the network only if the log does."""
    if "[Errno 28]" in log or "[WinError 112]" in log:
        return "The disk is full. Free about 1 GB, and run the command again."
    if "Long Path support" in log or "[WinError 206]" in log:
        return "A path is too long for Windows. Move this folder to a shorter path, and run the command again."
    if re.search(r"due to an OSError.*\[(Errno 13|WinError 5|WinError 32)\]", log):
        return "A file in .venv is in use or protected. Close the dashboard if it runs, and run the command again."
    no_download = "pip could not download the packages. Check the network and any proxy, and run the command again."
    if missing := re.search(r"No matching distribution found for (([\w.-]+)[^\s;]*)", log):
        # pip says this too when it could not read the package's page. A 404 is an answer, not a fault of the network.
        if re.search(rf"Could not fetch URL \S+/{re.escape(missing[2])}/: (?!404)", log):
            return no_download
        return no_wheel(missing[1], platform, version)
    if re.search(r"Max retries exceeded|ReadTimeoutError|HTTP error \d+|incomplete-download", log):
        return no_download
    return "pip's own message is above."


def install(lock: Path) -> None:
    """Install the locked versions once, and again whenever the lock changes."""
    wanted = lock.read_text("utf-8")
    stamp = ENVIRONMENT / f"installed-{lock.name}"
    if stamp.exists() and stamp.read_text("utf-8") == wanted:
        return
    print("Installing into .venv. This takes a few minutes, the first time only.", file=sys.stderr)
    log = ENVIRONMENT / "install.log"
    log.write_text("")
    quietly = ["--quiet", "--progress-bar", "off", "--disable-pip-version-check", "--log", str(log)]
    # Without a wheel, pip would try to compile the package, and fail for want of a compiler.
    if subprocess.call([str(PYTHON), "-m", "pip", "install", *quietly, "--only-binary", ":all:", "-r", str(lock)]):
        cause = cause_of_failure(log.read_text("utf-8", "replace"), sysconfig.get_platform(), sys.version_info[:2])
        sys.exit(f"The installation failed. {cause}\nThe details are in {log}.")
    log.unlink()
    stamp.write_text(wanted, "utf-8")


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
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
    install(ROOT / ("requirements-dev.lock" if job == "test" else "requirements.lock"))
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
