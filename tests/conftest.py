import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

TESTS = Path(__file__).parent
SLOW = ("browser", "ui", "reports", "simulation", "review/test_table.py", "test_run.py")
"""The folders and files whose tests are marked `slow`."""
TOGETHER = {
    "sliders": (
        "browser/test_simulate.py",
        "browser/test_base_rates.py",
        "browser/test_touch.py",
        "browser/test_finish.py",
        "browser/test_installed.py",
        "browser/test_downloads.py",
        "browser/test_reading.py",
    ),
    "forms": ("browser",),
    "replication": ("simulation/test_experiments.py", "samples", "ui/test_replicate.py"),
    "environment": ("test_run.py",),
}
"""Tests that share something slow to prepare, such as a browser and its server, go to one worker.

A test belongs to the first group that lists its file or its folder. The browser's two groups take equally long.
"""

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_configure():
    # Each worker has one core. The variables are set before it loads numpy, and reach the servers that it starts.
    os.environ["OMP_NUM_THREADS"] = "1"
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # On Linux, the memory of each large array would go back to the system, and be fetched again for the next.
    os.environ["MALLOC_MMAP_THRESHOLD_"] = str(32 * 2**20)
    os.environ["MALLOC_TRIM_THRESHOLD_"] = str(256 * 2**20)
    # Loading libraries and tests makes millions of lasting objects, which the collector would walk again and again.
    gc.set_threshold(50_000)


def is_in(item, names):
    return any(item.path.is_relative_to(TESTS / name) for name in names)


def pytest_itemcollected(item):
    if is_in(item, SLOW):
        item.add_marker("slow")
    for group, names in TOGETHER.items():
        if is_in(item, names):
            item.add_marker(pytest.mark.xdist_group(group))
            break


@pytest.fixture(scope="module", autouse=True)
def quick_collection():
    """Garbage is collected after each run of a page and each saved figure. That need not walk all that is loaded."""
    gc.collect()
    gc.freeze()


def example_table(name):
    # Loaded late, since the process that only deals out the tests reads this file too, while the workers wait for it.
    from mic_core import examples, read_table

    return read_table(getattr(examples, name).data)


@pytest.fixture
def back_pain():
    return example_table("BACK_PAIN")


@pytest.fixture
def items():
    return example_table("ITEMS")


def pytest_addoption(parser):
    parser.addoption("--renew", action="store_true", help="Rewrite the samples in tests/samples that differ.")


@pytest.fixture
def renew(request):
    return request.config.getoption("--renew")
