---
- name: Run gpufleet's cancel playbook
  ansible.builtin.import_playbook: gpufleet.validation.cancel
