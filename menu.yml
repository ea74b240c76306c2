---
- name: Run gpufleet's menu playbook
  ansible.builtin.import_playbook: gpufleet.validation.menu
