import inspect_ai
import pytest
from inspect_support import Bank


@pytest.fixture
def bank(tmp_path):
    return Bank(tmp_path / "bank")


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    """Inspect's `eval`, for one scripted model and its log, or a list of each. It writes only in the test's folder."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def evaluate(task, scripted, **options):
        is_list = isinstance(scripted, list)
        models = [one.model for one in scripted] if is_list else scripted.model
        logs = inspect_ai.eval(task, models, log_dir=str(tmp_path / "logs"), display="none", **options)
        return logs if is_list else logs[0]

    return evaluate
