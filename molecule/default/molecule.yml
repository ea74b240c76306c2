---
# Simulated servers behind a real sshd on loopback. tests/playbooks/test_molecule.py runs this.
prerun: false
ansible:
  cfg:
    defaults:
      collections_path: ${MOLECULE_PROJECT_DIRECTORY}/collections
    connection:
      pipelining: true
scenario:
  test_sequence: [create, converge, verify, destroy]
