---
- name: Run gpufleet's report playbook
  ansible.builtin.import_playbook: gpufleet.validation.report
