"""Keep a copy of our code on the host, since Ansible deletes a module's code when the module exits."""

from __future__ import annotations

import hashlib
import importlib.resources
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .work_folder import CODE, WorkFolder


def unpacked_code(work: WorkFolder) -> Path:
    """Return a folder with this package, which jobs share so that Python compiles it once.

    A copy serves one day of one boot: a crash can leave its files empty, and a cleaner can remove the old ones.
    """
    sources = sorted(_sources(importlib.resources.files(__name__.rsplit(".", 2)[0]), Path()))
    digest = hashlib.sha256(repr((work.boot, time.strftime("%F"), sources)).encode()).hexdigest()
    folder = work.path / f"{CODE}{digest[:16]}"
    if not folder.exists():
        draft = folder.with_suffix(f".{os.getpid()}")
        for path, text in sources:
            (draft / path.parent).mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(text)
        try:
            draft.rename(folder)
        except OSError:
            shutil.rmtree(draft, ignore_errors=True)
            if not folder.exists():  # or else another call was quicker
                raise
    return folder


def _sources(package: Any, path: Path) -> Iterator[tuple[Path, bytes]]:
    yield path / "__init__.py", b""
    for entry in package.iterdir():
        if entry.is_dir() and entry.name != "__pycache__":
            yield from _sources(entry, path / entry.name)
        elif entry.name.endswith(".py") and entry.name != "__init__.py":
            yield path / entry.name, entry.read_bytes()
