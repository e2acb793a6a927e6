"""Exact cover problems for the benchmark, as primary items, secondary items and options.

Names have at most eight characters and colours one, as Knuth's programs need.
"""

import random
import re
from itertools import combinations, product
from pathlib import Path

Problem = tuple[list[str], list[str], list[list[str]]]

PENTOMINOES = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "####/#...",
    "N": "###./..##",
    "P": "###/##.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "#../#../###",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": "####/.#..",
    "Z": "##./.#./.##",
}


def dlx(problem: Problem) -> str:
    primary, secondary, options = problem
    items = [*primary, "|", *secondary] if secondary else primary
    return "".join(" ".join(line) + "\n" for line in [items, *options])


def all_primary(options: list[list[str]]) -> Problem:
    return list(dict.fromkeys(item for option in options for item in option)), [], options


def pentominoes(height: int, width: int) -> Problem:
    options = []
    for name, drawing in PENTOMINOES.items():
        rows = enumerate(drawing.split("/"))
        cells = [(r, c) for r, row in rows for c, square in enumerate(row) if square == "#"]
        shapes = set()
        for turn in range(8):
            cells = [(c, r) if turn == 4 else (c, -r) for r, c in cells]
            top, left = map(min, zip(*cells, strict=True))
            shapes.add(tuple(sorted((r - top, c - left) for r, c in cells)))
        for shape, down, right in product(sorted(shapes), range(height), range(width)):
            if all(r + down < height and c + right < width for r, c in shape):
                options.append([name, *(f"{r + down},{c + right}" for r, c in shape)])
    return [*PENTOMINOES, *(f"{r},{c}" for r in range(height) for c in range(width))], [], options


def langford(n: int) -> Problem:
    """Of two mirror images, only the one with its pair of the largest odd number on the left."""
    odd = n - 1 + n % 2
    options = [
        [f"n{k}", f"s{at}", f"s{at + k + 1}"]
        for k in range(1, n + 1)
        for at in range(2 * n - k - 1)
        if k != odd or 2 * at + k + 1 < 2 * n
    ]
    return [f"n{k}" for k in range(1, n + 1)] + [f"s{at}" for at in range(2 * n)], [], options


def queens(n: int) -> Problem:
    """The middle rows and columns come first, which makes the tree smallest."""
    lines = sorted(range(n), key=lambda at: abs(2 * at - n))
    options = [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r in range(n) for c in range(n)]
    diagonals = [f"a{at}" for at in range(2 * n - 1)] + [f"b{at}" for at in range(1 - n, n)]
    return [f"{kind}{at}" for at in lines for kind in "rc"], diagonals, options


def word_grid(dictionary: Path, height: int, width: int, every: int) -> Problem:
    """Rows and columns that are all words, from one in `every` words of a list."""
    words = re.findall("^[a-z]+$", dictionary.read_text(), re.MULTILINE)[::every]
    slots = {f"r{r}": [f"{r},{c}" for c in range(width)] for r in range(height)}
    slots |= {f"c{c}": [f"{r},{c}" for r in range(height)] for c in range(width)}
    options = [
        [slot, *map("{}:{}".format, cells, word)]
        for slot, cells in slots.items()
        for word in words
        if len(word) == len(cells)
    ]
    return list(slots), [f"{r},{c}" for r in range(height) for c in range(width)], options


def sudoku(box: int) -> Problem:
    """Option `(row * side + column) * side + digit` writes that digit there, all from 0."""
    return all_primary(
        [
            [f"p{r},{c}", f"r{r},{d}", f"c{c},{d}", f"b{r // box * box + c // box},{d}"]
            for r, c, d in product(range(box * box), repeat=3)
        ]
    )


def clues(puzzle: str) -> list[int]:
    return [9 * cell + int(digit) - 1 for cell, digit in enumerate(puzzle) if digit not in ".0"]


