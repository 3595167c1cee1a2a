import pytest

from toolkit.analysis.number_text import percent


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0.75125, "75.1%"),
        (31999 / 32000, "99.9969%"),
        (1e-6, "0.00010%"),
        (0, "0%"),
        (1, "100%"),
        (None, "-"),
    ],
)
def test_a_percentage_never_rounds_an_exception_away(share, text):
    assert percent(share) == text
