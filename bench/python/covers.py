"""Exact cover against Knuth's SSXCC programs and xcover. Prints Markdown tables.

The programs are given by path, compiled without their counters and with room for 100,000 items
and levels. Their time runs from the line that says that the input is read; the command's includes
its start and its reading. Every count is checked against theirs.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import cover_problems as problems

from treewise.cover import Problem

Cases = dict[str, Callable[[], problems.Problem]]


def best(work: Callable[[], tuple[float, int]]) -> tuple[float, int]:
    """The best of as many runs as fit in a second, five at most, and their count."""
    runs = [work()]
    while len(runs) < 5 and sum(seconds for seconds, _ in runs) < 1:
        runs.append(work())
    assert len({count for _, count in runs}) == 1
    return min(runs)


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, int]:
    started = time.perf_counter()
    count = int(work(*arguments, **options))
    return time.perf_counter() - started, count


def knuth(program: Path, file: Path) -> tuple[float, int]:
    with (
        file.open() as text,
        subprocess.Popen([program], stdin=text, stderr=subprocess.PIPE, text=True) as run,
    ):
        assert run.stderr
        next(line for line in run.stderr if "successfully read" in line)
        return timed(lambda: re.findall(r"Altogether (\d+)", run.communicate()[1])[0])


def command(file: Path, threads: int, *more: Any) -> int:
    arguments = ["treewise", "cover", "count", file, "--threads", str(threads), *more]
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return sum(map(int, done.stdout.split()))


def sudokus(file: Path) -> list[list[int]]:
    return list(map(problems.clues, re.findall(r"^[.\d]{81}", file.read_text(), re.M)[:4096]))


def dense_cases(given: argparse.Namespace) -> Cases:
    lines = [(0, 1, 2), (0, 3, 4), (0, 5, 6), (0, 7, 8), (0, 9, 10), (0, 11, 12)]
    cases: Cases = {
        "pentominoes 6x10": partial(problems.pentominoes, 6, 10),
        "Langford 13": partial(problems.langford, 13),
        "Langford 14": partial(problems.langford, 14),
        "13 queens": partial(problems.queens, 13),
        "Steiner triples on 13": partial(problems.steiner_triples, 13, lines),
        "graceful 16-cycle": partial(problems.graceful_cycle, 16),
        "graph colouring": partial(problems.graph_colourings, 70, 275, 4, 1),
    }
    if given.words:
        cases["word grid 4x5"] = partial(problems.word_grid, given.words, 4, 5, 2)
    if given.sudokus:
        cases["17-clue Sudokus"] = lambda: problems.any_of(
            problems.sudoku(3), sudokus(given.sudokus)
        )
    return cases


SPARSE_CASES: Cases = {
    "25x25 Sudoku": partial(problems.large_sudoku, 5, 322, 1),
    "100,000 items": partial(problems.rings, 10, 10_000),
}


def against_knuth(name: str, file: Path, programs: list[Path]) -> float:
    peers = [best(partial(knuth, program, file)) for program in programs]
    one, two = (best(partial(timed, command, file, threads)) for threads in (1, 2))
    python = best(partial(timed, Problem.read(file).count, threads=1))
    assert len({count for _, count in [*peers, one, two, python]}) == 1, name
    theirs = min(peers)[0]
    print(
        f"| {name} | {one[1]} | {theirs:.3f} | {one[0]:.3f} | {theirs / one[0]:.1f}x "
        f"| {one[0] / two[0]:.2f}x | {python[0]:.3f} |",
        flush=True,
    )
    return theirs / one[0]


def against_xcover(name: str, problem: problems.Problem) -> None:
    """From Python lists to the list of all solutions, after xcover is compiled."""
    import xcover

    primary, secondary, options = problem
    coloured = any(":" in item for option in options for item in option)
    assert list(xcover.covers(problems.dominoes(2, 4)[2]))
    as_dicts = [
        {item: colour or None for item, _, colour in (word.partition(":") for word in option)}
        for option in options
    ]

    def ours() -> int:
        made = Problem(as_dicts if coloured else options, primary=primary, secondary=secondary)
        return len(list(made.solutions(threads=1)))

    def theirs() -> int:
        return len(list(xcover.covers(options, primary, secondary, colored=coloured)))

    (mine, count), (other, expected) = best(partial(timed, ours)), best(partial(timed, theirs))
    assert count == expected, name
    print(f"| {name} | {count} | {other:.3f} | {mine:.3f} | {other / mine:.1f}x |", flush=True)


def batch(file: Path, puzzles: list[list[int]]) -> None:
    file.write_text(problems.dlx(problems.sudoku(3)))
    clues = file.with_suffix(".clues")
    clues.write_text("".join(" ".join(str(at + 1) for at in row) + "\n" for row in puzzles))
    seconds, count = best(partial(timed, command, file, 1, "--batch", clues))
    assert count == len(puzzles)
    print(f"\n{count} Sudokus by --batch, each proven unique: {seconds:.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="parts of the names of the cases to run")
    parser.add_argument("--ssxcc", type=Path, action="append", default=[], help="a program")
    parser.add_argument("--xcover", action="store_true")
    parser.add_argument("--words", type=Path, help="a word on each line")
    parser.add_argument("--sudokus", type=Path, help="81 digits on each line")
    parser.add_argument("--dlx", type=Path, action="append", default=[], help="one more case")
    given = parser.parse_args()
    cases = dense_cases(given) | SPARSE_CASES
    cases = {name: cases[name] for name in cases if any(w in name for w in given.only or [""])}
    with tempfile.TemporaryDirectory() as folder:
        file, ratios = Path(folder, "problem.dlx"), []
        if given.ssxcc:
            print("| Job | Solutions | SSXCC, s | Command, s | Ratio | Two threads | Python, s |")
            print("|---|---|---|---|---|---|---|")
            for name, make in cases.items():
                file.write_text(problems.dlx(make()))
                ratio = against_knuth(name, file, given.ssxcc)
                ratios += [] if name in SPARSE_CASES else [ratio]
            for other in given.dlx:
                against_knuth(other.name, other, given.ssxcc)
        if ratios:
            print(f"\nGeometric mean, without the sparse cases: {geometric_mean(ratios):.1f}x")
        if "17-clue Sudokus" in cases:
            batch(file, sudokus(given.sudokus))
    if given.xcover:
        print("\n| Job | Solutions | xcover, s | Python, s | Ratio |\n|---|---|---|---|---|")
        for name, make in cases.items():
            against_xcover(name, make())


if __name__ == "__main__":
    main()
