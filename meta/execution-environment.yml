---
# What the controller needs. Hosts get their own through the install_deps role.
dependencies:
  python: meta/ee-requirements.txt
