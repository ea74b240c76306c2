---
# What the controller needs. Hosts get their own through the install_deps role.
version: 1
dependencies:
  python: meta/ee-requirements.txt
