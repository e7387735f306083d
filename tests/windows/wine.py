"""A Windows of its own under Wine, for the checks in check_under_wine.py."""

import os
import subprocess
from contextlib import contextmanager

# Rust's extensions need ProcessPrng, which Wine 8 lacks. SystemFunction036 gives random bytes too.
RANDOM_BYTES = """
#include <windows.h>
BOOLEAN WINAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
"""
# No .NET, no browser engine and no menu entries. Python manages without _wmi, which calls a function that Wine 8 lacks.
LIBRARIES = "mscoree=;mshtml=;winemenubuilder.exe=;_wmi.pyd=;ucrtbase=n,b"


class Wine:
    """Its browser only notes the addresses that it is asked to open."""

    def __init__(self, folder):
        self.drive = folder / "prefix" / "drive_c"
        self._addresses = folder / "addresses"
        self._addresses.touch()
        self._variables = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": LIBRARIES,
        }

    def prepare(self):
        browser = self._addresses.with_name("browser")
        browser.write_text(f'#!/bin/sh\necho "$1" >> "{self._addresses}"\n')
        browser.chmod(0o755)
        self._set(r"HKCU\Software\Wine", "Version", "win10")
        self._set(r"HKCU\Software\Wine\WineBrowser", "Browsers", browser)
        library = self.drive / "windows" / "system32" / "bcryptprimitives.dll"
        if not library.exists():
            command = ["x86_64-w64-mingw32-gcc", "-shared", "-o", library, "-x", "c", "-", "-ladvapi32"]
            subprocess.run(command, input=RANDOM_BYTES, text=True, check=True)

    def _set(self, key, name, value):
        status, printed = self.run("reg", "add", key, "/v", name, "/d", value, "/f", folder=self.drive.parent.parent)
        assert status == 0, printed

    def path(self, path):
        """As a Windows program names it."""
        return "C:\\" + "\\".join(path.relative_to(self.drive).parts)

    def start(self, *command, folder, **variables):
        # Under Wine, Python needs a pipe for its output.
        return subprocess.Popen(
            ["wine", *command],
            cwd=folder,
            env=self._variables | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *command, folder, **variables):
        """The exit status, and all that was printed."""
        process = self.start(*command, folder=folder, **variables)
        printed, _ = process.communicate(timeout=3600)
        return process.returncode, printed

    def opened_addresses(self):
        return [address.removesuffix("/") for address in self._addresses.read_text().split()]

    def end_programs(self):
        """Only those of this Windows."""
        subprocess.run(["wineserver", "--kill"], env=self._variables)
        subprocess.run(["wineserver", "--wait"], env=self._variables)


@contextmanager
def new_windows(folder):
    wine = Wine(folder)
    try:
        wine.prepare()
        yield wine
    finally:
        wine.end_programs()
