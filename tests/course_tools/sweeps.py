"""Parameter lists of which the default run takes only a sample."""

import pytest


def mark_slow_except(cases, *quick_ids):
    """Return a `pytest.param` for each item of `cases`, marked slow unless in `quick_ids`."""
    assert cases.keys() >= set(quick_ids)
    return [
        pytest.param(case, id=name, marks=() if name in quick_ids else pytest.mark.slow)
        for name, case in cases.items()
    ]
