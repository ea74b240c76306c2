"""This process's own view of the network, which `gpufleet_root` does not change."""

from __future__ import annotations

import contextlib
import fcntl
import ipaddress
import socket
import struct
from pathlib import Path

_SIOCGIFADDR = 0x8915
_LISTEN = "0A"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return int(unused.getsockname()[1])


def is_listening(port: int) -> bool:
    """Without connecting, since perftest's server takes one client and no more."""
    return any(
        row[1].endswith(f":{port:04X}") and row[3] == _LISTEN for name in ("tcp", "tcp6") for row in _table(name)
    )


def interface_with(address: str) -> str | None:
    packed = ipaddress.ip_address(address.partition("%")[0]).packed
    if ":" in address:
        return next((row[-1] for row in _table("if_inet6") if row[0] == packed.hex()), None)
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        for _, name in socket.if_nameindex():
            with contextlib.suppress(OSError):  # it has no address
                if fcntl.ioctl(probe, _SIOCGIFADDR, struct.pack("40s", name.encode()))[20:24] == packed:
                    return name
    return None


def _table(name: str) -> list[list[str]]:
    with contextlib.suppress(FileNotFoundError):
        return [line.split() for line in Path("/proc/net", name).read_text().splitlines()]
    return []
