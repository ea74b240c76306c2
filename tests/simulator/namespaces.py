"""Hosts in network namespaces of our own, each with an sshd. Nothing leads from them to any other network."""

import contextlib
import os
import subprocess

from tests.harness import needs, program
from tests.simulator.sshd import Sshd


class Namespaces:
    """Their peers reach them at 192.0.2.N, over a bridge. Ansible reaches each one's loopback, from inside it."""

    def __init__(self, folder):
        needs(os.geteuid() == 0, "root, to make network namespaces")
        self._folder, self._ip, self._undo = folder, program("ip"), contextlib.ExitStack()

    def __enter__(self):
        self._add("switch")
        self.ip("switch", "link add bridge0 up type bridge")
        return self

    def __exit__(self, *_):
        self._undo.close()

    def add_host(self, number):
        """Returns its inventory variables."""
        name = f"host{number}"
        inside = self._add(name)
        self.ip("switch", f"link add {name} up master bridge0 type veth peer name eth0 netns {self._name(name)}")
        for command in (f"address add 192.0.2.{number}/24 dev eth0", "link set eth0 up", "link set lo up"):
            self.ip(name, command)
        sshd = Sshd(self._folder / f"sshd{number}", launcher=inside)
        sshd.start(["127.0.0.1"])
        self._undo.callback(sshd.stop)
        ssh = sshd.folder / "ssh"
        ssh.write_text(f'#!/bin/sh\nexec {" ".join(inside)} ssh "$@"\n')
        ssh.chmod(0o755)
        return sshd.host("127.0.0.1") | {"ansible_ssh_executable": str(ssh), "gpufleet_address": f"192.0.2.{number}"}

    def drop_peer_traffic(self, number):
        self.ip("switch", f"link set host{number} nomaster")

    def listeners(self, number):
        command = [self._ip, "netns", "exec", self._name(f"host{number}"), program("ss"), "--no-header", "-tln"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()

    def ip(self, name, command):
        subprocess.run([self._ip, "-n", self._name(name), *command.split()], check=True)

    def _name(self, name):
        return f"gpufleet-{os.getpid()}-{name}"

    def _add(self, name):
        subprocess.run([self._ip, "netns", "add", self._name(name)], check=True)
        self._undo.callback(subprocess.run, [self._ip, "netns", "delete", self._name(name)], check=True)
        return [self._ip, "netns", "exec", self._name(name)]
