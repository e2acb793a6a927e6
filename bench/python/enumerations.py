"""Grids, replacement, sizes and subset sums through Python."""

import itertools
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy
from harness import best, row, run

from treewise.combinatorics import Combinations, Permutations, Product, Subsets, SubsetSum


def loop(arrangements: Iterable[Any]) -> Any:
    last = None
    for last in arrangements:  # noqa: B007
        pass
    return last


def with_body(arrangements: Iterable[tuple[int, ...]]) -> int:
    found = 0
    for arrangement in arrangements:
        if arrangement[0] + arrangement[-1] == 9:
            found += 1
    return found


def by_size() -> Iterable[tuple[int, ...]]:
    return itertools.chain.from_iterable(itertools.combinations(range(20), k) for k in range(3, 12))


CASES: list[tuple[str, Any, Callable[[], Iterable[tuple[int, ...]]]]] = [
    ("permutations of 9", Permutations(range(9)), lambda: itertools.permutations(range(9))),
    ("6 of 30", Combinations(range(30), 6), lambda: itertools.combinations(range(30), 6)),
    (
        "a grid of 10^6",
        Product(range(10), repeat=6),
        lambda: itertools.product(range(10), repeat=6),
    ),
    (
        "6 of 25 with replacement",
        Combinations(range(25), 6, replacement=True),
        lambda: itertools.combinations_with_replacement(range(25), 6),
    ),
    ("3 to 11 of 20", Subsets(range(20), k=range(3, 12)), by_size),
]


def race_loops(case: str, space: Any, peer: Callable[[], Iterable[tuple[int, ...]]]) -> None:
    (ours, found), (theirs, expected) = (
        best(lambda: with_body(space)),
        best(lambda: with_body(peer())),
    )
    assert found == expected
    row(f"Python: a loop with a body over {case}", ours, "itertools", theirs, 1)


def loops() -> None:
    for case in CASES:
        race_loops(*case)


def race_batches(case: str, space: Any, peer: Callable[[], Iterable[tuple[int, ...]]]) -> None:
    theirs, expected = best(lambda: loop(peer()))
    for dtype in ("int64", "uint8"):
        ours, batch = best(lambda dtype=dtype: loop(space.batches(dtype=dtype)))
        last = numpy.flatnonzero(batch[-1]) if isinstance(space, Subsets) else batch[-1]
        assert tuple(last) == expected
        row(f"Python: {dtype} batches of {case}", ours, "itertools, an empty loop", theirs, 10)


def batches() -> None:
    for case in CASES:
        race_batches(*case)


def numpy_matches(amounts: list[int], total: int) -> Any:
    """Meet in the middle, on sorted halves. A match is a bit mask."""

    def half(part: list[int], shift: int) -> tuple[Any, Any]:
        sums = numpy.zeros(1, numpy.int64)
        for amount in part:
            sums = numpy.concatenate([sums, sums + amount])
        # With its subset in the low bits, a sum takes the vectorised sort, which argsort is not.
        packed = numpy.sort(sums << len(part) | numpy.arange(len(sums)))
        return packed >> len(part), (packed & len(sums) - 1) << shift

    middle = len(amounts) // 2
    (left, left_masks), (right, right_masks) = (
        half(amounts[:middle], 0),
        half(amounts[middle:], middle),
    )
    needs, need_masks = total - right[::-1], right_masks[::-1]
    first = numpy.searchsorted(left, needs)
    hits = numpy.flatnonzero(left[numpy.minimum(first, len(left) - 1)] == needs)
    first = first[hits]
    counts = numpy.searchsorted(left, needs[hits], "right") - first
    places = numpy.repeat(first - numpy.cumsum(counts) + counts, counts) + numpy.arange(
        counts.sum()
    )
    return left_masks[places] | numpy.repeat(need_masks[hits], counts)


def invoices(count: int, largest: int, paid: int, seed: int) -> tuple[list[int], int]:
    rng = random.Random(seed)
    amounts = [rng.randint(largest // 1000, largest) for _ in range(count)]
    return amounts, sum(rng.sample(amounts, paid))


def race_halves(largest: int, paid: int) -> None:
    amounts, total = invoices(36, largest, paid, 1)

    def rows() -> Any:
        masks = numpy_matches(amounts, total).view(numpy.uint8).reshape(-1, 8)
        return numpy.unpackbits(masks, axis=1, count=36, bitorder="little")

    ours, found = best(lambda: list(SubsetSum(amounts, total, threads=1).batches(dtype="uint8")))
    theirs, expected = best(rows)
    assert sorted(map(bytes, numpy.concatenate(found))) == sorted(map(bytes, expected))
    case = f"All {len(expected)} matches among 36 amounts up to {largest / 100:,.2f}"
    row(case, ours, "NumPy meet in the middle", theirs, 3)


def halves() -> None:
    for largest, paid in [(500_000, 7), (500_000, 18), (10**7, 12), (10**12, 18)]:
        race_halves(largest, paid)


def long_amounts() -> None:
    """Through the command, whose peak memory is then known."""
    import resource

    amounts, total = invoices(56, 10**12 - 1, 28, 2)
    command = ["treewise", "subsets", "list", "--threads", "1", "--sum", str(total), "--items"]
    started = time.perf_counter()
    lines = subprocess.check_output([*command, ",".join(map(str, amounts))]).splitlines()
    seconds = time.perf_counter() - started
    assert lines and all(sum(map(int, line.split())) == total for line in set(lines))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> (
        20 if sys.platform == "darwin" else 10
    )
    assert peak < 1024 and len(set(lines)) == len(lines)
    row(
        f"All {len(lines)} matches among 56 amounts of 12 digits, {peak} MiB",
        seconds,
        "ten seconds",
        10,
        1,
    )


def cp_sat(amounts: list[int], total: int, limit: float) -> bool | None:
    """Whether any subset matches, if it finds out in time. It is not asked for the fewest items."""
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    taken = [model.new_bool_var("") for _ in amounts]
    model.add(cp_model.LinearExpr.weighted_sum(taken, amounts) == total)
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, limit
    return {cp_model.OPTIMAL: True, cp_model.INFEASIBLE: False}.get(solver.solve(model))


def race_solver(case: str, amounts: list[int], total: int, exists: bool, limit: float) -> None:
    ours, found = best(lambda: next(iter(SubsetSum(amounts, total, threads=1)), None))
    assert total < 10**7 and (sum(found) == total if exists else found is None)
    theirs, answer = best(lambda: cp_sat(amounts, total, limit))
    assert answer in (exists, None)
    peer = "CP-SAT, stopped without an answer" if answer is None else "CP-SAT"
    row(f"1,000 amounts: {case}", ours, peer, theirs, 10)


def many_amounts(limit: str = "5") -> None:
    cp_sat([1], 1, 1)
    rng = random.Random(3)
    whole = [100 * rng.randint(10, 5000) for _ in range(995)] + [1201, 3302, 45004, 708, 99916]
    for case, (amounts, total), exists in [
        ("one match, of about 20", invoices(1000, 500_000, 36, 4), True),
        ("one match, of 2 or 3", invoices(1000, 5_000_000, 3, 5), True),
        ("one match that needs the 5 with cents", (whole, 9_876_531), True),
        ("one match that needs 50 single cents", (whole[:940] + [1] * 60, 9_000_050), True),
        ("a proven no", (whole, 9_876_550), False),
    ]:
        race_solver(case, amounts, total, exists, float(limit))


if __name__ == "__main__":
    run(loops, batches, halves, long_amounts, many_amounts)
