"""Python's ways to list, rank and unrank, for the combinatorics benchmark.

`list FAMILY N K` prints a space. `rank FAMILY N K` unranks a seeded random rank and ranks the
result, then prints the seconds for each, the rank in hexadecimal and the arrangement.
"""

import itertools
import math
import random
import sys
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def best(work: Callable[[], T]) -> tuple[float, T]:
    """The best seconds for one call over about 0.3 s of calls, and its result."""
    started = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - started
    while time.perf_counter() - started < 0.3:
        batch = math.ceil(1e-3 / seconds)
        before = time.perf_counter()
        for _ in range(batch):
            work()
        seconds = min(seconds, (time.perf_counter() - before) / batch)
    return seconds, result


def print_all(family: str, n: int, k: int) -> None:
    items = [str(number) for number in range(1, n + 1)]
    arrangements: Iterable[tuple[str, ...]]
    if family == "permutations":
        arrangements = itertools.permutations(items, k)
    else:
        arrangements = itertools.combinations(items, k)
    for arrangement in arrangements:
        print(" ".join(arrangement))


def time_ranks(family: str, n: int, k: int) -> None:
    import more_itertools

    items = list(range(n))
    if family == "permutations":
        size = math.perm(n, k)
        unrank, index = more_itertools.nth_permutation, more_itertools.permutation_index
    else:
        size = math.comb(n, k)
        unrank, index = more_itertools.nth_combination, more_itertools.combination_index
    rank = random.Random(1).randrange(size)
    unranking, arrangement = best(lambda: unrank(items, k, rank))
    ranking, found = best(lambda: index(arrangement, items))
    assert found == rank
    print(unranking, ranking, f"{rank:x}", *arrangement)


if __name__ == "__main__":
    verb, family, n, k = sys.argv[1:]
    {"list": print_all, "rank": time_ranks}[verb](family, int(n), int(k))
