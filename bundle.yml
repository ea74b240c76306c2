---
- name: Run gpufleet's bundle playbook
  ansible.builtin.import_playbook: gpufleet.validation.bundle
