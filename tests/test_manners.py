"""What holds for the whole package: signals, threads, forks, pickles, pictures and memory."""

import gc
import importlib.metadata
import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from xml.etree import ElementTree

import pytest

import treewise
from treewise import combinatorics, graph, huffman, puzzle, queens, search

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and POSIX signals")
RING = [("<a>", "b"), ("b", "c"), ("c", "<a>")]


def raised(call, *arguments):
    with pytest.raises(treewise.NoSolution) as caught:
        call(*arguments)
    return caught.value


ANSWERS = {
    "order": lambda: graph.order(RING[:2], key=len),
    "layers": lambda: graph.layers(RING[:2]),
    "cycle": lambda: raised(graph.order, RING),
    "cycles": lambda: graph.cycles(RING),
    "dfs": lambda: graph.dfs(RING, "b"),
    "bfs": lambda: graph.bfs(RING),
    "path": lambda: graph.path(RING, "b", "<a>"),
    "cut": lambda: graph.cut(RING),
    "euler": lambda: graph.euler(RING),
    "no trail": lambda: raised(graph.euler, [(1, 2), (1, 3)]),
    "postman": lambda: graph.postman(RING),
    "code": lambda: huffman.Code.of("a<b>aa"),
    "space": lambda: combinatorics.Permutations([1, "1", 2]),
    "queens": lambda: queens.solve(6),
    "verdict": lambda: queens.check([1, 2]),
    "puzzle": lambda: puzzle.solve("123405786"),
    "unsolvable": lambda: raised(puzzle.solve, "213456780"),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_answers_pickle_print_and_draw(name):
    answer = ANSWERS[name]()
    restored = pickle.loads(pickle.dumps(answer))
    assert repr(restored) == repr(answer)
    assert "object at" not in repr(answer)
    assert ElementTree.fromstring(restored._repr_svg_()).tag.endswith("svg")
    explanation = answer.explain()
    assert pickle.loads(pickle.dumps(explanation)) == explanation == restored.explain()
    assert "<a>" not in explanation._repr_html_()


@posix_only
@pytest.mark.parametrize(
    "call",
    [
        "queens.count(22)",
        "sum(1 for _ in queens.solutions(30))",
        "puzzle.solve(puzzle.scramble((6, 6), seed=1), method='optimal')",
        "max(combinatorics.Permutations(range(20)))",
        "combinatorics.Permutations(range(10**7))[5]",
        "graph.order(itertools.repeat((1, 2), 10**8))",
    ],
)
def test_ctrl_c_stops_a_long_call(call, fresh_python):
    program = f"""
        import itertools, signal
        from treewise import combinatorics, graph, puzzle, queens
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        try:
            {call}
        except KeyboardInterrupt:
            print(queens.count(13))
    """
    assert fresh_python(program) == "73712\n"


def test_a_long_call_lets_other_threads_run():
    def count():
        with pytest.raises(treewise.GaveUp):
            queens.count(21, timeout=1)

    worker, turns = threading.Thread(target=count), 0
    worker.start()
    while worker.is_alive():
        turns += 1
        time.sleep(0.01)
    assert turns > 5


@posix_only
def test_a_forked_child_has_threads_of_its_own(fresh_python):
    program = """
        import os, treewise
        def work():
            sizes = [*range(100_000, 300_000, 31_072), 5_000_000]
            for data in (bytes(range(9)) * (size // 9) for size in sizes):
                assert treewise.decompress(treewise.compress(data)) == data
                assert treewise.decompress(treewise.compress(data, gzip=True)) == data
            return [treewise.queens.count(n) for n in (10, 13)], treewise.puzzle.solve("867254301")
        expected = work()
        if child := os.fork():
            print(os.waitpid(child, 0)[1])
        else:
            os._exit(work() != expected)
    """
    assert fresh_python(program) == "0\n"


def test_repeated_calls_leak_nothing():
    item, data = object(), bytes(range(50)) * 3000

    def work():
        graph.order([(item, 1)]), raised(graph.order, [(item, item)]).explain()
        list(combinatorics.Permutations([item, 1, 2])), combinatorics.Subsets([item])[1]
        code = huffman.Code.of([item, 1])
        code.decode(code.encode([item]))
        search.distances(item, lambda _: [item, 1])
        treewise.decompress(treewise.compress(data))
        puzzle.solve("123405786"), queens.solve(8)

    def census():
        gc.collect()
        sys._clear_type_cache()
        return sys.getrefcount(item), sys.getrefcount(data), sys.getallocatedblocks()

    for _ in range(50):
        work()
    before = census()
    for _ in range(500):
        work()
    after = census()
    assert after[:2] == before[:2]
    assert after[2] - before[2] < 250


def test_a_code_that_its_symbol_refers_to_is_collected():
    class Symbol:
        pass

    symbol = Symbol()
    symbol.code = huffman.Code.of([symbol])
    alive = weakref.ref(symbol)
    del symbol
    gc.collect()
    assert alive() is None


def test_the_package_and_its_command_have_one_version():
    printed = subprocess.check_output(["treewise", "--version"], text=True).split()[1]
    assert importlib.metadata.version("treewise") == treewise.__version__ == printed


def test_the_stubs_match_the_native_module(tmp_path):
    # The stubs are a file for each part, of what is one module when it runs.
    (tmp_path / "allowed").write_text("treewise._native.__all__\ntreewise._native._[a-z]+\n")
    command = [sys.executable, "-m", "mypy.stubtest", "--allowlist", "allowed", "treewise._native"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
