"""A real Ray cluster of two nodes, on loopback."""

import os
import signal

import polars as pl
import pytest

from corpustools import Reason, RowStage


@pytest.fixture(scope="module")
def cluster():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # keeps every address on loopback, on Linux too
        import ray
        from ray.cluster_utils import Cluster

        node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 100 * 2**20}
        cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
        cluster.add_node(**node)
        patch.setenv("RAY_ADDRESS", cluster.address)
        yield cluster
        ray.shutdown()
        cluster.shutdown()


def test_the_cluster_gives_the_local_result_even_when_a_worker_is_killed(cluster, ledger_of, good_pairs, tmp_path):
    pairs = good_pairs[:600] + good_pairs[:20] + [(good_pairs[n][0], good_pairs[n + 1][1]) for n in range(600, 660)]
    killed, driver = tmp_path / "killed", os.getpid()

    class KillsOneWorker(RowStage):
        reasons = (Reason("boats", "The source mentions a boat."),)

        def measure(self, batch):
            if os.getpid() != driver and not killed.exists():
                killed.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return {"_boats": pl.col("source").str.contains("boat")}

    options = {"adequacy": "lexical", "shard_rows": 200, "stages": [KillsOneWorker()]}
    on_cluster = ledger_of(pairs, executor="ray", **options)
    assert killed.exists()
    assert on_cluster.equals(ledger_of(pairs, **options))


def test_workers_find_files_given_by_relative_paths(cluster, ledger_of, good_pairs, tmp_path, monkeypatch):
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs/fr.toml").write_text("")
    monkeypatch.chdir(tmp_path)
    on_cluster = ledger_of(good_pairs[:20], "out", executor="ray", rules="packs")
    assert on_cluster.equals(ledger_of(good_pairs[:20], rules="packs"))


def test_encoders_run_as_actors(cluster, ledger_of, good_pairs):
    on_cluster = ledger_of(good_pairs[:20], executor="ray", adequacy="labse")
    assert on_cluster["labse"].null_count() == 0
    assert on_cluster.equals(ledger_of(good_pairs[:20], adequacy="labse"))
