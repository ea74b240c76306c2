"""Find and run other programs."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .redaction import redact

TIMED_OUT, NOT_STARTED = 126, 127  # the codes of a program that gave no exit code of its own


def find_program(name: str, tools_dir: str, environment: Mapping[str, str]) -> str | None:
    """Look in the tools folder's bin/, then on the environment's PATH."""
    return shutil.which(name, path=os.pathsep.join([f"{tools_dir}/bin", environment.get("PATH", os.defpath)]))


@dataclass(frozen=True)
class ProgramResult:
    code: int
    output: str = ""
    errors: str = ""

    @property
    def last_line(self) -> str:
        text = self.errors.strip() or self.output.strip() or f"exit code {self.code}"
        return redact(text).rpartition("\n")[2][:300]


def run_program(command: Sequence[str], timeout_s: float = 30) -> ProgramResult:
    """Run a short-lived program, and return its exit code and output."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout_s, check=False)
    except OSError as error:
        return ProgramResult(NOT_STARTED, errors=str(error.strerror))
    except subprocess.TimeoutExpired:
        return ProgramResult(TIMED_OUT, errors=f"it gave no answer for {timeout_s:.0f} s")
    return ProgramResult(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))
