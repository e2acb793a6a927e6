import json
import operator
import os
import shutil
import signal
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from functools import partial
from pathlib import Path

import distributed
import numpy
import pytest

import treewise
from treewise import puzzle, queens, shards
from treewise.combinatorics import Combinations, Permutations, Product, Subsets


def derangements(part):
    return sum(all(map(operator.ne, order, range(9))) for order in part)


class Recording(Executor):
    """Counts what it passes on."""

    def __init__(self, inner):
        self.inner, self.submitted = inner, 0

    def submit(self, task):
        self.submitted += 1
        return self.inner.submit(task)


@pytest.fixture
def threads():
    with ThreadPoolExecutor(2) as executor:
        yield Recording(executor)


def test_every_job_on_processes(tmp_path):
    boards = [puzzle.scramble((3, 3), seed=seed) for seed in range(7)] + ["213456780", "oops"]
    with ProcessPoolExecutor(2) as executor:
        assert shards.count_queens(12, executor, shards=5) == 14200
        assert shards.count_queens(12, executor, unique=True) == 1787
        space = Permutations(range(7))
        assert shards.map_reduce(space, derangements, operator.add, executor) == 1854
        assert shards.map_reduce(space[:5], list, operator.add, executor) == list(space[:5])
        for _ in range(2):
            answers = shards.solve_puzzles(boards, executor, shards=4, folder=tmp_path)
            assert repr(answers) == repr(puzzle.solve_all(boards))


def test_a_failed_shard_loses_no_other(tmp_path, threads):
    def fragile(part):
        return 1 // sum(part[0][:1])

    def run(mapper):
        space, options = Permutations(range(4)), {"shards": 4, "folder": tmp_path, "name": "job"}
        return shards.map_reduce(space, mapper, operator.add, threads, **options)

    with pytest.raises(ZeroDivisionError):
        run(fragile)
    assert (run(lambda _: 10), threads.submitted) == (11, 5)


def test_a_folder_of_another_job_or_a_damaged_one_is_refused(tmp_path, threads):
    shards.count_queens(9, threads, shards=3, folder=tmp_path)
    for n, count in [(10, 3), (9, 4)]:
        with pytest.raises(treewise.InputError, match="another job"):
            shards.count_queens(n, threads, shards=count, folder=tmp_path)
    file = tmp_path / "shard-2.json"
    file.write_text(file.read_text().replace("'count': '", "'count': '1"))
    with pytest.raises(treewise.InputError, match=r"shard-2\.json is damaged"):
        shards.count_queens(9, threads, shards=3, folder=tmp_path)


def test_a_stored_shard_of_version_1_opens(tmp_path, threads):
    shutil.copy(Path(__file__).parent / "stored/shard-1.json", tmp_path)
    assert (shards.count_queens(8, threads, shards=1, folder=tmp_path), threads.submitted) == (
        92,
        0,
    )


def test_dask_survives_a_killed_worker_and_a_restarted_driver(tmp_path):
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    stored_at_kill = []

    def stored():
        return sorted(tmp_path.glob("shard-*.json"))

    def kill_midway(victim):
        while not stored():
            time.sleep(0.001)
        os.kill(victim, 9)
        stored_at_kill.append(len(stored()))

    def drive(client):
        executor = Recording(client.get_executor(pure=False))
        return shards.count_queens(17, executor, shards=40, folder=tmp_path), executor.submitted

    with cluster:
        with distributed.Client(cluster) as client:
            victim = min(client.run(os.getpid).values())
            threading.Thread(target=kill_midway, args=(victim,), daemon=True).start()
            assert drive(client) == (95_815_104, 40)
            assert stored_at_kill[0] < 40
        for file in stored()[:3]:
            file.unlink()
        with distributed.Client(cluster) as client:
            assert drive(client) == (95_815_104, 3)
            grid = Product({"a": range(5), "b": ["x", "y"]})
            assert shards.map_reduce(grid, list, operator.add, client, shards=3) == list(grid)


@pytest.mark.skipif(not shutil.which("parallel"), reason="GNU parallel is not installed")
def test_gnu_parallel_and_merge():
    line = "parallel treewise queens count 13 --shard {}/4 --json ::: 1 2 3 4"
    results = subprocess.check_output(line.split(), text=True)
    assert subprocess.check_output(["treewise", "merge"], input=results, text=True) == "73712\n"
    parts = [json.loads(result) for result in results.splitlines()]
    assert queens.count_shard(13, 2, 4) in parts
    assert shards.merge(parts) == 73712
    with pytest.raises(treewise.InputError, match="missing"):
        shards.merge(parts[1:])


