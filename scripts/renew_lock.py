"""Lock the newest versions that the requirements allow: python3 -m scripts.renew_lock

It needs uv and micromamba. It then checks that each supported system has a wheel of every package.
"""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from run import NEWEST_PYTHON, OLDEST_PYTHON
from scripts.windows.build import PYTHON_LOCK, PYTHON_VERSION, ROOT, WINDOWS_PACKAGES, require

PYTHONS = [f"3.{minor}" for minor in range(OLDEST_PYTHON[1], NEWEST_PYTHON[1] + 1)]
SYSTEMS = (
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
)
NOT_IN_THE_ZIP = {"pip", "setuptools", "wheel", "packaging", "tk"}
"""These come with conda-forge's Python, but the zip installs nothing and draws no window of its own."""
COMPILE = ["uv", "pip", "compile", "--quiet", "--only-binary", ":all:"]


def lock_packages(name: str, *flags: str) -> None:
    """Write one file for all systems and Pythons, with markers where they differ."""
    everywhere = ["--universal", "--python-version", PYTHONS[0]]
    output = ["--output-file", f"{name}.lock", "--custom-compile-command", "python3 -m scripts.renew_lock"]
    subprocess.run([*COMPILE, f"{name}.txt", "--upgrade", *everywhere, *output, *flags], cwd=ROOT, check=True)


def lock_windows_python() -> None:
    """Write the version and build of the zip's Python, and of each library that it needs."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["micromamba", "create", "--dry-run", "--json", "--prefix", str(Path(folder) / "python")]
        plan = json.loads(subprocess.check_output([*command, *WINDOWS_PACKAGES, f"python={PYTHON_VERSION}"]))
    needed = [package for package in plan["actions"]["LINK"] if package["name"] not in NOT_IN_THE_ZIP]
    lines = sorted(f"{package['name']}={package['version']}={package['build']}\n" for package in needed)
    PYTHON_LOCK.write_text("".join(lines))


def has_wheels(system: str, python: str) -> bool:
    """Whether the dashboard installs there without a compiler. If not, uv prints which package is missing."""
    command = [*COMPILE, "requirements.lock", "--python-platform", system, "--python-version", python]
    return subprocess.call(command, cwd=ROOT, stdout=subprocess.DEVNULL) == 0


def main() -> None:
    require("uv", "micromamba")
    lock_packages("requirements")
    lock_packages("requirements-dev", "--constraints", "requirements.lock", "--no-annotate")
    lock_windows_python()
    pairs = itertools.product(SYSTEMS, PYTHONS)
    lacking = [f"Python {python} on {system}" for system, python in pairs if not has_wheels(system, python)]
    if lacking:
        sys.exit(f"The lock files are written, but a wheel is missing for: {', '.join(lacking)}.")
    print(f"The lock files are renewed. Python {PYTHONS[0]} to {PYTHONS[-1]} have wheels on every supported system.")


if __name__ == "__main__":
    main()
