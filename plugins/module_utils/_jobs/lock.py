"""One load on a host at a time, whichever user starts it.

The lock is a socket's name in Linux's abstract namespace. It needs no file that all users may write, and the kernel
frees it when its holder dies.
"""

from __future__ import annotations

import contextlib
import errno
import hashlib
import json
import os
import pwd
import socket
import struct
import time
from pathlib import Path

from .._results.load import BlockedError, BlockerKind, cancelled
from .._workers.folder import JobFolder
from .work_folder import WorkFolder

RIGHT_OF_WAY_S = 45  # less than the hosts of a fabric round wait for each other
_CREDENTIALS = struct.Struct("iII")  # struct ucred: pid, uid, gid
_LONGEST_TITLE, _UNKNOWN = 300, "another gpufleet job"
_POLL_S = 0.2


def lock_host(work: WorkFolder, job: JobFolder, started_by: str) -> socket.socket:
    """Take the host's lock, after waiting out another run's right of way. Closing the socket frees it."""
    name = b"\0gpufleet-" + hashlib.sha256(bytes(work.path.parent.resolve() / work.boot)).hexdigest()[:32].encode()
    while _must_give_way(work, started_by) and not (job.cancel.exists() or _holder(name)):
        time.sleep(_POLL_S)
    if job.cancel.exists():
        raise cancelled()
    lock = _lock(name)
    work.right_of_way.unlink(missing_ok=True)
    return lock


def keep_right_of_way(work: WorkFolder, started_by: str) -> None:
    """Keep other runs' jobs waiting for a while, until this run starts its next one."""
    with contextlib.suppress(OSError):  # the load's own result tells of a bad disk
        work.right_of_way.write_text(json.dumps([started_by, time.monotonic()]))


def _must_give_way(work: WorkFolder, started_by: str) -> bool:
    """Return whether another run is between two of its loads. One that has died costs only this wait."""
    try:
        other, ended_s = json.loads(work.right_of_way.read_bytes())
    except (OSError, ValueError):
        return False
    return bool(other != started_by and time.monotonic() - ended_s < RIGHT_OF_WAY_S)


def _lock(name: bytes) -> socket.socket:
    lock = socket.socket(socket.AF_UNIX)
    try:
        lock.bind(name)
    except OSError as error:
        lock.close()
        if error.errno != errno.EADDRINUSE:
            raise
        raise BlockedError(BlockerKind.TAKEN, f"{_holder(name) or _UNKNOWN} is loading this host") from None
    lock.listen(socket.SOMAXCONN)
    return lock


def _holder(name: bytes) -> str | None:
    """Describe the job that holds the lock, if any does, from the last argument of its supervisor."""
    with socket.socket(socket.AF_UNIX) as client:
        client.setblocking(False)
        if client.connect_ex(name):
            return None
        pid, uid, _ = _CREDENTIALS.unpack(client.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size))
    title, user = _UNKNOWN, str(uid)
    with contextlib.suppress(OSError, IndexError):
        title = Path(f"/proc/{pid}/cmdline").read_text(errors="replace").split("\0")[-2][:_LONGEST_TITLE]
    with contextlib.suppress(KeyError):
        user = pwd.getpwuid(uid).pw_name
    return title if uid == os.geteuid() else f"{title}, as user {user},"
