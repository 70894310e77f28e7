import pytest

from smotecls_core.evaluation import comparison, parallel


@pytest.fixture
def one_process(monkeypatch):
    """Workers would take longer to start than these tables take to score."""
    monkeypatch.setattr(
        comparison, "run_tasks", lambda tasks, _, *rest: parallel.run_tasks(tasks, 1, *rest)
    )
