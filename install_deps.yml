---
- name: Run gpufleet's install_deps playbook
  ansible.builtin.import_playbook: gpufleet.validation.install_deps