@pytest.mark.skipif(not shutil.which("parallel"), reason="GNU parallel is not installed")
def test_the_manuals_parallel_recipe_resumes_after_an_interruption(tmp_path):
    manual = (Path(__file__).parent.parent / "docs/many-machines.md").read_text()
    recipe, merge = [line[2:] for line in manual.splitlines() if line.startswith("$ ")][:2]
    # The first run of shard 6 stalls, so that the interruption finds it under way.
    command = tmp_path / "bin/treewise"
    command.parent.mkdir()
    command.write_text(
        '#!/bin/sh\necho "$5" >> started\n'
        '[ "$5" = 6/8 ] && mkdir stalled 2> /dev/null && exec sleep 60\n'
        f'exec {shutil.which("treewise")} "$@"\n'
    )
    command.chmod(0o755)
    path = {"PATH": f"{command.parent}:{os.environ['PATH']}"}
    shell = {"shell": True, "cwd": tmp_path, "env": os.environ | path, "executable": "bash"}
    log, deadline = tmp_path / "shards.log", time.monotonic() + 60
    with subprocess.Popen(recipe, start_new_session=True, **shell) as first:
        while not ((tmp_path / "stalled").exists() and log.read_text().count("\n") > 5):
            assert first.poll() is None and time.monotonic() < deadline
            time.sleep(0.01)
        os.killpg(first.pid, signal.SIGINT)
    assert subprocess.run(merge, **shell, check=False).returncode == 2
    subprocess.run(recipe, **shell, check=True)
    started = (tmp_path / "started").read_text().split()
    assert (started.count("1/8"), started.count("6/8")) == (1, 2)
    assert subprocess.check_output(merge, **shell) == b"365596\n"


def stored_job(space, mapper, threads, folder, **options):
    options |= {"shards": 1, "folder": folder, "name": "job"}
    return shards.map_reduce(space, mapper, operator.add, threads, **options)


class Box:
    def __init__(self, content):
        self.content = content


def test_a_job_is_known_by_its_whole_content(tmp_path, threads):
    def changed(value):
        array = numpy.arange(5000.0)
        array[2500] += value
        return array

    def size(part, weights=None):
        return len(part)

    jobs = [
        lambda x: (Combinations([changed(x), "b"], 1), size),
        lambda x: (Product({"a": [Box({"w": changed(x), "s": {"p", "q"}})]}), size),
        lambda x: (Product([Subsets([changed(x)])]), size),
        lambda x: (Permutations("ab"), partial(size, weights=changed(x))),
    ]
    for number, job in enumerate(jobs):
        for _ in range(2):
            stored_job(*job(0), threads, tmp_path / str(number))
        assert threads.submitted == number + 1
        with pytest.raises(treewise.InputError, match="another job"):
            stored_job(*job(1e-11), threads, tmp_path / str(number))


def test_results_come_back_with_their_types(tmp_path, threads):
    result = {
        (1, "a"): [numpy.arange(2000, dtype="int16").reshape(2, -1), numpy.float32(0.1)],
        None: (float("inf"), -0.0, 1j, b"\xff", {3}, frozenset(), True, numpy.bool_(True)),
        2: [Counter("aab"), Fraction(1, 3), Decimal("1.10"), numpy.array(["é"]), numpy.zeros(())],
    }
    for _ in range(2):
        back, huge = stored_job(Subsets("a"), lambda _: (result, -(10**5000)), threads, tmp_path)
    assert (repr(back), threads.submitted) == (repr(result), 1) and huge == -(10**5000)
    assert (back[1, "a"][0] == result[1, "a"][0]).all() and back is not result
    with pytest.raises(treewise.InputError, match="holds a Box"):
        stored_job(Subsets("a"), lambda _: [Box(1)], threads, tmp_path / "other")


def test_version_1_of_map_reduce_opens(tmp_path, threads):
    def job(name, space, **options):
        return stored_job(space, len, threads, tmp_path / name, **options)

    for name in ("letters", "arrays"):
        (tmp_path / name).mkdir()
        stored = Path(__file__).parent / f"stored/shard-1-{name}.json"
        shutil.copy(stored, tmp_path / name / "shard-1.json")
    with pytest.raises(treewise.InputError, match="another job"):
        job("letters", Subsets("aabd", "gray", equal="merge")[2:])
    assert job("letters", Subsets("aabc", "gray", equal="merge")[2:]) == 10
    arrays = Combinations([numpy.arange(2000), numpy.ones(2000)], 1)
    with pytest.raises(treewise.InputError, match="adopt=True"):
        job("arrays", arrays)
    assert (job("arrays", arrays, adopt=True), job("arrays", arrays), threads.submitted) == (
        2,
        2,
        0,
    )
