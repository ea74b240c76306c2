"""A virtual machine with Debian's kernel and a soft-RoCE port. It has no network, and can only read our files."""

import os
import subprocess
from pathlib import Path

from tests.harness import needs, program

MODULES = ("virtio_pci", "9p", "9pnet_virtio", "crc32_generic", "rdma_rxe", "veth")
INIT = """#!/busybox sh
for module in /modules/*; do /busybox insmod $module; done
nine="-t 9p -o trans=virtio,msize=1048576"
/busybox mount $nine -o ro,cache=loose host /host
/busybox mount $nine out /host/mnt
/busybox mount -t proc none /host/proc
/busybox mount -t sysfs none /host/sys
/busybox mount -t devtmpfs none /host/dev
/busybox mount -t tmpfs none /host/var/tmp
PATH=/usr/sbin:/usr/bin /busybox chroot /host /bin/sh -ex /mnt/script
/busybox poweroff -f
"""
PORT = """ip link set lo up
ip link add v0 type veth peer name v1
ip address add 192.0.2.1/24 dev v0
ip link set v1 up
ip link set v0 up
rdma link add rxe0 type rxe netdev v0
"""


def run_with_soft_roce(folder, script):
    """The script has the folder as /mnt. Returns the console. $GPUFLEET_KERNEL_ROOT holds boot/ and lib/modules/."""
    root = Path(os.environ.get("GPUFLEET_KERNEL_ROOT", "/"))
    kernel = needs(max(root.glob("boot/vmlinuz-*-amd64"), default=None), "Debian's kernel, as $GPUFLEET_KERNEL_ROOT")
    for name in ("ib_write_bw", "rdma"):
        program(name)
    (folder / "script").write_text(PORT + script)
    _pack_initramfs(folder, root, kernel.name.removeprefix("vmlinuz-"))
    shares = {"host": "path=/,readonly=on,multidevs=remap", "out": f"path={folder}"}
    command = [program("qemu-system-x86_64"), "-accel", "tcg", "-cpu", "max", "-smp", "2", "-m", "1024", "-nic", "none"]
    command += ["-nographic", "-no-reboot", "-kernel", kernel, "-initrd", folder / "initramfs.cpio"]
    command += ["-append", "console=ttyS0 quiet panic=-1 mitigations=off"]
    for tag, where in shares.items():
        command += ["-virtfs", f"local,{where},mount_tag={tag},security_model=none"]
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, timeout=600, check=True
    ).stdout.decode()


def _pack_initramfs(folder, root, release):
    tree = folder / "initramfs"
    for name in ("modules", "host"):
        (tree / name).mkdir(parents=True)
    asked = [program("modprobe"), "--dirname", root, "--set-version", release, "--show-depends", "--all", *MODULES]
    lines = subprocess.run(asked, capture_output=True, text=True, check=True).stdout.splitlines()
    for at, path in enumerate(dict.fromkeys(line.split()[1] for line in lines if line.startswith("insmod"))):
        (tree / f"modules/{at:02}-{Path(path).name}").write_bytes(Path(path).read_bytes())
    (tree / "busybox").write_bytes(Path(program("busybox")).read_bytes())
    (tree / "init").write_text(INIT)
    for name in ("busybox", "init"):
        (tree / name).chmod(0o755)
    subprocess.run("./busybox find . | ./busybox cpio -o -H newc >../initramfs.cpio", shell=True, cwd=tree, check=True)
