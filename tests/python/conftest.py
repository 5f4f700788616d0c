import functools
import json
import os
import subprocess
import sys

import pytest

import biotope

SKIPPED = 77  # As CMakeLists.txt tells ctest.


def pytest_addoption(parser):
    parser.addoption("--backend", default="cpu", choices=["cpu", "cuda"])


def pytest_sessionstart(session):
    try:
        biotope.Simulation("plasma", count=512, backend=session.config.getoption("backend"))
    except biotope.Error as error:
        pytest.exit(str(error), 1 if os.environ.get("BIOTOPE_REQUIRE_CUDA") else SKIPPED)


def pytest_collection_modifyitems(config, items):
    other = "cuda" if config.getoption("backend") == "cpu" else "cpu"
    items[:] = [item for item in items if not item.get_closest_marker(other)]


def pytest_configure(config):
    for name in "cpu", "cuda":
        config.addinivalue_line("markers", f"{name}: for this back end alone")


@pytest.fixture
def backend(request):
    return request.config.getoption("backend")


@pytest.fixture
def simulation(backend):
    return functools.partial(biotope.Simulation, backend=backend)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(backend):
    """Runs `biotope run`, and gives its report, or its message if it fails."""

    def run(*arguments):
        line = [sys.executable, "-m", "biotope", "run", *arguments, "--backend", backend, "--json"]
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        return json.loads(done.stdout) if done.returncode == 0 else done.stderr

    return run
