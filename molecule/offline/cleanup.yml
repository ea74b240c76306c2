---
- name: Remove the package, which shows that it was installed
  hosts: all
  gather_facts: false
  tasks:
    - name: Remove it
      ansible.builtin.command: dpkg --purge gpufleet-test
      register: purged
      changed_when: true
      failed_when: "'Removing gpufleet-test' not in purged.stdout"

    - name: Remove the rest
      ansible.builtin.file:
        path: "{{ scratch }}/{{ item }}"
        state: absent
      loop: [tools, bundle]
