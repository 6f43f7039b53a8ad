import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.rewriting.spacing import spaced_like


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("We will commence\r\n  work at once.", "We will start\r\n  work now."),
        ("Call prior to\nyour visit.", "Call before\nyour visit."),
        ("1.1\tTake 5\u00a0mg daily.", "1.1\tTake 5\u00a0mg each day."),
        ("Utilize\n`a b` now.", "Now `a b` is used."),  # never inside code
        ("It is situated\nnear - we think.", "It is - we think."),  # never a new bullet
    ],
)
def test_breaks_and_odd_spaces_come_back(source, expected):
    assert spaced_like(source, " ".join(expected.split())) == expected


@given(*[st.text("ab- \n\t", min_size=1).map(str.strip)] * 2)
def test_only_spacing_ever_changes(source, draft):
    assert spaced_like(source, draft).split() == draft.split()
