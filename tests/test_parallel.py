import os
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pandas as pd
import pytest

import riskbench
from riskbench import InputError, workers
from riskbench.parallel import run_all
from riskbench.spec.loading import load_spec


@pytest.mark.parametrize("count", [None, 1, 3])
def test_results_come_back_in_order(count):
    with workers(count):
        assert run_all(abs, [-3, 1, -2]) == [3, 1, 2]


def test_a_task_may_run_tasks_of_its_own():
    with workers(1):
        assert run_all(partial(run_all, abs), [[-1, -2], [-3, 4]]) == [[1, 2], [3, 4]]


def test_a_failed_task_raises_its_own_error():
    with workers(2), pytest.raises(InputError, match="no model named"):
        run_all(load_spec, ["gail", "nothing"])


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler and two worker processes on loopback, with no nanny to bring a worker back."""
    from distributed import Client

    folder = tmp_path_factory.mktemp("dask")
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", str(folder / "scheduler.json")]

    def start(role, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *common, *arguments]
        return subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
    try:
        with Client(
            scheduler_file=str(folder / "scheduler.json"), timeout=90, set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=90)
            address = client.scheduler.address
        yield address
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_results_and_survives_losing_a_worker(cluster, cli, tmp_path):
    cli("simulate", "families", "--size", 150, "--out", ".")
    with (tmp_path / "study.yaml").open("a") as study:
        study.write(
            "\nbootstrap: 40\nvariations: {younger: {include: {young: age < 60}}, again: {seed: 2}}\n"
        )
    local = riskbench.evaluate("study.yaml")
    marker = str(tmp_path / "killed")

    def process_of(task):
        if task == 5 and not os.access(marker, os.F_OK):
            os.mkdir(marker)  # noqa: PTH102
            os.kill(os.getpid(), 9)
        time.sleep(0.02)
        return task, os.getpid()

    with workers(cluster):
        tasks, processes = np.transpose(run_all(process_of, range(20)))
        remote = riskbench.evaluate("study.yaml")
    assert (tmp_path / "killed").exists()
    assert list(tasks) == list(range(20))
    assert os.getpid() not in processes
    pd.testing.assert_frame_equal(remote.table, local.table, check_exact=True)
    for name, findings in local.variations.items():
        pd.testing.assert_frame_equal(remote.variations[name].table, findings.table, check_exact=True)
