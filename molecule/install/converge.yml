---
- name: Install
  ansible.builtin.import_playbook: gpufleet.validation.install_deps
