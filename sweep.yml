---
- name: Run gpufleet's sweep playbook
  ansible.builtin.import_playbook: gpufleet.validation.sweep
