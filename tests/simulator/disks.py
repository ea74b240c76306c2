"""Small disks that really fill up or turn read-only. Mounting them takes root."""

import contextlib
import subprocess


class Disk:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", path], check=True)

    def fill(self):
        with contextlib.suppress(OSError), (self.path / "filling").open("ab", buffering=0) as filling:
            while True:
                filling.write(bytes(1 << 20))

    def empty(self):
        (self.path / "filling").unlink()

    def make_read_only(self):
        subprocess.run(["mount", "-o", "remount,ro", self.path], check=True)
        return self

    def unmount(self):
        subprocess.run(["umount", "--lazy", self.path], check=True)
