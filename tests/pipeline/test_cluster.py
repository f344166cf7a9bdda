"""Tests of reading on a real Dask cluster, which has a scheduler and two worker processes on this computer."""

import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from helpers.worker_tasks import kill_worker, rounds_or_die_once
from support import LEAGUE, ROOT, write_file

import uttt_notation as uttt
from uttt_notation.api.inputs import open_collection
from uttt_notation.formats.tables import parquet
from uttt_notation.pipeline import cluster

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def distributed():
    """Dask's `distributed` module. Importing it here spares the runs that leave these tests out."""
    return pytest.importorskip("distributed", reason="Dask comes with the extra [dask]")


@pytest.fixture(scope="module")
def address(distributed):
    """The address of a running scheduler with two workers."""
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        **options,
    ) as local:
        yield local.scheduler_address


@pytest.fixture
def files(tmp_path, monkeypatch):
    """The names of some files that are large enough to be split among the workers. One has invalid games."""
    monkeypatch.setattr(cluster, "PIECE_BYTES", 30_000)
    monkeypatch.setattr(parquet, "GROUP_GAMES", 1)
    text = LEAGUE.read_text()
    write_file(tmp_path, text.replace(" 3. e5 ", " 3. a1 a1 ").replace(" 4. e4 ", " {oops 4. e4 "), "bad.upgn")
    write_file(tmp_path, text.replace("\n\n", "\n").replace(" 5. ", ' {see\n1-0\n[X "y"] z} 5. ', 100), "tight.upgn")
    uttt.write([LEAGUE, LEAGUE], tmp_path / "games.parquet")
    uttt.write(LEAGUE, tmp_path / "games.txt")
    uttt.write(LEAGUE, tmp_path / "games.upgn.gz")
    return ["bad.upgn", "tight.upgn", "games.parquet", "games.txt", "games.upgn.gz"]


@pytest.mark.parametrize(
    "words",
    [
        ["validate"],
        ["validate", "--json"],
        ["validate", "--json", "--alias", "random=chance"],
        ["stats", "--depth", 3, "--json"],
        ["ratings", "--json"],
        ["stats", "--depth", 2, "--player", "RANDOM", "--alias", "search-30=search-100"],
    ],
)
def test_results_equal_those_of_one_process(cli, address, files, words):
    alone, shared = (cli(*words, *files, *flags, code=1) for flags in ([], ["--scheduler", address]))
    assert (shared.stdout, shared.stderr) == (alone.stdout, alone.stderr)


@pytest.mark.parametrize(
    ("command", "name"), [("convert", "out.parquet"), pytest.param("report", "out.html", marks=pytest.mark.release)]
)
def test_written_files_equal_those_of_one_process(cli, address, files, command, name):
    outputs = []
    for flags in ([], ["--scheduler", address]):
        cli(command, *files, "-o", name, *flags, code=1)
        outputs.append(list(uttt.read(name)) if command == "convert" else Path(name).read_bytes())
    assert outputs[0] == outputs[1]


def test_a_worker_killed_mid_run_loses_nothing(address, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "PIECE_BYTES", 30_000)
    parts = list(
        open_collection(LEAGUE, {"scheduler": address}).map_batches(partial(rounds_or_die_once, tmp_path / "died"))
    )
    assert (tmp_path / "died").exists()
    assert len(parts) > 4
    assert [name for part in parts for name in part] == [str(number) for number in range(1, 601)]


def test_a_cluster_whose_last_worker_dies_is_given_up(distributed, monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_TIMEOUT", 1)
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": scheduler}
    with distributed.LocalCluster(n_workers=0, **options) as local:
        words = [local.scheduler_address, "--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
        command = [sys.executable, "-m", "distributed.cli.dask_worker", *words, "--dashboard-address", "127.0.0.1:0"]
        with subprocess.Popen(command, cwd=ROOT / "tests", stderr=subprocess.DEVNULL) as worker:
            try:
                local.wait_for_workers(1, timeout=60)
                with pytest.raises(uttt.UtttError, match="no worker"):
                    list(open_collection(LEAGUE, {"scheduler": local.scheduler_address}).map_batches(kill_worker))
                assert worker.wait(60) == -signal.SIGKILL
            finally:
                worker.kill()
