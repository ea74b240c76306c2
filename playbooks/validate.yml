---
- name: Check the hosts
  hosts: all
  gather_facts: false
  roles:
    - gpufleet.validation.validate

- name: Report
  ansible.builtin.import_playbook: report.yml
