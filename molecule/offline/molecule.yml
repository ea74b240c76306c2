---
# Installs torch and a package from a bundle, in a network namespace with no route anywhere.
# tests/playbooks/test_molecule.py runs this.
prerun: false
ansible:
  cfg:
    defaults:
      collections_path: ${MOLECULE_PROJECT_DIRECTORY}/collections
    connection:
      pipelining: true
  executor:
    args:
      ansible_playbook: ["--inventory=${MOLECULE_SCENARIO_DIRECTORY}/inventory"]
scenario:
  test_sequence: [prepare, converge, cleanup]
