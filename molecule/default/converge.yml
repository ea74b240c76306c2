---
- name: Validate the rack
  ansible.builtin.import_playbook: gpufleet.validation.validate
