---
- name: Run gpufleet's validate playbook
  ansible.builtin.import_playbook: gpufleet.validation.validate
