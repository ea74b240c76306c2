"""From a failed task of the role to its cause and its remedy."""

import re
from collections.abc import Mapping
from typing import Any

from .._report.text import one_line

# The first pattern that is found decides.
_REMEDIES = (
    (
        r"No space left|Errno 28|Disk quota|not have enough free space",
        "The disk is full. Free some space, or set gpufleet_tools_dir.",
    ),
    (r"(?i)checksum", "The archive is not the one that gpufleet_tools describes. Check its source, then its sha256."),
    (
        r"NewConnectionError|ConnectTimeout|ProxyError|SSLError|Could not resolve|Temporary failure|"
        r"Connection refused|Failed to (fetch|download)|urlopen error",
        "The index or repository cannot be reached. Set gpufleet_install_torch_index or a proxy in "
        "gpufleet_environment, or install offline with bundle.yml.",
    ),
    (
        r"No matching distribution",
        "The index or bundle has no such release for this Python. Check gpufleet_install_torch_version.",
    ),
    (
        r"datacenter-gpu-manager",
        "DCGM comes from NVIDIA's CUDA repository, which gpufleet does not add. Add it to the host.",
    ),
    (
        r"Unable to locate package|No match for argument|no installation candidate",
        "The host's repositories do not have that package.",
    ),
    (
        r"Permission denied|Read-only file system",
        "Run with `become` (-b), or set gpufleet_tools_dir to a folder of this user.",
    ),
    (
        r"sees no GPU|has no code for",
        "That torch does not suit the host. Leave the version and the index unset, or change them.",
    ),
)


def explain(result: Mapping[str, Any]) -> str:
    failed = next((each for each in result.get("results", ()) if each.get("failed")), result)
    said = re.sub(
        r"//[^/@\s]+@", "//****@", "\n".join(str(failed.get(key) or "") for key in ("msg", "stdout", "stderr"))
    )
    lines = [line for line in said.splitlines() if line.strip()]
    pattern, remedy = next(((pattern, remedy) for pattern, remedy in _REMEDIES if re.search(pattern, said)), ("", ""))
    cause = next((line for line in reversed(lines) if re.search(pattern, line)), "no reason given")
    doing = failed["item"].get("what") if isinstance(failed.get("item"), Mapping) else None
    return one_line(
        f"Could not {doing or 'install'} ({cause.strip()[-400:]}). {remedy} What was installed before is unchanged."
    )
