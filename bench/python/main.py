"""The Python package beside its peers, conversion included. Arguments name the groups to run."""

import graphlib
import itertools
import json
import os
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import igraph
import networkx
import numpy
import rustworkx
from bitarray import bitarray, decodetree

import treewise
from treewise import graph, huffman, queens, search
from treewise.combinatorics import Combinations, Permutations

DATA = Path(os.environ["BENCH_DATA"])
Edges = list[tuple[str, str]]


def best(work: Callable[[], Any], calls: int = 1) -> tuple[float, Any]:
    """The best seconds a call takes over half a second or `calls` calls, and its result."""
    started = time.perf_counter()
    result = work()
    fastest = time.perf_counter() - started
    while (calls := calls - 1) > 0 or time.perf_counter() - started < 0.5:
        batch, before = int(1e-3 / fastest) + 1, time.perf_counter()
        for _ in range(batch):
            work()
        fastest = min(fastest, (time.perf_counter() - before) / batch)
    return fastest, result


def row(case: str, ours: float, peer: str, theirs: float, target: float | None) -> None:
    def shown(seconds: float) -> str:
        unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
        return f"{seconds * scale:.2f}{unit}"

    ratio = theirs / ours
    verdict = f"{target}x {'met' if ratio >= target else '**missed**'}" if target else ""
    print(f"| {case} | {shown(ours)} | {peer} | {shown(theirs)} | {ratio:.2f}x | {verdict} |")


def with_rustworkx(edges: Edges) -> list[str]:
    numbers: dict[str, int] = {}
    number = numbers.setdefault
    numbered = [(number(a, len(numbers)), number(b, len(numbers))) for a, b in edges]
    made, names = rustworkx.PyDiGraph(), list(numbers)
    made.extend_from_edge_list(numbered)
    return [names[node] for node in rustworkx.topological_sort(made)]


def with_igraph(edges: Edges) -> list[str]:
    numbers: dict[str, int] = {}
    number = numbers.setdefault
    numbered = [(number(a, len(numbers)), number(b, len(numbers))) for a, b in edges]
    names = list(numbers)
    return [names[node] for node in igraph.Graph(numbered, directed=True).topological_sorting()]


def with_graphlib(edges: Edges) -> list[str]:
    sorter: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for before, after in edges:
        sorter.add(after, before)
    return list(sorter.static_order())


def checked_order(order: Callable[[Edges], list[str]], edges: Edges) -> float:
    seconds, found = best(lambda: order(edges))
    place = {name: position for position, name in enumerate(found)}
    assert all(place[a] < place[b] for a, b in edges)
    return seconds


def orders() -> None:
    peers = {"rustworkx": with_rustworkx, "igraph": with_igraph, "graphlib": with_graphlib}
    for nodes, count, target in [(10, 15, 1), (2000, 10_000, 3), (200_000, 2_000_000, 3)]:
        rng = random.Random(nodes)
        names = [f"package-{rng.getrandbits(40):x}" for _ in range(nodes)]
        ends = (sorted(rng.sample(range(nodes), 2)) for _ in range(count))
        edges = [(names[a], names[b]) for a, b in ends]
        theirs, peer = min((checked_order(order, edges), name) for name, order in peers.items())
        ours = checked_order(graph.order, edges)
        row(f"names to order, {count} edges", ours, f"{peer} (best of three)", theirs, target)


def coding_of(case: str, message: Any, target: float) -> None:
    code = huffman.Code.of(message)
    words = {symbol: bitarray(word) for symbol, word in code.items()}
    tree = decodetree(words)

    def peer_encode() -> bitarray:
        bits = bitarray()
        bits.encode(words, message)
        return bits

    (ours, bits), (theirs, expected) = best(lambda: code.encode(message)), best(peer_encode)
    assert bits.data == expected.tobytes()
    row(f"encode {case}", ours, "bitarray", theirs, target)
    decode = code.decode_bytes if isinstance(message, bytes) else code.decode
    ours, decoded = best(lambda: decode(bits))
    theirs, peer_decoded = best(lambda: type(message)(expected.decode(tree)))
    assert decoded == peer_decoded == message
    row(f"decode {case}", ours, "bitarray", theirs, target)


def coding() -> None:
    text = (DATA / "source.tar").read_bytes()[: 8 << 20]
    coding_of("8 MiB of source, as bytes", text, 50)
    coding_of("64 KiB of source, as bytes", text[-65536:], 50)
    words = text.decode(errors="replace").split()
    coding_of(f"{len(words)} words of {len(Counter(words))}", words, 2)
    coding_of("a million small integers", list(text[: 10**6]), 2)


def loop(arrangements: Iterable[tuple[int, ...]]) -> Any:
    last = None
    for last in arrangements:  # noqa: B007
        pass
    return last


def spaces_of(case: str, space: Any, peer: Callable[[], Iterable[tuple[int, ...]]]) -> None:
    theirs, expected = best(lambda: loop(peer()))
    ours, last = best(lambda: loop(space))
    assert last == expected
    row(f"loop over {case}", ours, "itertools", theirs, 1)
    ours, batch = best(lambda: loop(space.batches()))
    assert tuple(batch[-1]) == expected
    row(f"batches of {case}", ours, "itertools", theirs, 10)


def spaces() -> None:
    ten, thirty = range(10), range(30)
    spaces_of("permutations of 10", Permutations(ten), lambda: itertools.permutations(ten))
    spaces_of("7 of 30", Combinations(thirty, 7), lambda: itertools.combinations(thirty, 7))


def compression() -> None:
    for name, rust in json.loads(os.environ["RUST_SECONDS"]).items():
        data = (DATA / name).read_bytes()
        packing, packed = best(partial(treewise.compress, data, threads=1), 10)
        unpacking, unpacked = best(partial(treewise.decompress, packed, threads=1), 10)
        assert unpacked == data
        row(f"compress {name}", packing, "the Rust call", rust[0], 0.9)
        row(f"decompress {name}", unpacking, "the Rust call", rust[1], 0.9)


def searches() -> None:
    grid = networkx.grid_2d_graph(200, 200)
    neighbours = {cell: list(grid[cell]) for cell in grid}
    ours, found = best(lambda: search.distances((0, 0), neighbours.__getitem__))
    theirs, expected = best(lambda: networkx.single_source_shortest_path_length(grid, (0, 0)))
    assert found == expected
    row("distances over a callable, 40,000 states", ours, "networkx", theirs, None)


def balance() -> None:
    """How evenly a count divides. Its ratio is the mean shard's time over the longest one's."""
    seconds, parts = [], []
    for index in range(1, 1001):
        started = time.process_time()
        parts.append(queens.count_shard(19, index, 1000, threads=1))
        seconds.append(time.process_time() - started)
    assert treewise.shards.merge(parts) == 4_968_057_848
    row("queens 19, longest of 1000 shards", max(seconds), "mean shard", numpy.mean(seconds), None)


if __name__ == "__main__":
    usual = [orders, coding, spaces, compression, searches]
    asked = [group for group in [*usual, balance] if group.__name__ in sys.argv[1:]]
    for group in asked or usual:
        group()
