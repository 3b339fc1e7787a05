import numpy as np
import pytest

from wyb._compiler.libraries import plain_kernel
from wyb._compiler.memory import Struct, Words, words
from wyb._search.ordering import sort_keys


class Lists(Struct):
    keys: Words
    ordered: Words


def sort(lists: Lists, count: int) -> None:
    sort_keys(lists.keys, count, lists.ordered)


@pytest.mark.parametrize("count", [0, 1, 127, 128, 129, 256, 300, 385, 2299, 4096])
def test_any_number_of_keys_is_sorted_within_its_list(count):
    keys = np.random.default_rng(count).choice(2**50, count + 1, replace=False) + 1
    lists = Lists(keys=keys.copy(), ordered=words(count + 1))
    plain_kernel(sort, "sorting")(lists, count)
    assert lists.ordered.tolist() == [*sorted(keys[:count], reverse=True), 0]
    assert lists.keys[count] == keys[count]
