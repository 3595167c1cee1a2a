import pytest

from toolkit.solving import load_engine


@pytest.fixture(scope="session", autouse=True)
def _engine():
    """These tests call kernels directly, which would compile them without the cache's lock."""
    load_engine()
