---
- name: Remove the installation
  ansible.builtin.import_playbook: gpufleet.validation.install_deps
  vars:
    gpufleet_install_state: absent

- name: See that it is gone
  hosts: all
  gather_facts: false
  tasks:
    - name: Look for the tools folder
      ansible.builtin.stat:
        path: "{{ scratch }}/tools"
      register: folder
      failed_when: folder.stat.exists
