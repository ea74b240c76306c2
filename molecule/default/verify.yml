---
- name: Read the report
  hosts: localhost
  gather_facts: false
  vars:
    path: "{{ lookup('env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/rack/reports/latest/report.json"
    hosts_seen: "{{ (lookup('file', path) | from_json).hosts }}"
  tasks:
    - name: Every host has the right verdict, for the right reason
      ansible.builtin.assert:
        that:
          - hosts_seen.healthy.verdict == 'pass'
          - hosts_seen.healthy.checks.memory.engine == 'nvbandwidth'
          - hosts_seen.rehearsing.verdict == 'pass'
          - hosts_seen.rehearsing.checks.stress.engine == 'torch'
          - hosts_seen.faulty.checks.stress.status == 'skipped'
          - hosts_seen.faulty.verdict == 'fail'
          - hosts_seen.faulty.findings[0].id == 'row-remap-failed'
          - hosts_seen.faulty.findings[0].component['index'] == 1
          - hosts_seen.unreachable.verdict == 'unreachable'
          - "'Connection refused' in hosts_seen.unreachable.checks.health.reason"
          - hosts_seen['no-python'].verdict == 'incomplete'
          - "'no Python' in hosts_seen['no-python'].checks.health.reason"
          - hosts_seen['no-sudo'].verdict == 'incomplete'
          - "'sudo was refused' in hosts_seen['no-sudo'].checks.health.reason"
        fail_msg: "{{ hosts_seen | dict2items | map(attribute='value.checks') | to_json }}"
