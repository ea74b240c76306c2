"""The packages under module_utils import in one direction, and a module ships only what it needs."""

import ast

import pytest

from plugins.module_utils._loads.registry import LOADS
from plugins.module_utils._options.checks import CHECK_SETTINGS, LOAD_CHECKS
from tests.harness import CHECKOUT

HOST = CHECKOUT / "plugins/module_utils"
# Each imports only those before it.
ORDER = [
    "_options",
    "_measurements",
    "_linux",
    "_sources",
    "_results",
    "_tools",
    "_triage",
    "_workers",
    "_workloads",
    "_loads",
    "_software",
    "_jobs",
    "_evidence",
    "_module.py",
]


def imported_files(path):
    """Ansible follows every import that it sees, also inside a function or under TYPE_CHECKING."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level:
            target = path.parents[node.level - 1] / (node.module or "").replace(".", "/")
            candidates = [target.with_suffix(".py"), *(target / f"{alias.name}.py" for alias in node.names)]
            yield from (candidate for candidate in candidates if candidate.is_file())


def package_of(path):
    return path.relative_to(HOST).parts[0]


def payload_of(module):
    found, pending = set(), [CHECKOUT / f"plugins/modules/{module}.py"]
    while pending:
        new = set(imported_files(pending.pop())) - found
        found |= new
        pending += new
    return found


def test_a_package_imports_only_those_below_it():
    upward = [
        (path, target)
        for path in HOST.rglob("*.py")
        for target in imported_files(path)
        if ORDER.index(package_of(target)) > ORDER.index(package_of(path))
    ]
    assert upward == []


@pytest.mark.parametrize(
    ("module", "also_without"),
    [
        ("gpu_facts", {"_results", "_tools", "_workers", "_jobs"}),
        ("gpu_health_info", {"_results", "_tools", "_workers", "_jobs"}),
        ("job_triage_info", {"_workers", "_jobs"}),
        ("gpu_job", {"_tools", "_triage"}),
    ],
)
def test_a_module_that_starts_no_load_ships_none(module, also_without):
    assert set(map(package_of, payload_of(module))) & {"_loads", "_workloads", *also_without} == set()


def test_collecting_a_job_ships_none_of_the_code_that_measures():
    assert HOST / "_sources/snapshot.py" not in payload_of("gpu_job")


def test_a_job_is_sent_its_supervisor_and_every_workload():
    needed = {HOST / "_jobs/supervisor.py", *HOST.glob("_workloads/[a-z]*.py")}
    assert needed - payload_of("_load") == set()


def test_every_load_is_registered_with_its_settings():
    assert {check: load.settings for check, load in LOADS.items()} == {
        check: CHECK_SETTINGS[check] for check in LOAD_CHECKS
    }


def test_the_job_machinery_names_no_check():
    for path in (*HOST.glob("_jobs/*.py"), *HOST.glob("_workers/*.py")):
        texts = {node.value for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant)}
        assert texts.isdisjoint(LOADS), path
