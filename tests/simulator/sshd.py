"""A real sshd on loopback addresses, for any user."""

import getpass
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path


class Sshd:
    def __init__(self, folder, launcher=()):
        self.folder, self._launcher = Path(folder), launcher

    def start(self, addresses):
        self.folder.mkdir(parents=True, exist_ok=True)
        for key in ("host_key", "user_key"):
            (self.folder / key).unlink(missing_ok=True)
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.folder / key], check=True)
        self.port = free_port()
        settings = [
            *(f"ListenAddress {address}:{self.port}" for address in addresses),
            f"HostKey {self.folder}/host_key",
            f"AuthorizedKeysFile {self.folder}/user_key.pub",
            f"PidFile {self.folder}/pid",
            "StrictModes no",
            "PasswordAuthentication no",
            "KbdInteractiveAuthentication no",
            "MaxStartups 200",
            "Subsystem sftp internal-sftp",
        ]
        (self.folder / "config").write_text("\n".join(settings) + "\n")
        self.listen()

    def listen(self):
        sshd = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
        subprocess.run([*self._launcher, sshd, "-f", self.folder / "config", "-E", self.folder / "log"], check=True)
        for _ in range(100):
            if (self.folder / "pid").exists():
                return
            time.sleep(0.05)
        raise RuntimeError((self.folder / "log").read_text())

    def host(self, address):
        """Inventory variables that reach it at one of its addresses."""
        options = ("StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null", "IdentitiesOnly=yes", "LogLevel=ERROR")
        return {
            "ansible_host": address,
            "ansible_port": self.port,
            "ansible_user": getpass.getuser(),
            "ansible_ssh_private_key_file": str(self.folder / "user_key"),
            "ansible_ssh_args": "-F /dev/null " + " ".join(f"-o {option}" for option in options),
            "ansible_python_interpreter": sys.executable,
        }

    def stop(self):
        if (self.folder / "pid").exists():
            os.kill(int((self.folder / "pid").read_text()), signal.SIGTERM)
            (self.folder / "pid").unlink(missing_ok=True)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def unreachable_host():
    return {"ansible_host": "127.0.0.1", "ansible_port": free_port(), "ansible_ssh_args": "-F /dev/null"}


def refusing_sudo(folder):
    """Inventory variables for a sudo that wants a password. The real one would never refuse root."""
    sudo = Path(folder) / "sudo"
    sudo.write_text("#!/bin/sh\necho 'sudo: a password is required' >&2\nexit 1\n")
    sudo.chmod(0o755)
    return {"ansible_become": True, "ansible_become_user": "nobody", "ansible_become_exe": str(sudo)}
