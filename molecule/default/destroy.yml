---
- name: Destroy the hosts
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Run the simulator
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, tests.simulator.ssh_rack, stop, "{{ folder }}"]
        chdir: "{{ playbook_dir }}/../.."
      vars:
        folder: "{{ lookup('env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/rack"
      changed_when: true
