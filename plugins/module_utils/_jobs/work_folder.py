"""The work folder, which holds one user's job folders on a host."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import time
from dataclasses import dataclass
from pathlib import Path

from .._linux.files import Folder
from .._results.job import JOB_ID, boot_tag
from .._sources.system import read_boot_id
from .._workers.disk import disk_problem
from .._workers.folder import JobFolder
from .spec import SPEC_FILE, read_spec

KEPT_S = 7 * 86400
CODE = "code-"  # begins the name of each copy of our code


@dataclass(frozen=True)
class WorkFolder:
    path: Path
    boot: str  # names this host in this boot, so a job's id alone shows that the host has rebooted since

    @classmethod
    def open(cls, work_dir: str, root: str) -> WorkFolder:
        """Create or open the folder. It must be ours alone, since jobs run code from it and anyone may write beside."""
        path = Path(work_dir) / f"gpufleet-{os.geteuid()}"
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        found = path.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077:
            raise OSError(f"{path} is not a private folder of this user. Remove it, or set gpufleet_work_dir")
        return cls(path, boot_tag(read_boot_id(Path(root))))

    def new_draft(self, job_id: str) -> JobFolder:
        """Create the folder in which a job is prepared, before it is renamed to the job's id."""
        self._remove_old_jobs()
        if problem := disk_problem(self.path):
            raise OSError(problem)
        path = self.path / f"{job_id}.{os.getpid()}"
        path.mkdir(mode=0o700)
        return JobFolder(path)

    def _remove_old_jobs(self) -> None:
        """Remove the jobs and the code that are a week old by the disk's clock: hosts that share it may disagree."""
        os.utime(self.path)
        too_old = self.path.stat().st_mtime - KEPT_S
        ours = (path for path in self.path.iterdir() if JOB_ID.match(path.name) or path.name.startswith(CODE))
        for job in map(JobFolder, ours):
            with contextlib.suppress(FileNotFoundError):  # another host was quicker
                if job.path.stat().st_mtime < too_old and not (job.alive.exists() and job.is_running()):
                    shutil.rmtree(job.path, ignore_errors=True)

    def jobs(self) -> list[JobFolder]:
        """Return the jobs of this host and this boot, oldest first."""
        folders = (spec.parent for spec in self.path.glob(f"*-{self.boot}-*/{SPEC_FILE}"))
        jobs = (JobFolder(path) for path in folders if JOB_ID.fullmatch(path.name))
        return sorted(jobs, key=lambda job: read_spec(job).at_s)

    def record_cancel(self) -> None:
        """Note the time of a cancel, which ends every run that began before it."""
        with contextlib.suppress(OSError):  # no job can start on such a disk either
            JobFolder(self.path).write(self._cancel_marker, time.monotonic())

    def was_cancelled_after(self, monotonic_s: float) -> bool:
        cancelled_s = Folder(self.path).read(None, self._cancel_marker, float)
        return cancelled_s is not None and cancelled_s > monotonic_s

    @property
    def _cancel_marker(self) -> str:
        return f"load-{self.boot}.cancelled"

    @property
    def last_load(self) -> Path:
        """This file is touched whenever a load ends."""
        return self.path / f"load-{self.boot}.ended"

    @property
    def right_of_way(self) -> Path:
        """This file names the run whose load ended last, if it has more to come."""
        return self.path / f"load-{self.boot}.next"
