"""A simulated rack and its inventory: `python -m tests.simulator.rack RACK.yml FOLDER`."""

import shutil
import sys
from pathlib import Path

import yaml

from .server import Server


def build_rack(folder, hosts, variables=None):
    """Build each host of a description, whose `vars` go into the inventory, and return the inventory's path."""
    entries = {}
    for name, given in hosts.items():
        description = dict(given or {})
        own = description.pop("vars", {})
        entries[name] = Server(folder / name, **description).local_host | own
    return write_inventory(folder, entries, variables)


def write_inventory(folder, entries, variables=None):
    path = folder / "inventory.yml"
    path.write_text(yaml.safe_dump({"new_rack": {"hosts": entries, "vars": variables or {}}}, sort_keys=False))
    return path


if __name__ == "__main__":
    rack, target = yaml.safe_load(Path(sys.argv[1]).read_text()), Path(sys.argv[2]).absolute()
    for host in rack["hosts"]:
        shutil.rmtree(target / host, ignore_errors=True)
    build_rack(target, {name: rack["common"] | own for name, own in rack["hosts"].items()}, rack["vars"])
