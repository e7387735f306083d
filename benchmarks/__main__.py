"""Run the benchmarks, or those that are named. Exits with 1 if a target is missed."""

import argparse
import sys
from pathlib import Path
from pkgutil import resolve_name

# Each is imported only if it runs, so that the statistics can be timed without a browser installed.
BENCHMARKS = {
    "analysis": "analyses:analysis",
    "memory": "analyses:memory",
    "experiments": "analyses:experiments",
    "base_rates": "analyses:base_rates",
    "items": "analyses:items",
    "item_intervals": "analyses:item_intervals",
    "features": "features:growth",
    "report": "features:report",
    "kept": "features:kept",
    "several": "features:several",
    "reading": "reading:scaling",
    "xlsx": "reading:xlsx",
    "workbook": "battery:workbook",
    "first_drag": "browser:first_drag",
    "slider": "browser:slider",
    "leak": "browser:leak",
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; all by default")
    parser.add_argument("--nhs", type=Path, help="the NHS knee PROMs file of 2018-19; without it, a synthetic one")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]}: choose from {', '.join(BENCHMARKS)}")
    missed = False
    for name in arguments.names or BENCHMARKS:
        for figure in resolve_name(f"benchmarks.{BENCHMARKS[name]}")(arguments.nhs):
            print(figure, flush=True)
            missed |= not figure.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
