"""python -m benchmarks [NAME ...] [--nhs FILE]. Exits with 1 if a target is missed."""

import argparse
import sys
from pathlib import Path

from benchmarks import browser, reading, statistics

BENCHMARKS = {
    "bootstrap": statistics.bootstrap,
    "experiments": statistics.experiments,
    "base_rates": statistics.base_rates,
    "items": statistics.items,
    "reading": reading.scaling,
    "slider": browser.slider,
    "leak": browser.leak,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}; all by default")
    parser.add_argument("--nhs", type=Path, help="the NHS knee PROMs file of 2018-19; without it, a synthetic one")
    arguments = parser.parse_args()
    missed = False
    for name in arguments.names or BENCHMARKS:
        for figure in BENCHMARKS[name](arguments.nhs):
            print(figure, flush=True)
            missed |= not figure.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
