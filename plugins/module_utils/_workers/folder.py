"""A job's private folder on the host."""

from __future__ import annotations

import fcntl
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class JobFolder:
    path: Path

    @property
    def result(self) -> Path:
        return self.path / "result.json"

    @property
    def so_far(self) -> Path:
        return self.path / "so-far.json"

    @property
    def cancel(self) -> Path:
        return self.path / "cancel"

    @property
    def begun(self) -> Path:
        """This file appears when the supervisor has said how long the job takes."""
        return self.path / "begun"

    @property
    def admitted(self) -> Path:
        """This file appears when the guard has let the load begin."""
        return self.path / "admitted"

    @property
    def alive(self) -> Path:
        """This file is locked for as long as the supervisor lives."""
        return self.path / "alive"

    def log(self, name: str) -> Path:
        return self.path / f"{name}.log"

    def write(self, name: str, data: Any) -> None:
        draft = self.path / f".{name}.draft"  # with the file's own suffix, a reader's glob would find it half written
        draft.write_text(json.dumps(data))
        draft.replace(self.path / name)

    def is_running(self) -> bool:
        with self.alive.open() as alive:
            try:
                fcntl.flock(alive, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False
