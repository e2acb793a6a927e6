import json
import operator
import os
import shutil
import subprocess
import threading
import time
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import distributed
import pytest

import treewise
from treewise import puzzle, queens, shards
from treewise.combinatorics import Permutations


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
