---
- name: Install
  ansible.builtin.import_playbook: gpufleet.validation.install_deps

- name: See what can run
  hosts: all
  gather_facts: false
  tasks:
    - name: The torch engines are ready
      ansible.builtin.assert:
        that: fleet_readiness.checks.training.engine is search('torch .2.13.0')
