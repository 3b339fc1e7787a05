"""Ways to save a text again harmlessly, and ways to damage it.

The examples are seeded and few. WYB_TEST_EFFORT=100 tries a hundred times as many.
"""

import copy
import os

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

_EFFORT = int(os.environ.get("WYB_TEST_EFFORT", "1"))
_REMOVED = ...
ODD_VALUES = [
    *(None, True, 0, -1, 3, 2**63, 10**400, 0.5, -1e308, float("inf"), float("nan")),
    *("", "3", "é\n\0", "\ud800", [], [None], ["x"], [[3, 3]], {}, {"x": None}),
]


def seeded(examples):
    return settings(
        max_examples=examples * _EFFORT,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],  # an example has one small change, so there is little to shrink
        suppress_health_check=list(HealthCheck),
    )


@st.composite
def resaved(draw, text):
    """The bytes of `text` with any byte order mark, line ends, blank lines and indentation."""
    before, after = (draw(st.sampled_from(["", " ", "\t", "    "])) for _ in range(2))
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    lines = (end * draw(st.integers(1, 2))).join(
        before + each + after for each in text.splitlines()
    )
    first, last = (end * draw(st.integers(0, 2)) for _ in range(2))
    return (first + lines + last).encode(draw(st.sampled_from(["utf-8", "utf-8-sig"])))


@st.composite
def mistyped(draw, text, extra=()):
    """`text` with a few stretches cut out or replaced by its own pieces, or by strange ones."""
    strange = ["\n", " ", "\0", "-", "0", "9" * 30, "²", "٣", "ß", "İ", "\N{KELVIN SIGN}", "\ufeff"]
    pieces = st.sampled_from([*sorted({*text, *text.split()}), *extra, *strange])
    for _ in range(draw(st.integers(1, 3))):
        place, cut = draw(st.integers(0, len(text))), draw(st.sampled_from([1, 0, 2, 20]))
        text = text[:place] + "".join(draw(st.lists(pieces, max_size=2))) + text[place + cut :]
    return text


@st.composite
def corrupted(draw, data):
    place, cut = draw(st.integers(0, len(data))), draw(st.sampled_from([1, 0, 4, len(data)]))
    return data[:place] + draw(st.binary(max_size=4)) + data[place + cut :]


def edited(document):
    """A JSON document with one value, at any depth, removed or replaced by an odd one."""
    places, values = list(_places(document)), [_REMOVED, *ODD_VALUES]
    return st.builds(_edit, st.just(document), st.sampled_from(places), st.sampled_from(values))


def _places(value):
    """The ends of a list stand for the rest of it."""
    if isinstance(value, list | dict) and value:
        for key in value if isinstance(value, dict) else sorted({0, len(value) - 1}):
            yield (key,)
            yield from ((key, *rest) for rest in _places(value[key]))


def _edit(document, place, value):
    parent = document = copy.deepcopy(document)
    for key in place[:-1]:
        parent = parent[key]
    if value is _REMOVED:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    return document
