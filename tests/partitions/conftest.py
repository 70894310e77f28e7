import pytest

from smotecls_core.partitions import folder, partition, running, sample


@pytest.fixture(autouse=True)
def in_small(monkeypatch):
    """A few thousand rows then need a sample, and several partitions, batches and broods."""
    monkeypatch.setattr(sample, "COMMON_ROWS", 1000)
    monkeypatch.setattr(folder, "_PARTITION_CELLS", 5000)
    monkeypatch.setattr(partition, "_BATCH_CELLS", 3000)
    monkeypatch.setattr(running, "BROOD_CELLS", 5000)
