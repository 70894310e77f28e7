import os

import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster

from smotecls_core.partitions import partition
from smotecls_core.partitions.running import open_folder_for_review, resample_folder
from smotecls_core.pipeline.recipe import Recipe
from tests.partitions.folders import claims, contents, write_folder


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        yield client


def test_a_cluster_shortlists_the_same_rows(client, tmp_path):
    source, recipe = write_folder(claims()[0], tmp_path / "in", 6), Recipe(target="label")
    here, _ = open_folder_for_review(source, recipe)
    there, _ = open_folder_for_review(source, recipe, scheduler=client.scheduler.address)
    assert here.cells.equals(there.cells) and here.omitted == there.omitted > 0


def test_a_worker_that_dies_in_mid_file_changes_no_byte(client, tmp_path):
    source, died = write_folder(claims()[0], tmp_path / "in", 6), tmp_path / "died"

    def doom(batch_cells):
        """The first worker to have written rows ends without closing its file."""
        partition._BATCH_CELLS = batch_cells
        write = pq.ParquetWriter.write_table

        def write_and_die(*arguments):
            write(*arguments)
            try:
                died.touch(exist_ok=False)
            except FileExistsError:
                return
            os._exit(1)

        pq.ParquetWriter.write_table = write_and_die

    resample_folder(source, tmp_path / "here", ratio=0.2)
    client.run(doom, partition._BATCH_CELLS)
    resample_folder(source, tmp_path / "there", ratio=0.2, scheduler=client.scheduler.address)
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
    assert {path.name for path in tmp_path.iterdir()} == {"in", "here", "there", "died"}
