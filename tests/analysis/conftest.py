import pytest

from tests.analysis.stores import USUAL_ROWS, study_of


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    return study_of(tmp_path_factory.mktemp("usual"), USUAL_ROWS)


@pytest.fixture
def path(study):
    return study.selection.store.path
