"""Where the vendor tools are."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping


def find_program(name: str, tools_dir: str, environment: Mapping[str, str]) -> str | None:
    """Look in the tools folder's bin/, then on the environment's PATH."""
    return shutil.which(name, path=os.pathsep.join([f"{tools_dir}/bin", environment.get("PATH", os.defpath)]))
