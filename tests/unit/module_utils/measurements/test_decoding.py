import json
import subprocess
import sys
from dataclasses import dataclass, replace

import pytest

from plugins.module_utils._measurements.codec import Shared, from_json, to_json
from plugins.module_utils._measurements.read_only import read_only
from tests.harness import CHECKOUT


@read_only()
class Lane:
    index: int


@dataclass(frozen=True)
class Port:
    name: str
    lanes: tuple[Lane, ...] = ()
    rate: int | None = None


PORT = Port("mlx5_0", (Lane(0), Lane(1)), 400)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (to_json(PORT), PORT),
        (dict(reversed(to_json(PORT).items())), PORT),
        ({"unknown": 1, **to_json(PORT)}, PORT),
        ({"name": "mlx5_1", "rate": 200, "unknown": 1}, Port("mlx5_1", rate=200)),
    ],
)
def test_fields_are_found_by_name_and_absent_ones_take_their_defaults(data, expected):
    before = json.dumps(data)

    assert from_json(Port, data) == expected
    assert json.dumps(data) == before


@pytest.mark.parametrize("data", [{"rate": 400}, {"name": "mlx5_0", "lanes": [{}], "rate": 400}, ["mlx5_0"], None])
def test_what_lacks_a_needed_field_is_refused(data):
    with pytest.raises(TypeError):
        from_json(Port, data)


def test_a_changed_copy_shares_the_rest_with_its_origin_and_leaves_it_alone():
    origin = Shared(to_json(PORT))
    copy = Shared(origin, rate=100, unknown=1)
    copy.origin, copy.changed = origin, ("rate", "unknown")

    changed, first = from_json(Port, copy), from_json(Port, origin)

    assert (vars(changed), first) == (vars(replace(PORT, rate=100)), PORT)
    assert changed.lanes is first.lanes


def test_read_only_values_are_equal_and_hash_by_their_fields():
    assert len({Lane(0), Lane(0), Lane(1)}) == 2


@pytest.mark.slow
def test_mypy_refuses_to_change_a_read_only_value(tmp_path):
    program = "from plugins.module_utils._results.network import Rail\nRail('mlx5_0').gpu = 1"
    (config := tmp_path / "mypy.ini").write_text(f"[mypy]\nexplicit_package_bases = true\ncache_dir = {tmp_path}")
    command = [sys.executable, "-m", "mypy", "--config-file", config, "-c", program]

    assert "is read-only" in subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=False).stdout
