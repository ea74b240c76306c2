---
- name: Run gpufleet's fabric playbook
  ansible.builtin.import_playbook: gpufleet.validation.fabric
