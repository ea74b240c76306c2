---
- name: Gather the evidence of a job
  hosts: all
  gather_facts: false
  roles:
    - gpufleet.validation.triage

- name: Report
  ansible.builtin.import_playbook: report.yml
