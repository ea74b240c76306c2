"""Compile the stand-in NVML."""

import functools
import hashlib
import importlib.metadata
import os
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).with_name("nvml.c")
CACHE = Path(sys.prefix) / "simulated-nvml"


@functools.cache
def library_folder(lacks=()):
    """A folder with libnvidia-ml.so.1, less the symbols that an older driver would lack."""
    header = next(file.locate() for file in importlib.metadata.files("nvidia-nvml-dev") if file.name == "nvml.h")
    folder = CACHE / hashlib.sha256(SOURCE.read_bytes() + repr(lacks).encode()).hexdigest()[:16]
    if not (folder / "libnvidia-ml.so.1").exists():
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f"draft-{os.getpid()}"
        renames = [f"-D{symbol}=lacking_{symbol}" for symbol in lacks]
        command = ["cc", "-shared", "-fPIC", "-O1", "-Wall", "-Wfatal-errors", f"-I{header.parent}", *renames, SOURCE]
        subprocess.run([*command, "-Wl,-soname,libnvidia-ml.so.1", "-o", draft], check=True)
        draft.replace(folder / "libnvidia-ml.so.1")
    return folder
