import os

from tests.harness import ansible, needs, program


def test_validate_over_real_ssh(simulator, tmp_path):
    program("sshd")
    needs(os.geteuid() != 0 or os.path.isdir("/run/sshd"), "/run/sshd, to run sshd as root")

    done = ansible("molecule", "test", MOLECULE_EPHEMERAL_DIRECTORY=str(tmp_path))

    assert done.returncode == 0, done.stdout
    assert "All assertions passed" in done.stdout
