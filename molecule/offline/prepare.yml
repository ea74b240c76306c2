---
- name: Fill the bundle
  ansible.builtin.import_playbook: gpufleet.validation.bundle

- name: Add a package of our own to it
  hosts: all
  gather_facts: false
  tasks:
    - name: Make its folder
      ansible.builtin.file:
        path: "{{ scratch }}/package/DEBIAN"
        state: directory
        mode: "0755"

    - name: Describe it
      ansible.builtin.copy:
        content: |
          Package: gpufleet-test
          Version: 1
          Architecture: all
          Maintainer: The gpufleet authors
          Description: An empty package
        dest: "{{ scratch }}/package/DEBIAN/control"
        mode: "0644"

    - name: Build it
      ansible.builtin.command: dpkg-deb --build {{ scratch }}/package {{ scratch }}/bundle/gpufleet-test_1_all.deb
      changed_when: true
