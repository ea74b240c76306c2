"""One load on a host at a time, whichever user starts it.

The lock is a socket's name in Linux's abstract namespace. It needs no file that all users may write, and the kernel
frees it when its holder dies.
"""

from __future__ import annotations

import contextlib
import errno
import hashlib
import os
import pwd
import socket
import struct
from pathlib import Path

from .._measurements.load import Hold
from .folder import WorkFolder
from .guard import HeldError

_CREDENTIALS = struct.Struct("iII")  # struct ucred: pid, uid, gid
_LONGEST_TITLE = 300


def take_host(work: WorkFolder) -> socket.socket:
    """The host is ours until this is closed."""
    name = b"\0gpufleet-" + hashlib.sha256(bytes(work.path.parent.resolve() / work.boot)).hexdigest()[:32].encode()
    lock = socket.socket(socket.AF_UNIX)
    try:
        lock.bind(name)
    except OSError as error:
        lock.close()
        if error.errno != errno.EADDRINUSE:
            raise
        raise HeldError(Hold.TAKEN, f"{_holder(name)} is loading this host") from None
    lock.listen(socket.SOMAXCONN)
    return lock


def _holder(name: bytes) -> str:
    """A supervisor's last argument says what it is, to us and to anyone who runs ps."""
    title, user = "another gpufleet job", ""
    with contextlib.suppress(OSError, LookupError), socket.socket(socket.AF_UNIX) as caller:
        caller.setblocking(False)
        caller.connect(name)
        pid, uid, _ = _CREDENTIALS.unpack(caller.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size))
        with contextlib.suppress(OSError):
            title = Path(f"/proc/{pid}/cmdline").read_text(errors="replace").split("\0")[-2][:_LONGEST_TITLE]
        user = "" if uid == os.geteuid() else f", as user {pwd.getpwuid(uid).pw_name},"
    return title + user
