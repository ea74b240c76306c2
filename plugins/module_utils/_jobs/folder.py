"""A job's private folder on the host, and the work folder that holds them."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import os
import re
import secrets
import shutil
import stat
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._probes.files import Folder
from .disk import trouble_with

KEPT_S = 7 * 86400
JOB_ID = re.compile(r"(?P<check>[a-z]+)-(?P<boot>[0-9a-f]{8})-[0-9a-f]{8}")


@dataclass(frozen=True)
class JobFolder:
    path: Path

    @property
    def spec(self) -> dict[str, Any]:
        return dict(json.loads((self.path / "job.json").read_bytes()))

    @property
    def result(self) -> Path:
        return self.path / "result.json"

    @property
    def cancel(self) -> Path:
        return self.path / "cancel"

    @property
    def alive(self) -> Path:
        """Locked for as long as the supervisor lives."""
        return self.path / "alive"

    def log(self, name: str) -> Path:
        return self.path / f"{name}.log"

    def write(self, name: str, data: Any) -> None:
        draft = self.path / f".{name}"
        draft.write_text(json.dumps(data))
        draft.replace(self.path / name)

    def is_running(self) -> bool:
        with self.alive.open() as alive:
            try:
                fcntl.flock(alive, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False


@dataclass(frozen=True)
class WorkFolder:
    path: Path
    boot: str  # names this host in this boot, so a job's id alone shows that the host has rebooted since

    @classmethod
    def open(cls, options: Mapping[str, Any]) -> WorkFolder:
        """The parent may be writable by all, and jobs run code from here, so the folder must be ours alone."""
        path = Path(options["work_dir"]) / f"gpufleet-{os.geteuid()}"
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        found = path.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077:
            raise OSError(f"{path} is not a private folder of this user. Remove it, or set gpufleet_work_dir")
        boot_id = Folder(Path(options["root"])).read(None, "proc/sys/kernel/random/boot_id", str)
        return cls(path, hashlib.sha256(f"{boot_id}".encode()).hexdigest()[:8])

    def new_job(self, check: str) -> JobFolder:
        """Old ones go by the disk's own clock, since hosts that share it may disagree on the time."""
        os.utime(self.path)
        too_old = self.path.stat().st_mtime - KEPT_S
        for old in (JobFolder(each) for each in self.path.iterdir() if JOB_ID.fullmatch(each.name)):
            with contextlib.suppress(FileNotFoundError):  # another host was quicker
                if old.path.stat().st_mtime < too_old and not (old.alive.exists() and old.is_running()):
                    shutil.rmtree(old.path, ignore_errors=True)
        if trouble := trouble_with(self.path):
            raise OSError(trouble)
        path = self.path / f"{check}-{self.boot}-{secrets.token_hex(4)}"
        path.mkdir(mode=0o700)
        return JobFolder(path)

    def jobs(self) -> list[JobFolder]:
        """Those of this host and this boot, oldest first."""
        found = (JobFolder(spec.parent) for spec in self.path.glob(f"*-{self.boot}-*/job.json"))
        return sorted(found, key=lambda job: job.spec["at_s"])

    @property
    def last_load(self) -> Path:
        """Touched whenever a load ends."""
        return self.path / f"load-{self.boot}.ended"

    @property
    def right_of_way(self) -> Path:
        """Names the run whose load ended last, if it has more to come."""
        return self.path / f"load-{self.boot}.next"
