---
- name: Run gpufleet's triage playbook
  ansible.builtin.import_playbook: gpufleet.validation.triage
