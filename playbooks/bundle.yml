---
- name: Download what hosts without a network need
  hosts: all
  gather_facts: false
  tasks:
    - name: Fill the bundle
      ansible.builtin.import_role:
        name: gpufleet.validation.install_deps
        tasks_from: bundle.yml
