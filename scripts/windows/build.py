"""Build the zip for Windows, on Linux: python3 -m scripts.windows.build

It needs uv and micromamba. Python comes from conda-forge, and the packages are the wheels in requirements.lock.
"""

import json
import runpy
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
VERSION = runpy.run_path(str(ROOT / "mic_core" / "version.py"))["__version__"]
ARCHIVE = ROOT / "dist" / f"MIC-Dashboard-{VERSION}.zip"
START_FILE = "Start MIC Dashboard.cmd"

PYTHON_VERSION = "3.12"
PYTHON_LOCK = HERE / "python.lock"
WINDOWS_PACKAGES = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
WINDOWS_WHEELS = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION]

LONGEST_PATH = 110
"""Windows allows a path 259 characters. The rest is left for the user's folder, and for Python's compiled files."""
UNUSED_IN_PYTHON = (
    *("conda-meta", ".mambarc", "Library", "Scripts", "Tools", "bin", "etc", "include", "libs", "share", "*.pdb"),
    # micromamba adds pip here, and Windows would merge the folder with Lib.
    "lib",
)
UNUSED_IN_PACKAGES = (
    *(f"{package}/**/tests" for package in ("pandas", "pyarrow", "scipy", "statsmodels")),
    "bin",
    "etc",
    "share",
    "lxml/isoschematron",
    "pyarrow/include",
    "streamlit/.agents",
    # It names the folder in which the zip was built.
    "*.dist-info/direct_url.json",
)


def require(*programs: str) -> None:
    """Stop with a message unless these are on the PATH."""
    if absent := [program for program in programs if shutil.which(program) is None]:
        sys.exit(f"This needs {' and '.join(absent)} on the PATH. See docs/releasing.md.")


def remove(folder: Path, patterns: tuple[str, ...]) -> None:
    """Delete the files and folders that match."""
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def add_python(python: Path, licences: Path) -> None:
    """Install Windows' Python so that it runs from any folder, with nothing on the PATH."""
    command = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "--always-copy", "--prefix", str(python)]
    pins = PYTHON_LOCK.read_text().split()
    subprocess.run([*command, *WINDOWS_PACKAGES, *pins], check=True)
    for pin in pins:
        record = python / "conda-meta" / f"{pin.replace('=', '-')}.json"
        package = json.loads(record.read_text("utf-8"))
        texts = Path(package["extracted_package_dir"]) / "info" / "licenses"
        files = [path for path in texts.rglob("*") if path.is_file()]
        write_licence(licences, f"{package['name']}-{package['version']}", package["license"], files)
    # Windows looks for an extension's libraries beside the extension.
    for library in python.glob("Library/bin/*.dll"):
        if not (python / library.name).exists():
            shutil.copy(library, python / "DLLs")
    remove(python, UNUSED_IN_PYTHON)


def add_packages(packages: Path, licences: Path) -> None:
    """Install the locked wheels, and the dashboard's own."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
        (wheel,) = Path(folder).glob("*.whl")
        command = ["uv", "pip", "install", "--quiet", "--only-binary", ":all:", "--link-mode", "copy", *WINDOWS_WHEELS]
        subprocess.run([*command, "--target", packages, "-r", ROOT / "requirements.lock", wheel], check=True)
    for package in metadata.distributions(path=[str(packages)]):
        files = [packages / file for file in package.files or [] if is_licence(file)]
        declared = declared_licence(package)
        if not files and declared == "Apache-2.0":
            # Streamlit's wheel only names this licence, which asks that its text be passed on.
            files = [HERE / "Apache-2.0.txt"]
        write_licence(licences, f"{package.name}-{package.version}", declared, files)
    remove(packages, UNUSED_IN_PACKAGES)


def is_licence(file: metadata.PackagePath) -> bool:
    """Whether this file of a wheel holds a licence or a notice, of the package or of something bundled in it."""
    if file.suffix in (".py", ".pyi"):
        return False
    return "licenses" in file.parts or file.name.upper().startswith(("LICENSE", "LICENCE", "COPYING", "NOTICE"))


def declared_licence(package: metadata.Distribution) -> str:
    """The licence as the package's metadata give it, in any of the three customary fields."""
    fields = package.metadata
    classifiers = [line for line in fields.get_all("Classifier", []) if line.startswith("License")]
    return "\n".join(fields.get_all("License-Expression") or fields.get_all("License") or classifiers)


def write_licence(licences: Path, name: str, declared: str, files: list[Path]) -> None:
    """Gather one package's licence texts in one file."""
    if not declared and not files:
        sys.exit(f"{name} has no licence, so it cannot go into the zip.")
    texts = [f"----- {file.name} -----\n\n{file.read_text('utf-8', 'replace')}" for file in sorted(files)]
    (licences / f"{name}.txt").write_text("\n\n".join([name, declared, *texts]), "utf-8")


def check_paths(folder: Path) -> None:
    """Stop if a path is too long for Windows to unpack into an ordinary folder."""
    longest = max((path.relative_to(folder).as_posix() for path in folder.rglob("*")), key=len)
    if len(longest) > LONGEST_PATH:
        sys.exit(f"This path has {len(longest)} characters, and the zip allows {LONGEST_PATH}: {longest}")


def main() -> None:
    require("uv", "micromamba")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python = folder / "python"
        licences = folder / "licences"
        licences.mkdir()
        add_python(python, licences)
        add_packages(python / "Lib" / "site-packages", licences)
        shutil.copy(HERE / "start.py", python)
        for file in (START_FILE, "Read me.txt"):
            (folder / file).write_text((HERE / file).read_text("ascii"), "ascii", newline="\r\n")
        check_paths(folder)
        # Windows unpacks into a folder with the zip's name, so the zip has no top folder of its own.
        shutil.make_archive(str(ARCHIVE.with_suffix("")), "zip", folder)
    print(f"{ARCHIVE} has {ARCHIVE.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