def with_chosen(problem: Problem, chosen: list[int]) -> Problem:
    """What is left after choosing some options, of a problem with only primary items."""
    primary, _, options = problem
    covered = {item for option in chosen for item in options[option]}
    rest = [option for option in options if covered.isdisjoint(option)]
    return [item for item in primary if item not in covered], [], rest


def large_sudoku(box: int, blanks: int, seed: int) -> Problem:
    side, chance = box * box, random.Random(seed)
    digits = chance.sample(range(side), side)
    kept = (divmod(cell, side) for cell in chance.sample(range(side**2), side**2 - blanks))
    given = [(r * side + c) * side + digits[(r * box + r // box + c) % side] for r, c in kept]
    return with_chosen(sudoku(box), given)


def rings(count: int, length: int) -> Problem:
    """Pairs of neighbours in long rings, where one choice forces thousands."""
    places = product(range(count), range(length))
    return all_primary([[f"{r},{at}", f"{r},{(at + 1) % length}"] for r, at in places])


def any_of(problem: Problem, puzzles: list[list[int]]) -> Problem:
    """A batch as one problem: an item for each bit of a puzzle's number selects its clues."""
    primary, _, options = problem
    bits = range((len(puzzles) - 1).bit_length())
    selectors = [[f"s{bit}", f"x{bit}:{value}"] for bit in bits for value in (0, 1)]
    givens = [
        ["puzzle", *(f"x{bit}:{number >> bit & 1}" for bit in bits)]
        + [item for option in puzzle for item in options[option]]
        for number, puzzle in enumerate(puzzles)
    ]
    items = [f"s{bit}" for bit in bits] + ["puzzle", *primary]
    return items, [f"x{bit}" for bit in bits], selectors + givens + options


def dominoes(height: int, width: int) -> Problem:
    cells = list(product(range(height), range(width)))
    pairs = [((r, c), end) for r, c in cells for end in ((r, c + 1), (r + 1, c))]
    inside = (pair for pair in pairs if pair[1][0] < height and pair[1][1] < width)
    return all_primary([[f"{r},{c}" for r, c in pair] for pair in inside])


def steiner_triples(points: int, fixed: list[tuple[int, int, int]]) -> Problem:
    triples = list(combinations(range(points), 3))
    options = [[f"{a},{b}" for a, b in combinations(triple, 2)] for triple in triples]
    return with_chosen(all_primary(options), [triples.index(triple) for triple in fixed])


def graceful_cycle(n: int) -> Problem:
    """Labels 0 to `n` for the nodes of a cycle, such that its edges have differences 1 to `n`."""
    letters = "0123456789abcdefghijklmnopqrstuvwxyz"

    def labelled(node: int, label: int) -> list[str]:
        return [f"v{node}:{letters[label]}", f"l{label}:{letters[node]}"]

    options = [
        [f"e{u}", f"d{abs(a - b)}", *labelled(u, a), *labelled(v, b)]
        for u, v in ((u, (u + 1) % n) for u in range(n))
        for a, b in product(range(n + 1), repeat=2)
        if a != b and (abs(a - b) < n or (u, a) == (0, 0))
    ]
    primary = [f"e{u}" for u in range(n)] + [f"d{d}" for d in range(1, n + 1)]
    return primary, [f"v{u}" for u in range(n)] + [f"l{a}" for a in range(n + 1)], options


def graph_colourings(nodes: int, edges: int, colours: int, seed: int) -> Problem:
    pairs = random.Random(seed).sample(list(combinations(range(nodes), 2)), edges)
    options = [
        [f"v{node}", *(f"e{edge},{colour}" for edge, pair in enumerate(pairs) if node in pair)]
        for node, colour in product(range(nodes), range(colours))
    ]
    secondary = [f"e{edge},{colour}" for edge, colour in product(range(edges), range(colours))]
    return [f"v{node}" for node in range(nodes)], secondary, options
