---
- name: Install what the checks need
  hosts: all
  gather_facts: false
  roles:
    - gpufleet.validation.install_deps
