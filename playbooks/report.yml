---
# Over all hosts, though it touches none: --limit would skip a play on localhost.
- name: Report
  hosts: all
  gather_facts: false
  roles:
    - gpufleet.validation.report
