"""Clocks, memory and R."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    least: float | None = None
    most: float | None = None
    detail: str = ""

    @property
    def met(self) -> bool:
        return (self.least is None or self.value >= self.least) and (self.most is None or self.value <= self.most)

    def __str__(self) -> str:
        target = f"at least {self.least:g}" if self.least else f"at most {self.most:g}" if self.most else "no target"
        return f"{'ok    ' if self.met else 'MISSED'} {self.name}: {self.value:.4g}{self.unit} ({target}) {self.detail}"


def speedup(name: str, peer: float, ours: float, least: float | None) -> Figure:
    return Figure(name, peer / ours, "x", least, detail=f"R {peer:.3g} s, ours {ours:.3g} s")


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def seconds_in_r(*arguments: object) -> float:
    """Time one job of peers.R. Starting R and reading its input are not counted."""
    command = ["Rscript", "benchmarks/peers.R", *map(str, arguments)]
    return float(subprocess.check_output(command, cwd=ROOT, text=True).split()[-1])


def in_new_process(code: str) -> tuple[float, float, float]:
    """Seconds that `code` takes, and the process's peak megabytes before and after it. Linux only."""
    program = f"""
import re, time, mic_core as mc
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
mc.read_table(b"a,b\\n1,2")
before, start = peak(), time.perf_counter()
{code}
print(time.perf_counter() - start, before, peak())
"""
    elapsed, before, after = map(float, subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).split())
    return elapsed, before, after
