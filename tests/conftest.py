import pytest
from hypothesis import settings

import mic_core as mc
from mic_core.examples import BACK_PAIN, ITEMS

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def back_pain():
    return mc.read_table(BACK_PAIN.data)


@pytest.fixture
def items():
    return mc.read_table(ITEMS.data)


def pytest_addoption(parser):
    parser.addoption("--renew", action="store_true", help="Rewrite the samples in tests/samples that differ.")


@pytest.fixture
def renew(request):
    return request.config.getoption("--renew")
