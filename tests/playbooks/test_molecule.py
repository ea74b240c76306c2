from tests.harness import ansible, needs_sshd


def test_validate_over_real_ssh(simulator, tmp_path):
    needs_sshd()

    done = ansible("molecule", "test", MOLECULE_EPHEMERAL_DIRECTORY=str(tmp_path))

    assert done.returncode == 0, done.stdout
    assert "All assertions passed" in done.stdout
