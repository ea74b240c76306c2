import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.harness import needs
from tests.simulator.server import Server

settings.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def simulator():
    needs(shutil.which("cc"), "a C compiler, for the stand-in NVML")


@pytest.fixture
def server(simulator, tmp_path):
    """Build a simulated server from a description."""
    return lambda name="host", **description: Server(tmp_path / name, **description)


@pytest.fixture(scope="session")
def captures():
    """Real tool output, which belongs to others and is not in this repository."""
    folder = os.environ.get("GPUFLEET_CAPTURES")
    if not folder:
        pytest.skip("needs real tool output in $GPUFLEET_CAPTURES")
    return Path(folder)
